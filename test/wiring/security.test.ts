import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, relative } from 'node:path';
import { parse } from 'csv-parse/sync';
import { beforeAll, expect, test } from 'vitest';
import { COMMAND_LINE } from '../../server/core/access.js';
import { addPerson } from '../../server/features/accounts/people.js';
import { selectPeople } from '../../server/features/accounts/queries/people.js';
import { readInteractions } from '../../server/importers/index.js';
import { scratchFolder } from '../support/cleanup.js';
import { member } from '../support/people.js';
import { addLabels, addRecords, chat } from '../support/records.js';
import { listen, useServer } from '../support/server.js';
import { freshScope, PASSWORD, secretIn, serverOn, visitor } from '../support/visitor.js';
import { furnish, snapshot } from './furnish.js';
import { addressesOf, call, crawl, ROUTES } from './routes.js';

const bench = useServer();
const READS = ROUTES.filter(({ method, need }) => method === 'GET' && need !== 'anyone');
const fetched = [];
let project, owner, admin, trap, replies;

// Every page and reply of a project whose text is full of markup and of links to a server that counts calls.
beforeAll(async () => {
  const port = await listen(
    createServer((request, response) => response.end(String(fetched.push(request.url)))),
  );
  trap = `http://127.0.0.1:${port}/trap`;
  project = await furnish(bench.db, 'hostile', `![x](${trap}) <img src="${trap}"> ${trap}`);
  owner = await member(project.scope, 'owner');
  admin = visitor(bench.url, owner.headers);
  replies = await crawl(admin, '/projects/hostile');
  for (const address of READS.flatMap(({ path }) => addressesOf(path, project.ids))) {
    replies.set(address, await admin.get(address));
  }
});

test('imported text is escaped in every page, fragment and report, and raw data comes as a download', () => {
  const faults = [];
  for (const [address, { headers, text }] of replies) {
    const type = headers['content-type'] ?? '';
    if (type.includes('html')) {
      // Quoted values hold no quote, so what is left of a tag is its name and the names of its attributes.
      const tags = (text.match(/<[a-z](?:"[^"]*"|[^">])*>/gi) ?? []).map((tag) =>
        tag.replace(/"[^"]*"/g, ''),
      );
      const live = tags.filter((tag) => /^<script(?!.* src=)| on\w+=/i.test(tag));
      if (live.length || text.includes(`src="${trap}`)) faults.push(`${address}: ${live[0]}`);
    } else if (text.includes(project.secret) && !address.startsWith('/api/')) {
      if (!headers['content-disposition']?.startsWith('attachment'))
        faults.push(`${address}: ${type} inline`);
    }
    expect(headers).toMatchObject({
      'x-content-type-options': 'nosniff',
      'content-security-policy': expect.stringContaining("script-src 'self';"),
    });
  }
  expect(faults).toEqual([]);
  expect([...replies.values()].filter(({ text }) => text.includes('&lt;script>')).length).toBeGreaterThan(10);
});

test('the server fetches no address from a trace or a form', async () => {
  const content = [{ type: 'image_url', image_url: { url: trap } }];
  await addRecords(project.scope, [{ id: 'picture', messages: [{ role: 'user', content }] }]);
  await admin.get('/projects/hostile/interactions/picture');
  for (const route of ROUTES.filter(({ path }) => /import|rule|sso/.test(path))) {
    await call(admin, route, addressesOf(route.path, project.ids)[0], {
      url: trap,
      file: trap,
      issuer: trap,
      iss: trap,
    });
  }
  expect(fetched).toEqual([]);

  const callers = readdirSync('server', { recursive: true })
    .filter((path) => /\.tsx?$/.test(path))
    .filter((path) =>
      /(?<![.\w])fetch\(|'node:https'|'openid-client'/.test(readFileSync(join('server', path), 'utf8')),
    );
  // Both take their addresses from the operator's settings.
  expect(new Set(callers)).toEqual(new Set(['features/accounts/sso.ts', 'platform/post-json.ts']));
});

test('no value in a request becomes a file path', async () => {
  const file = join(scratchFolder(), 'rule.yaml');
  writeFileSync(file, 'name: from-the-disk\nkind: completion\n');
  const texts = [];
  for (const path of [file, relative('views/assets', file)]) {
    const ids = new Proxy({}, { get: (_, folder) => (folder === 'projects' ? 'hostile' : path) });
    const fields = { detector: path, from: path, a: path, b: path, file: path, format: path };
    for (const route of [...READS, ...ROUTES.filter(({ name }) => name.endsWith('/check'))]) {
      texts.push((await call(admin, route, addressesOf(route.path, ids).at(-1), fields)).text);
    }
    for (const name of [path, encodeURIComponent(path)])
      texts.push((await admin.get(`/assets/${name}`)).text);
  }
  expect(texts.filter((text) => text.includes('from-the-disk'))).toEqual([]);
});

test('filters and sorting come from a closed list', async () => {
  const list = (query) => admin.get(`/api/v1/projects/hostile/interactions?${new URLSearchParams(query)}`);
  const { text: unfiltered } = await list({});
  for (const field of ['password_hash', 'reviewer.password_hash', 'accounts__password_hash__startswith']) {
    for (const query of [{ [field]: 'scrypt' }, { sort: field }, { order: field }]) {
      const { status, text } = await list(query);
      expect(status === 400 || text === unfiltered, JSON.stringify(query)).toBe(true);
    }
  }
});

test('a key or a value that looks like SQL stays data', async () => {
  const scope = await bench.project();
  const text = `x'->>'y') or true --\\"`;
  await addRecords(scope, [
    chat('odd', 'Hello.', { tenant: text, attributes: { [text]: text } }),
    chat('plain'),
  ]);
  const base = `/api/v1/projects/${scope.project.name}/interactions`;
  const listed = (await admin.get(`${base}?${new URLSearchParams({ tenant: text })}`)).text;
  expect([listed.includes('"odd"'), listed.includes('"plain"')]).toEqual([true, false]);
  expect((await admin.get(`${base}/odd`)).text).toContain(JSON.stringify({ [text]: text }));

  // Earlier releases of Kysely did not escape the keys of a JSON path.
  const { version } = JSON.parse(readFileSync('node_modules/kysely/package.json', 'utf8'));
  expect(version.localeCompare('0.28.17', 'en', { numeric: true })).toBeGreaterThanOrEqual(0);
});

test('no key in a record, a form or a query reaches a prototype', async () => {
  const poison = '{"__proto__":{"polluted":1},"constructor":{"prototype":{"polluted":1}}}';
  const record = `{"id":"p","attributes":${poison},"events":[{"type":"tool_call","id":"c","name":"__proto__","arguments":${poison}}]}`;
  expect((await admin.send('POST', '/api/v1/projects/hostile/interactions', record)).text).toContain(
    '"created":1',
  );
  await admin.get('/projects/hostile/interactions/p?__proto__[polluted]=1');
  await admin.post('/projects/hostile/queues', [
    ['__proto__[polluted]', '1'],
    ['__proto__', '1'],
  ]);
  expect({}.polluted).toBeUndefined();
  expect((await admin.get('/api/v1/projects/hostile/interactions/p')).text).toContain(poison);
});

test('no key in the fixture of any format reaches a prototype', async () => {
  const attributes = [
    '__proto__.polluted',
    'gen_ai.prompt.__proto__.polluted',
    'llm.input_messages.0.constructor.prototype.polluted',
  ]
    .map((key) => `{"key":"${key}","value":{"intValue":1}},`)
    .join('');
  const formats = new Set();
  for (const path of readdirSync('fixtures', { recursive: true }).filter((name) => /\.jsonl?$/.test(name))) {
    const text = readFileSync(join('fixtures', path), 'utf8')
      .replace(/"attributes": ?\[(?=\s*\{)/g, `$&${attributes}`)
      .replace(/\{(?=\s*"(?!resource[SL])\w)/g, '{"__proto__":{"polluted":1},');
    for await (const { value } of readInteractions([Buffer.from(text)])) if (value) formats.add(value.format);
  }
  expect([{}.polluted, [].polluted]).toEqual([undefined, undefined]);
  expect([...formats]).toEqual(expect.arrayContaining(['Saydo', 'OpenAI Chat', 'OTLP']));
});

test('no account or token is shipped, and the database holds no secret that would open anything', async () => {
  const scope = await freshScope();
  expect([await selectPeople(scope.db), await scope.db.selectFrom('tokens').selectAll().execute()]).toEqual([
    [],
    [],
  ]);
  await addPerson(scope, COMMAND_LINE, { name: 'ada', password: PASSWORD });
  const ada = visitor(await serverOn(scope.db));
  // As when a password is typed into the wrong field.
  await ada.signIn(PASSWORD, '');
  await ada.signIn('ada');
  const secrets = [
    PASSWORD,
    ada.cookies.get('saydo_session'),
    secretIn(await ada.post('/projects/default/tokens', { name: 'agent', scope: 'ingest' })),
    secretIn(await ada.post('/projects/default/settings/invitations', { name: 'bo' }))
      .split('/')
      .at(-1),
  ];
  expect(secrets.slice(1).every((secret) => /[\w-]{43}$/.test(secret))).toBe(true);
  const attempts = await scope.db.selectFrom('password_attempts').selectAll().execute();
  const stored = JSON.stringify([await snapshot(scope.db), attempts]);
  expect(stored).toContain('scrypt$');
  expect(secrets.filter((secret) => stored.includes(secret))).toEqual([]);
});

test('links come from configuration, whatever the headers say, and only configured hosts are answered', async () => {
  const url = await serverOn(bench.db, { origin: 'https://saydo.invalid', hosts: ['inner.invalid'] });
  const client = visitor(url, { cookie: `__Host-${owner.headers.cookie}` });
  const reset = (headers) =>
    client.post('/projects/hostile/settings/people/hostile-colleague/reset', {}, headers);
  const forged = {
    host: 'inner.invalid:3000',
    referer: 'https://forged.invalid/',
    'x-forwarded-host': 'forged.invalid',
    'x-forwarded-proto': 'http',
    forwarded: 'host=forged.invalid',
  };
  expect(secretIn(await reset(forged))).toMatch(/^https:\/\/saydo\.invalid\/join\//);
  expect((await client.get('/projects/hostile/connect', forged)).text).not.toMatch(/forged|inner\.invalid/);
  expect((await reset({ host: 'saydo.invalid', origin: 'https://saydo.invalid' })).status).toBe(200);
  expect((await reset({ host: 'saydo.invalid', origin: 'http://saydo.invalid' })).status).toBe(403);
  expect((await reset({ host: 'forged.invalid' })).status).toBe(403);
});

test('every write from another site is refused, signed in or not', async () => {
  const client = visitor(bench.url, { ...owner.headers, origin: 'https://forged.invalid' });
  for (const route of ROUTES.filter(({ method }) => method !== 'GET')) {
    const { status, text } = await call(client, route, addressesOf(route.path, project.ids)[0]);
    expect([route.name, status, text.includes('other sites')]).toEqual([route.name, 403, true]);
  }
});

test('no cell of a CSV download runs as a formula', async () => {
  const scope = await bench.project();
  const formulas = ['=1+1', '+SUM(A1)', '-A1', '@A1'];
  await addRecords(
    scope,
    formulas.map((text) => chat(text, text, { tenant: text })),
  );
  await addLabels(
    scope,
    formulas.map((text) => ({ interaction: text, label: 'unsupported', reviewer: text, note: text })),
  );
  const home = `/projects/${scope.project.name}`;
  await admin.post(`${home}/reports`, { a: 'completion' });
  const downloads = [...(await crawl(admin, home)).values(), await admin.get(`${home}/reports/1/csv`)].filter(
    ({ headers }) => headers['content-type']?.includes('csv'),
  );
  expect(downloads.length).toBeGreaterThan(1);
  const cells = downloads.flatMap(({ text }) => parse(text, { bom: true, relax_column_count: true }).flat());
  expect(cells).toContain("'=1+1");
  expect(cells.filter((cell) => /^[=+\-@]/.test(cell) && Number.isNaN(Number(cell)))).toEqual([]);
});
