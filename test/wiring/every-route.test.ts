import { beforeAll, expect, test } from 'vitest';
import { COMMAND_LINE } from '../../server/core/access.js';
import { setActive, setRole } from '../../server/features/accounts/people.js';
import { createToken, revokeToken } from '../../server/features/accounts/tokens.js';
import { createProject } from '../../server/features/projects/new-project.js';
import { bearer, member } from '../support/people.js';
import { addRecords, chat } from '../support/records.js';
import { useServer } from '../support/server.js';
import { visitor } from '../support/visitor.js';
import { furnish, snapshot } from './furnish.js';
import { addressesOf, call, crawl, foldersOf, forPrograms, refused, ROUTES } from './routes.js';

const bench = useServer();
const GUARDED = ROUTES.filter(({ need }) => need !== 'anyone');
const IN_PROJECT = ROUTES.filter(({ path }) => path.includes(':project'));
const as = async (scope, name, role) => visitor(bench.url, (await member(scope, name, role)).headers);

// Stops the demo from loading, which is slow.
beforeAll(async () => {
  await addRecords(await createProject(bench.db, 'demo'), [chat('own')]);
});

test('every route declares a need, and only these ask for no login', () => {
  expect(ROUTES.length).toBeGreaterThan(80);
  expect(ROUTES.filter(({ need }) => !need)).toEqual([]);
  const open = ROUTES.filter(({ need, path }) => need === 'anyone' && !path.startsWith('/assets/'));
  expect(open.map(({ name }) => name).sort()).toEqual([
    'GET /api/v1/openapi.json',
    'GET /healthz',
    'GET /join/:secret',
    'GET /sign-in',
    'GET /sso/callback',
    'POST /join/:secret',
    'POST /sign-in',
    'POST /sign-out',
    'POST /sso',
  ]);
});

test('every route lets in exactly those whose role or token meets its need', async () => {
  const { scope, ids, fields, secret, opinion } = await furnish(bench.db, 'roles');
  const elsewhere = await bench.project();
  const [deactivated, removed] = [
    await as(scope, 'deactivated', 'admin'),
    await as(scope, 'removed', 'admin'),
  ];
  await setActive(scope, COMMAND_LINE, 'deactivated', false);
  await setRole(scope, COMMAND_LINE, 'removed');
  const { token } = await createToken(scope, COMMAND_LINE, { name: 'old', scope: 'manage' });
  await revokeToken(scope, COMMAND_LINE, 'old');
  const program = async (...which) => visitor(bench.url, await bearer(...which));

  // Written out, so that a change to the server's own table shows here.
  const ADMIN = ['person', 'enter', 'read', 'review', 'ingest', 'manage'];
  const callers: [string, ReturnType<typeof visitor>, string[]][] = [
    ['a stranger', visitor(bench.url), []],
    ['a made-up session', visitor(bench.url, { cookie: 'saydo_session=made-up' }), []],
    ['a deactivated admin', deactivated, []],
    ['a removed admin', removed, ['person']],
    ["another project's admin", await as(elsewhere, 'neighbour', 'admin'), ['person']],
    ['a revoked token', visitor(bench.url, { authorization: `Bearer ${token}` }), []],
    ["another project's token", await program(elsewhere, 'manage'), []],
    ['a viewer', await as(scope, 'viewer', 'viewer'), ['person', 'enter', 'read']],
    ['a read token', await program(scope, 'read'), ['enter', 'read']],
    ['an ingest token', await program(scope, 'ingest'), ['ingest']],
    ['a reviewer', await as(scope, 'reviewer', 'reviewer'), ['person', 'enter', 'review']],
    ['a manage token', await program(scope, 'manage'), ['enter', 'read', 'ingest', 'manage']],
    ['an admin', await as(scope, 'admin', 'admin'), ADMIN],
    ['a server admin', await as(scope, 'owner', 'admin'), [...ADMIN, 'server admin']],
  ];

  const faults = [];
  for (const [who, client, needs] of callers) {
    const before = await snapshot(bench.db);
    for (const route of GUARDED) {
      const allowed = needs.includes(route.need) && (forPrograms(route) || !who.endsWith('token'));
      for (const address of addressesOf(route.path, ids)) {
        const reply = await call(client, route, address, { ...fields, label: 'supported' }, ids.projects);
        const hidden = !allowed || who === 'an ingest token' ? secret : who === 'a reviewer' && opinion;
        if (refused(reply) === allowed || reply.status >= 500 || (hidden && reply.text.includes(hidden))) {
          faults.push(`${who}: ${route.name} (${route.need}) gave ${reply.status}`);
        }
      }
    }
    const mayWrite = ['review', 'ingest', 'manage'].some((need) => needs.includes(need));
    if (!mayWrite) expect(await snapshot(bench.db), who).toEqual(before);
  }
  expect(faults).toEqual([]);
});

test("no route shows or changes another project's things when it is given their ids", async () => {
  const [ours, theirs] = [await furnish(bench.db, 'ours'), await furnish(bench.db, 'theirs')];
  const [client, owner] = [
    await as(ours.scope, 'our-admin', 'admin'),
    await as(theirs.scope, 'their-admin', 'admin'),
  ];
  async function theirView() {
    const replies = [];
    for (const route of IN_PROJECT.filter(({ method, need }) => method === 'GET' && need !== 'review')) {
      for (const address of addressesOf(route.path, theirs.ids))
        replies.push((await owner.get(address)).text.replaceAll(/name="ticket" value="[^"]+/g, ''));
    }
    return replies;
  }
  // The first reading computes the results that are missing.
  await theirView();
  const before = await theirView();
  expect(before.join('')).toContain(theirs.secret);

  const faults = [];
  for (const route of IN_PROJECT) {
    // Each id in the address is theirs in turn. Where none is, those in the query and the form are.
    const foreign = foldersOf(route.path).filter((folder) => ours.ids[folder] !== theirs.ids[folder]);
    const attempts = [
      ...foreign.map((folder) => [{ [folder]: theirs.ids[folder] }, {}, true]),
      [{}, theirs.fields, false],
      [{}, { ...ours.fields, label: theirs.fields.label, saved: theirs.fields.saved }, false],
    ];
    for (const [ids, fields, mustFail] of attempts) {
      for (const address of addressesOf(route.path, { ...ours.ids, ...ids })) {
        const { status, text } = await call(client, route, address, fields);
        const worked = mustFail && status < 400 && route.method === 'GET';
        if (worked || status >= 500 || text.includes(theirs.secret))
          faults.push(`${route.method} ${address} gave ${status}`);
      }
    }
  }
  expect(faults).toEqual([]);
  expect(await theirView()).toEqual(before);
});

test('no GET changes what users made', async () => {
  const { scope, ids, fields } = await furnish(bench.db, 'read-only');
  const clients = [await as(scope, 'owner', 'admin'), await as(scope, 'looker', 'reviewer')];
  const before = await snapshot(bench.db);
  for (const client of clients) {
    for (const route of ROUTES.filter(({ method }) => method === 'GET')) {
      for (const address of addressesOf(route.path, ids)) {
        for (const query of [{}, fields]) await call(client, route, address, query);
      }
    }
    await crawl(client, '/projects/read-only');
  }
  expect(await snapshot(bench.db)).toEqual(before);
});
