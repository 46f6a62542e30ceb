import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { COMMAND_LINE } from '../../../server/core/access.js';
import { findPerson, setRole } from '../../../server/features/accounts/people.js';
import { exportLabels } from '../../../server/features/labels/labels.js';
import { guideline } from '../../wiring/furnish.js';
import { bearer, member } from '../../support/people.js';
import { addLabels, addRecords, chat, collect } from '../../support/records.js';
import { useServer } from '../../support/server.js';
import { PASSWORD, secretIn, visitor } from '../../support/visitor.js';

const bench = useServer();
let admins = 0;

/** A project, and a browser in which its admin is signed in. */
async function team(name = `admin-${++admins}`) {
  const scope = await bench.project();
  const admin = await member(scope, name, 'admin');
  const client = visitor(bench.url, admin.headers);
  const home = `/projects/${scope.project.name}`;
  const post = (path, fields?) => client.post(`${home}/settings/${path}`, fields);
  const link = async (path, fields?) => new URL(secretIn(await post(path, fields))).pathname;
  return { scope, admin, client, home, post, link };
}

const statusOf = async (path, headers = {}) => (await visitor(bench.url, headers).get(path)).status;
const redeem = (link, password = PASSWORD) => visitor(bench.url).post(link, { password, repeated: password });

test('an invitation survives being opened and a bad password, and works once', async () => {
  const { scope, home, link } = await team();
  const path = await link('invitations', { name: 'Zoë O’Neil', role: 'viewer' });
  expect(await statusOf(path)).toBe(200);
  expect((await redeem(path, 'short')).text).toContain('at least 12 characters');

  const replies = await Promise.all([redeem(path), redeem(path)]);
  expect(replies.map(({ location }) => location).filter(Boolean)).toEqual([home]);
  expect(await statusOf(path)).toBe(404);
  expect(await findPerson(bench.db, 'zoë o’neil')).toMatchObject({
    server_admin: false,
    roles: { [scope.project.id]: 'viewer' },
  });
});

test('an invitation ends when it is replaced, withdrawn or old, or when its maker stops being an admin', async () => {
  const { scope, admin, post, link } = await team();
  const links = [];
  for (const name of ['twice', 'withdrawn', 'late', 'twice']) links.push(await link('invitations', { name }));
  await post('invitations/withdrawn/withdraw');
  await sql`update links set expires_at = now() where name = 'late'`.execute(bench.db);
  expect(await Promise.all(links.map((path) => statusOf(path)))).toEqual([404, 404, 404, 200]);
  await setRole(scope, COMMAND_LINE, admin.name, 'reviewer');
  expect((await redeem(links[3])).status).toBe(404);
});

test('an invitation for an existing account needs that account, and never sets its password', async () => {
  const [here, there] = [await team(), await team()];
  const path = await here.link('invitations', { name: there.admin.name });
  expect((await redeem(path)).status).toBe(403);
  expect((await here.client.post(path)).status).toBe(403);
  expect((await findPerson(bench.db, there.admin.name)).has_password).toBe(false);
  expect((await there.client.post(path)).location).toBe(here.home);
  expect((await findPerson(bench.db, there.admin.name)).roles[here.scope.project.id]).toBe('reviewer');
});

test.each([
  '',
  ' ',
  'local',
  'Command Line',
  '<b>',
  '..',
  'a/b',
  'token:x',
  'nul\0',
  'x'.repeat(101),
  'OWNER',
])('nobody can be invited as %j', async (name) => {
  const { post } = await team();
  expect((await post('invitations', { name })).status).toBe(422);
});

test("a project's admin cannot give away a name that has labels in another project", async () => {
  const [here, there] = [await team(), await team()];
  await addRecords(there.scope, [chat('a')]);
  await addLabels(there.scope, 'interaction,label,reviewer\na,supported,imported');
  expect((await here.post('invitations', { name: 'imported' })).text).toContain('is taken');
  expect((await there.post('invitations', { name: 'imported' })).status).toBe(200);
});

test('a reset link replaces the password and ends every session, once it is used', async () => {
  const { scope, link } = await team();
  const { headers } = await member(scope, 'forgetful');
  const path = await link('people/forgetful/reset');
  expect(await statusOf('/account', headers)).toBe(200);
  expect((await redeem(path)).status).toBe(303);
  expect([await statusOf('/account', headers), await statusOf(path)]).toEqual([303, 404]);
  expect((await visitor(bench.url).signIn('forgetful')).status).toBe(303);
});

test("a project's admin has no hold on an account that reaches further than they do", async () => {
  const [here, there] = [await team(), await team()];
  await member(here.scope, 'shared');
  const early = await here.link('people/shared/reset');
  await member(there.scope, 'shared');
  expect((await redeem(early)).status).toBe(404);
  for (const name of ['shared', 'owner']) {
    for (const action of ['reset', 'deactivate', 'promote']) {
      expect([name, action, (await here.post(`people/${name}/${action}`)).status]).toEqual([
        name,
        action,
        403,
      ]);
    }
  }
  expect((await here.post(`people/${here.admin.name}/promote`)).status).toBe(403);
  expect((await here.post(`people/${there.admin.name}/role`, { role: 'viewer' })).status).toBe(404);
});

test('a new role holds at once', async () => {
  const { scope, home, post } = await team();
  const { headers } = await member(scope, 'mover', 'reviewer');
  expect(await statusOf(`${home}/interactions`, headers)).toBe(403);
  await post('people/mover/role', { role: 'viewer' });
  expect(await statusOf(`${home}/interactions`, headers)).toBe(200);
  expect((await post('people/mover/role', { role: 'king' })).status).toBe(422);
  await post('people/mover/remove');
  expect(await statusOf(`${home}/interactions`, headers)).toBe(404);
});

test('deactivation ends sessions, tokens and links on pages and the API alike, and keeps the labels', async () => {
  const { scope, home, post, link } = await team();
  const leaver = await member(scope, 'leaver', 'admin');
  await addRecords(scope, [chat('a')]);
  await addLabels(scope, 'interaction,label,reviewer\na,supported,leaver');
  const token = await bearer(scope, 'read', leaver);
  const invited = await visitor(bench.url, leaver.headers).post(`${home}/settings/invitations`, {
    name: 'friend',
  });
  const ways = [
    [`${home}/interactions`, leaver.headers],
    [`/api/v1${home}/labels`, leaver.headers],
    [`/api/v1${home}/labels`, token],
    [new URL(secretIn(invited)).pathname],
    [await link('people/leaver/reset')],
  ];
  const tried = () => Promise.all(ways.map((way) => statusOf(...way)));
  expect(await tried()).toEqual([200, 200, 200, 200, 200]);
  await post('people/leaver/deactivate');
  expect(await tried()).toEqual([303, 401, 401, 404, 404]);
  expect(await collect(await exportLabels(scope, 'completion'))).toMatchObject([{ reviewer: 'leaver' }]);
  await expect(bench.db.deleteFrom('accounts').execute()).rejects.toThrow(/accounts/);

  await post('people/leaver/reactivate');
  expect(await tried()).toEqual([303, 401, 401, 404, 404]);
  expect((await redeem(await link('people/leaver/reset'))).status).toBe(303);
});

test('the last server admin who can sign in stays', async () => {
  const { post } = await team('owner');
  for (const action of ['deactivate', 'demote']) {
    expect((await post(`people/owner/${action}`)).text).toContain('the last server admin');
  }
});

test("the audit log says who changed a project's accounts, detectors and guidelines, and cannot be rewritten", async () => {
  const [{ client, home, post, link }, other] = [await team('auditor'), await team()];
  await redeem(await link('invitations', { name: 'audited' }));
  await post('people/audited/role', { role: 'viewer' });
  await post('people/audited/deactivate');
  await client.post(`${home}/tokens`, { name: 'agent', scope: 'ingest' });
  await client.post(`${home}/tokens/agent/revoke`);
  await client.send('POST', `/api/v1${home}/detectors`, 'name: strict\nkind: completion');
  await client.post(`${home}/questions/completion/edit`, { base: 1, ...guideline('Be strict.') });

  const entries = async (query = '') =>
    [
      ...(await client.get(`${home}/audit${query}`)).text.matchAll(/<li><span class="text">(.*?)<\/span>/g),
    ].map(([, row]) => row.replace(/(<.*?>| )+/g, ' ').trim());
  expect((await entries()).reverse()).toEqual([
    'command line added auditor as admin',
    'auditor invited audited as reviewer',
    'audited joined as reviewer',
    'auditor changed the role of audited to viewer',
    'auditor deactivated audited',
    'auditor made the API token agent (ingest)',
    'auditor revoked the API token agent',
    'auditor added and made live strict@1',
    'auditor changed the guideline completion, version 2',
  ]);
  expect(await entries('?search=API+TOKEN')).toHaveLength(2);
  expect([await entries('?search=%25'), await entries('?search=%00')]).toEqual([[], []]);
  expect((await other.client.get(`${other.home}/audit`)).text).not.toContain('audited');
  await expect(bench.db.updateTable('audit').set({ actor: 'nobody' }).execute()).rejects.toThrow(/audit/);
});
