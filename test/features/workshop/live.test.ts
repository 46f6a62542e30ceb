import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { updateBuiltIns } from '../../../server/features/detection/built-ins.js';
import { coverageOf } from '../../../server/features/detection/coverage.js';
import { countResults } from '../../../server/features/detection/queries/results.js';
import { findVersion, listVersions, switchOff } from '../../../server/features/detection/versions.js';
import { promote, rollBack } from '../../../server/features/workshop/promote.js';
import { runLive, variant } from '../../support/live.js';
import { addLabels, addRecords, refund } from '../../support/records.js';
import { useServer } from '../../support/server.js';
import { visitor } from '../../support/visitor.js';
import { crawl } from '../../wiring/routes.js';

const bench = useServer();

async function project() {
  const scope = await bench.project();
  await addRecords(scope, [refund('bad', 'pending'), refund('ok')]);
  await addLabels(scope, 'interaction,label\nbad,unsupported\nok,supported');
  const [client, home] = [visitor(bench.url), `/projects/${scope.project.name}`];
  const words = async (path) =>
    (await client.get(home + path)).text.replace(/<[^>]+>/g, ' ').replace(/ +/g, ' ');
  const live = async () =>
    (await listVersions(scope)).find(({ name, live }) => live && name === 'completion')?.number;
  return { scope, client, home, words, live };
}

test('pages and draws follow the live version, not an experiment', async () => {
  const { scope, client, home, words } = await project();
  const experiment = await variant(scope, 'lax', 'threshold: 1');
  expect(await words('')).toContain('Flagged by completion@1 1 ');
  expect(await words('/detectors')).toMatch(/Version 1 Live on 2 labels Version 2 is not live 100%/);
  const { text } = await client.get(`${home}/queues`);
  for (const html of [text, (await client.get(`${home}/evaluate`)).text])
    expect(html).toMatch(/<option (selected value="completion@1"|value="completion@1" selected)/);
  const drawn = await client.send('POST', `/api/v1${home}/queues`, '{"strategy": "flagged"}');
  expect(JSON.parse(drawn.text).items).toEqual(['bad']);
  await promote(scope, experiment);
  expect(await words('')).toContain('Flagged by completion@2 0 ');
});

test('only a promotion or a roll back switches a detector on again', async () => {
  const { scope, client, home, live } = await project();
  await promote(scope, await variant(scope, 'second'));
  await client.post(`${home}/detectors/completion/off`);
  expect((await coverageOf(scope, await findVersion(scope, 'completion'))).running).toBeUndefined();
  expect(await switchOff(scope, 'completion')).toBeUndefined();

  const third = await variant(scope, 'third');
  await sql`insert into detector_versions (detector_id, number, kind, logic_revision, source, hash, description)
    select detector_id, 4, kind, 0, source, 'old', '' from detector_versions where id = ${third.id}`.execute(
    scope.db,
  );
  await updateBuiltIns(scope);
  expect(await findVersion(scope, 'completion')).toMatchObject({ number: 5, off: true });

  await rollBack(scope, 'completion');
  expect(await live()).toBe(2);
  await switchOff(scope, 'completion');
  await promote(scope, third);
  expect(await live()).toBe(3);
  await rollBack(scope, 'completion');
  expect(await live()).toBe(2);
});

test('a detector that is off judges nothing new, whatever is opened', async () => {
  const { scope, client, home, words } = await project();
  const version = await switchOff(scope, 'completion');
  await addRecords(scope, [refund('new', 'pending')]);
  await runLive(scope);
  for (const path of [
    '',
    '/interactions',
    '/monitor',
    '/inbox',
    '/detectors',
    '/export/results.csv',
    '/interactions/new',
  ]) {
    const { status, text } = await client.get(home + path);
    expect([path, status, text.includes('hx-trigger="load, submit"')]).toEqual([path, 200, false]);
  }
  expect(await countResults(scope.db, version.id)).toBe(2);
  expect(await words('')).toContain('completion is switched off');
  expect(await words('/inbox')).not.toContain('completion');
  const inspected = JSON.parse((await client.get(`/api/v1${home}/interactions/new`)).text);
  expect(inspected.results.map(({ detector }) => detector)).not.toContain('completion@1');
  expect((await client.send('POST', `/api/v1${home}/check`, JSON.stringify(refund('x')))).text).toContain(
    'switched off',
  );
});

test('every page works with every detector off', async () => {
  const { scope, client, home } = await project();
  for (const { name } of await listVersions(scope)) await switchOff(scope, name);
  const replies = await crawl(client, home);
  expect([...replies].filter(([, { status }]) => status >= 400).map(([address]) => address)).toEqual([]);
});

const RULE = 'name: completion\nkind: completion\n';

test('saving under another name asks first', async () => {
  const { scope, client, home } = await project();
  const edit = { from: 'completion@1', source: 'name: renamed\nkind: completion\n' };
  expect((await client.post(`${home}/rule/check`, edit)).text).toContain('makes a second detector');
  expect(await client.post(`${home}/rule`, edit)).toMatchObject({
    status: 422,
    text: expect.stringContaining(edit.source),
  });
  await expect(findVersion(scope, 'renamed')).rejects.toThrow('no detector');
  await client.post(`${home}/rule`, { ...edit, accepted: 'renamed' });
  expect((await findVersion(scope, 'renamed')).live).toBe(true);
});

test('of two people who edit one version, the second sees what the save would drop', async () => {
  const { scope, client, home } = await project();
  const save = (line, more = {}) =>
    client.post(`${home}/rule`, {
      from: 'completion@1',
      source: `${RULE}${line}\n`.replaceAll('\n', '\r\n'),
      ...more,
    });
  const replies = await Promise.all([save('threshold: 0.6'), save('threshold: 0.7')]);
  expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([303, 422]));
  const { text } = await save('severity: low');
  expect(text).toMatch(
    /severity: low\r\n<\/textarea>.*completion@2 already exists.*<span>  kind: completion<\/span><del>− threshold: 0\.[67]/s,
  );

  await variant(scope, 'third');
  expect((await save('severity: low', { accepted: 'completion@2' })).status).toBe(422);
  expect((await save('severity: low', { from: '' })).status).toBe(422);
  expect((await save('severity: low', { accepted: 'completion@3' })).status).toBe(303);
  expect((await findVersion(scope, 'completion')).number).toBe(4);
});

test('adopting a threshold asks first only where it would drop other edits', async () => {
  const { scope, client, home } = await project();
  const adopt = async (threshold) =>
    (await client.post(`${home}/evaluate/threshold`, { detector: 'completion@1', threshold })).location;
  expect(await adopt(0.6)).toContain('/compare');
  expect(await adopt(0.7)).toContain('/compare');
  await variant(scope, 'fourth', 'severity: low');
  expect((await client.get(await adopt(0.8))).text).toMatch(
    /threshold: 0.8\n<\/textarea>.*<del>− severity: low/s,
  );
  expect((await findVersion(scope, 'completion')).number).toBe(4);
});
