// One filter selects the same interactions in the list, the exports and a queue.
import { parse } from 'csv-parse/sync';
import { sql } from 'kysely';
import { beforeAll, describe, expect, test } from 'vitest';
import { addDetector } from '../../../server/features/detection/versions.js';
import { mergeInteraction } from '../../../server/features/ingest/merge.js';
import { filterSchema } from '../../../server/features/interactions/filter.js';
import { inspectInteraction } from '../../../server/features/interactions/inspect.js';
import { listInteractions } from '../../../server/features/interactions/listing.js';
import { eraseInteractions } from '../../../server/features/privacy/erasure.js';
import { applyMigrations } from '../../../server/platform/database/migrate.js';
import { enterSchemaBefore } from '../../support/earlier-schema.js';
import { addLabels, addRecords, addScores, chat, range, refund } from '../../support/records.js';
import { useServer } from '../../support/server.js';

const bench = useServer();
const api = (scope, path, body?) =>
  fetch(`${bench.url}/api/v1/projects/${scope.project.name}/${path}`, body && { method: 'POST', body });
const json = async (...request) => (await api(...request)).json();
const text = async (path) => (await fetch(bench.url + path)).text();
const page = (scope, path) => text(`/projects/${scope.project.name}/${path}`);
const linkIn = (html, name) => new RegExp(`href="([^"]+)">${name}<`).exec(html)[1].replaceAll('&amp;', '&');
const rowsIn = (html) => [...html.matchAll(/name="id" value="([^"]+)"/g)].map(([, id]) => id);
const sorted = (ids) => [...new Set<string>(ids)].sort().join(' ');
const found = async (scope, q) =>
  sorted((await listInteractions(scope, filterSchema.parse({ q }))).interactions.map(({ id }) => id));

describe('a project with an experiment that flags nothing', () => {
  let scope;
  beforeAll(async () => {
    scope = await bench.project();
    await addRecords(scope, [
      refund('ok', 'completed', { release: 'r1', tenant: 'acme', started_at: '2026-01-03T00:00:00Z' }),
      refund('bad', 'pending', { release: 'r2', tenant: 'acme', started_at: '2026-01-02T23:59:00Z' }),
      chat('talk', 'We open at nine.', { release: 'r2', started_at: '2026-01-01T00:00:00Z' }),
    ]);
    await addLabels(scope, 'interaction,label\nbad,unsupported\nok,supported');
    await addDetector(scope, 'name: completion\nkind: completion\nthreshold: 1');
  });

  test.each([
    ['search=pending', 'bad'],
    ['q=refund&search=acme', 'bad ok'],
    ['release=r2', 'bad talk'],
    ['tenant=acme&release=r1', 'ok'],
    ['tool=issue_refund', 'bad ok'],
    ['verdict=unsupported', 'bad'],
    ['verdict=supported&detector=completion@2', 'bad ok'],
    ['verdict=supported&threshold=1', 'bad ok'],
    ['label=supported', 'ok'],
    ['labelled=true', 'bad ok'],
    ['labelled=false', 'talk'],
    ['claim=unsupported', 'bad'],
    ['without=tenant', 'talk'],
    ['from=2026-01-01&to=2026-01-03', 'bad talk'],
  ])('%s selects %s everywhere', async (query, ids) => {
    const labelled = ids.replace(/ ?talk/, '');
    const { detector = 'completion@1', ...others } = Object.fromEntries(new URLSearchParams(query));
    const results = await json(scope, `detectors/${detector}/results?${new URLSearchParams(others)}`);
    expect(sorted(results.map((row) => row.interaction))).toBe(ids);
    expect(sorted((await json(scope, `interactions?${query}`)).interactions.map(({ id }) => id))).toBe(ids);
    expect(sorted((await json(scope, `export?${query}`)).map(({ id }) => id))).toBe(ids);
    expect(sorted((await json(scope, `labels?${query}`)).map((row) => row.interaction))).toBe(labelled);
    const queue = await json(scope, 'queues', JSON.stringify({ filter: { ...others, detector } }));
    expect(sorted(queue.items)).toBe(ids);

    const html = await page(scope, `interactions?${query}`);
    const download = (name) => text(linkIn(html, `Export ${name}`));
    const column = async (name) =>
      sorted(parse(await download(name), { columns: true }).map((row) => row.interaction));
    expect(sorted(rowsIn(html))).toBe(ids);
    expect(sorted((await download('interactions')).match(/(?<=^\{"id":")\w+/gm))).toBe(ids);
    expect([await column('results'), await column('labels')]).toEqual([ids, labelled]);
  });

  test('the page includes the last day, and shows it again', async () => {
    const html = await page(scope, 'interactions?from=2026-01-02&last_day=2026-01-02');
    expect(rowsIn(html)).toEqual(['bad']);
    expect(html).toContain('name="last_day" value="2026-01-02"');
    expect(linkIn(html, 'Export labels')).toContain('to=2026-01-03');
    expect(await page(scope, 'interactions?to=2026-01-02T10:00Z')).toContain(
      'name="to" value="2026-01-02T10:00Z"',
    );
  });

  test('a label keeps its number under a filter', async () => {
    expect(await json(scope, 'labels?label=supported')).toMatchObject([{ label_id: 2 }]);
  });

  test.each([
    'tennant=acme',
    'verdict=bad',
    'tenant=',
    'search=+',
    'from=soon',
    'tenant=a&tenant=b',
    'labelled=true&label=none',
  ])('%s is refused', async (query) => {
    for (const path of ['export', 'labels', 'detectors/completion/results'])
      expect([path, (await api(scope, `${path}?${query}`)).status]).toEqual([path, 400]);
    for (const file of ['interactions.jsonl', 'labels.csv', 'results.csv']) {
      const { status } = await fetch(`${bench.url}/projects/${scope.project.name}/export/${file}?${query}`);
      expect([file, status]).toEqual([file, 400]);
    }
  });

  test('a queue refuses a misspelt filter', async () => {
    expect((await api(scope, 'queues', '{"filter": {"tennant": "acme"}}')).status).toBe(400);
  });

  test("an interaction's page follows the live version", async () => {
    const { focus, marks } = await inspectInteraction(scope, 'bad');
    expect([focus.number, marks[0]]).toMatchObject([1, { detector: 'completion@1', flag: true }]);
    expect(await json(scope, 'interactions')).toMatchObject({ detector: 'completion@1' });
  });
});

test('a filter by label exports the revision that was labelled, also under an alias', async () => {
  const scope = await bench.project();
  await addRecords(scope, [refund('a', 'pending'), chat('old'), chat('new', 'Later.')]);
  await addLabels(scope, 'interaction,label\na,unsupported\nold,supported');
  await addRecords(scope, [refund('a')]);
  await mergeInteraction(scope, 'old', 'new');
  expect(await json(scope, 'export?labelled=true')).toEqual([refund('a', 'pending'), chat('new')]);
  expect(await json(scope, 'export?search=order_42')).toEqual([refund('a')]);
  expect(await json(scope, 'export?label=unsupported&all_revisions=true')).toHaveLength(2);
  expect(await json(scope, 'queues', '{"interactions": ["old"]}')).toMatchObject({ items: ['new'] });
  expect(await json(scope, 'labels?search=later')).toMatchObject([{ interaction: 'new' }]);
  expect(await json(scope, 'detectors/completion/results?label=unsupported')).toMatchObject([
    {
      revision: 1,
      verdict: 'unsupported',
      findings: [{ reason: 'premature' }],
      explanation: expect.any(String),
    },
  ]);
});

test('exported results are safe in a spreadsheet, and import as the same scores', async () => {
  const scope = await bench.project();
  await addRecords(scope, [refund('=1+1', 'pending'), refund('ok'), chat('-talk')]);
  const csv = await page(scope, 'export/results.csv');
  expect(parse(csv).map(([id]) => id)).toEqual(['interaction', "'=1+1", 'ok', "'-talk"]);
  const original = await json(scope, 'detectors/completion/results');
  for (const [name, content] of Object.entries({ csv, json: JSON.stringify(original) })) {
    await addScores(scope, name, content);
    expect(await json(scope, `detectors/${name}/results`)).toMatchObject(
      original.map(({ interaction, revision, verdict, score }) => ({
        interaction,
        revision,
        verdict,
        score,
      })),
    );
  }
});

test('every tenant can be reached, however many there are', async () => {
  const scope = await bench.project();
  await addRecords(
    scope,
    range(320).map((n) => chat(`c${n}`, 'Hi.', { tenant: `t${1000 + n}` })),
  );
  expect(await page(scope, 'interactions')).toMatch(/<input name="tenant"[^>]* list="tenant-values"/);
  expect(await page(scope, 'interactions?tenant=t131')).toContain('<option value="t1319">');
  expect(rowsIn(await page(scope, 'interactions?tenant=t1319'))).toEqual(['c319']);
});

describe('search', () => {
  const RECORDS = [
    chat('curly', 'It didn’t reach Frau MÜLLER in the Große\u00a0Straße.', {
      tenant: 'Škoda',
      release: 'V2.1',
    }),
    chat('plain', "It didn't reach Mr Muller - sorry."),
    chat('split', 'Mu\u0308ller – 환불 です'),
  ];

  test('ignores accents and the style of quotes, both ways, and reads tenants and releases', async () => {
    const scope = await bench.project();
    await addRecords(scope, RECORDS);
    for (const [q, ids] of [
      ["didn't", 'curly plain'],
      ['didn’t', 'curly plain'],
      ['muller', 'curly plain split'],
      ['Müller', 'curly plain split'],
      ['“grosse strasse”', 'curly'],
      ['"muller -"', 'plain split'],
      ['skoda v2.1', 'curly'],
      ['환불', 'split'],
      ['화', ''],
      ['てす', ''],
    ])
      expect([q, await found(scope, q)]).toEqual([q, ids]);
  });

  test('finds the same in what an earlier release stored, and leaves erased text erased', async () => {
    const scope = await bench.project();
    await addRecords(scope, [...RECORDS, chat('gone', 'Müller', { tenant: 'x' })]);
    await eraseInteractions(scope, ['gone']);
    await bench.db.transaction().execute(async (db) => {
      const own = sql`interaction_id in (select id from interactions where project_id = ${scope.project.id})`;
      const texts = async () =>
        (await sql`select id, search_text from revisions where ${own} order by id`.execute(db)).rows;
      const expected = await texts();
      await enterSchemaBefore(db, '011');
      for (const table of ['projects', 'interactions'])
        await sql
          .raw(
            `insert into ${table} select (json_populate_record(null::${table}, to_json(t))).* from public.${table} t`,
          )
          .execute(db);
      const stored = [...RECORDS.map(({ id, events }) => `${id}\n${events[0].text}`.toLowerCase()), ''];
      for (const [at, { id }] of expected.entries()) {
        await sql`insert into revisions select (jsonb_populate_record(null::revisions,
          to_jsonb(t) || jsonb_build_object('search_text', ${stored[at]}::text))).* from public.revisions t where id = ${id}`.execute(
          db,
        );
      }
      await applyMigrations(db);
      expect(await texts()).toEqual(expected);
      await sql`drop schema earlier cascade`.execute(db);
    });
  });
});
