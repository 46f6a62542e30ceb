import { once } from 'node:events';
import { request } from 'node:http';
import { expect, test } from 'vitest';
import { startServer } from '../../server/app.js';
import { listImports } from '../../server/features/ingest/imports.js';
import { selectProjects } from '../../server/platform/database/projects.js';
import { addLabels, addRecords, chat, jsonLines, range } from '../support/records.js';
import { useServer } from '../support/server.js';

const bench = useServer();

async function statusOf(path, headers, body?) {
  const form = { 'Content-Type': 'application/x-www-form-urlencoded' };
  const [response] = await once(
    request(bench.url + path, { method: body ? 'POST' : 'GET', headers: { ...form, ...headers } }).end(body),
    'response',
  );
  return response.resume().statusCode;
}

test.each([
  ['localhost:8080', 200],
  ['[::1]', 200],
  ['example.com', 403],
  ['127.0.0.1.example.com', 403],
  ['localhost@example.com', 403],
])('the Host header %s gives %i', async (host, status) => {
  expect([await statusOf('/healthz', { host }), await statusOf('/projects', { host })]).toEqual([
    status,
    status,
  ]);
});

test.each([
  { origin: 'https://example.com' },
  { origin: 'null' },
  { origin: 'http://127.0.0.1:1' },
  { 'sec-fetch-site': 'cross-site' },
  { 'sec-fetch-site': 'same-site' },
])('a write with %j is refused', async (headers) => {
  expect(await statusOf('/projects', headers, 'name=forged')).toBe(403);
  expect(await statusOf('/api/v1/projects/default/interactions', headers, '{"events":[]}')).toBe(403);
  expect((await selectProjects(bench.db)).map(({ name }) => name)).not.toContain('forged');
});

test("a write from Saydo's own pages goes through", async () => {
  expect(
    await statusOf('/projects', { origin: bench.url, 'sec-fetch-site': 'same-origin' }, 'name=own'),
  ).toBe(303);
});

test('pages forbid inline and outside code', async () => {
  const policy = (await fetch(bench.url)).headers.get('content-security-policy');
  expect(policy).toContain("default-src 'none'; script-src 'self'; style-src 'self'");
  expect(policy).not.toContain('unsafe');
});

test('serving beyond loopback is refused before anything listens', async () => {
  await expect(startServer(bench.db, { host: 'saydo.invalid', port: 0, home: 'default' })).rejects.toThrow(
    'loopback only',
  );
});

test("one project cannot read another's imports or undo its labels", async () => {
  const [mine, theirs] = [await bench.project(), await bench.project()];
  for (const scope of [mine, theirs]) await addRecords(scope, [chat('a')]);
  await addLabels(theirs, 'interaction,label\na,supported');
  const { id: label } = await bench.db.selectFrom('labels').select('id').executeTakeFirst();
  const base = `/projects/${mine.project.name}`;
  await statusOf(`${base}/queues`, {}, 'name=q&strategy=random');
  expect(await statusOf(`${base}/imports/${(await listImports(theirs))[0].id}`, {})).toBe(404);
  expect(await statusOf(`${base}/queues/q/review/1/undo`, {}, `label=${label}`)).toBe(404);
});

test.each([
  '/projects/%00',
  '/projects/default/interactions/%E0',
  '/projects/default/interactions?page=1e99',
  '/projects/default/reports/x',
  '/projects/default/queues/%00',
  '/assets/../package.json',
])('%s is a client error', async (path) => {
  expect([400, 404]).toContain(await statusOf(path, {}));
});

const PART = '--x\r\nContent-Disposition: form-data; name="file"; filename="big.jsonl"\r\n\r\n';
const MULTIPART = { 'Content-Type': 'multipart/form-data; boundary=x' };

test('an upload is stored while it arrives, shows its progress, and is marked when it breaks off', async () => {
  const scope = await bench.project();
  const base = `${bench.url}/projects/${scope.project.name}/imports`;
  const upload = request(`${base}/interactions`, { method: 'POST', headers: MULTIPART }).on(
    'error',
    () => {},
  );
  // With or without reviewers about, the last full batch ends at 200.
  upload.write(PART + jsonLines(range(230).map((id) => chat(`t${id}`))));
  await expect.poll(async () => (await fetch(`${base}/progress`)).text()).toContain('big.jsonl: 200 created');
  upload.destroy();
  await expect.poll(() => listImports(scope)).toMatchObject([{ state: 'failed', created: 200 }]);
});

test.each([
  ['cut short', `${PART}{"events":[]}`, 400],
  ['malformed', '--x\r\nnonsense\r\n\r\n', 400],
  ['without a file', '--x--', 400],
  ['a large workbook', `${PART}PK\x03\x04${'x'.repeat(3e6)}\r\n--x--`, 303],
])('an upload that is %s gets an answer', async (_, body, status) => {
  expect(await statusOf('/projects/default/imports/interactions', MULTIPART, body)).toBe(status);
});

test('an upload whose sender leaves after the last byte does not hang', async () => {
  const scope = await bench.project();
  const upload = request(`${bench.url}/projects/${scope.project.name}/imports/interactions`, {
    method: 'POST',
    headers: MULTIPART,
  });
  upload.on('error', () => {}).end(`${PART}${jsonLines(range(3000).map((id) => chat(`t${id}`)))}\r\n--x--`);
  await expect.poll(async () => (await listImports(scope))[0]?.created, { interval: 5 }).toBeGreaterThan(0);
  upload.destroy();
  await expect.poll(async () => (await listImports(scope))[0].state).not.toBe('running');
});
