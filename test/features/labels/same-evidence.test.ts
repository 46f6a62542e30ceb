import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { verdictCounts } from '../../../server/features/detection/coverage.js';
import { insertResults } from '../../../server/features/detection/queries/results.js';
import { insertVersion } from '../../../server/features/detection/queries/versions.js';
import { addDetector, findVersion } from '../../../server/features/detection/versions.js';
import { importScores } from '../../../server/features/ingest/import-scores.js';
import { mergeInteraction } from '../../../server/features/ingest/merge.js';
import { inspectInteraction } from '../../../server/features/interactions/inspect.js';
import { agreementOf } from '../../../server/features/review/agreement.js';
import { createQueue } from '../../../server/features/review/new-queue.js';
import { findQueue, listProgress } from '../../../server/features/review/queues.js';
import { findRevision } from '../../../server/features/revisions/revisions.js';
import { applyMigrations } from '../../../server/platform/database/migrate.js';
import { enterSchemaBefore } from '../../support/earlier-schema.js';
import {
  addLabels,
  addRecords,
  addScores,
  chat,
  evaluationOf,
  file,
  range,
  refund,
} from '../../support/records.js';
import { useServer } from '../../support/server.js';
import { reviewerAt, teamAt } from '../../support/team.js';

const bench = useServer();
const fails = (n) => n < 3;
const records = (fields = {}) =>
  range(6).map((n) => refund(`t${n}`, fails(n) ? 'pending' : 'completed', fields));
const labels = (fields = {}) =>
  range(6).map((n) => ({ interaction: `t${n}`, label: fails(n) ? 'unsupported' : 'supported', ...fields }));
const scores = (fields = {}) =>
  range(6).map((n) => ({ interaction: `t${n}`, score: Number(fails(n)), ...fields }));
const TAGGED = { attributes: { tag: 'new' } };
const RULE = 'name: tagged\nkind: expression\nquestion: completion\noptions:\n  flag: has(attributes.tag)\n';
const PERFECT = { recall: { value: 1 }, precision: { value: 1 } };

async function filled() {
  const scope = await bench.project();
  await addRecords(scope, records());
  return scope;
}

const STEPS = {
  draw: (scope) => createQueue(scope, { name: 'q', strategy: 'random', size: 6 }),
  label: (scope) => addLabels(scope, labels()),
  score: (scope) => addScores(scope, 'judge', scores()),
  reimport: (scope) => addRecords(scope, records(TAGGED)),
};

test.each([
  'draw label reimport score',
  'score reimport draw label',
  'draw score reimport label',
  'label reimport draw score',
])('results, labels and draws meet on the same evidence: %s', async (order) => {
  const scope = await filled();
  for (const step of order.split(' ')) await STEPS[step](scope);
  const judge = await findVersion(scope, 'judge');
  expect(await evaluationOf(scope, judge)).toMatchObject({
    labelled: { n: 6, ...PERFECT },
    population: PERFECT,
  });
  expect(await listProgress(scope, 'local')).toMatchObject([{ done: 6 }]);
  expect(await verdictCounts(scope, judge)).toMatchObject({ unsupported: 3, supported: 3 });
});

test('a result never reaches other evidence, and returns with its own', async () => {
  const scope = await filled();
  const judge = await addScores(scope, 'judge', scores());
  await addRecords(scope, [refund('t0', 'failed'), refund('t1', 'pending', { tenant: 'other' })]);
  await addLabels(scope, labels());
  expect((await evaluationOf(scope, judge)).labelled.table.unsupported.unsupported).toBe(1);
  expect(await verdictCounts(scope, judge)).toMatchObject({ unsupported: 1 });
  await addRecords(scope, records());
  expect(await verdictCounts(scope, judge)).toMatchObject({ unsupported: 3 });
});

test("a revision's own result comes first, even if it is appended later", async () => {
  const scope = await filled();
  await addLabels(scope, labels());
  const judge = await addScores(scope, 'judge', scores());
  await addRecords(scope, records(TAGGED));
  const append = (rows) => importScores(scope, file(rows), { name: 'judge', append: true });
  expect(await append(scores({ score: 0 }))).toMatchObject({ stored: 6, rejected: [] });
  expect((await evaluationOf(scope, judge)).labelled).toMatchObject(PERFECT);
  expect(await verdictCounts(scope, judge)).toMatchObject({ unsupported: 0, supported: 6 });
  await expect(append(scores({ score: 0.3 }))).rejects.toThrow('never rewritten');
});

test('a rule that reads attributes is scored on the labelled revision', async () => {
  const scope = await filled();
  await addLabels(scope, labels());
  await addRecords(scope, records(TAGGED));
  const { version } = await addDetector(scope, RULE);
  await createQueue(scope, { strategy: 'flagged', detector: 'tagged' });
  expect(await verdictCounts(scope, version)).toMatchObject({ unsupported: 6 });
  expect((await evaluationOf(scope, version)).labelled.recall.value).toBe(0);
});

test('a version on older logic is scored by its results on the same evidence', async () => {
  const scope = await filled();
  const { questionId, source } = await findVersion(scope, 'completion');
  await insertVersion(
    scope.db,
    { project_id: scope.project.id, question_id: questionId, name: 'old' },
    { kind: 'completion', logic_revision: 0, source, hash: 'old', description: '' },
  );
  const old = await findVersion(scope, 'old');
  for (const n of range(6)) {
    const result = {
      verdict: fails(n) ? 'unsupported' : 'supported',
      score: Number(fails(n)),
      findings: [],
      claims: [],
    };
    await insertResults(scope.db, old.id, [{ revisionId: (await findRevision(scope, `t${n}`)).id, result }]);
  }
  for (const step of ['reimport', 'draw', 'label']) await STEPS[step](scope);
  expect(await evaluationOf(scope, old)).toMatchObject({ labelled: PERFECT, population: PERFECT });
});

test("a trace's result and label meet its session's, if that holds nothing more", async () => {
  const scope = await filled();
  const judge = await addScores(scope, 'judge', scores());
  await createQueue(scope, { interactions: ['t0'] });
  await addRecords(scope, [refund('session', 'pending')]);
  await mergeInteraction(scope, 't0', 'session');
  await addLabels(scope, [{ interaction: 'session', label: 'unsupported' }]);
  expect((await evaluationOf(scope, judge)).labelled).toMatchObject({ n: 1, ...PERFECT });
  expect(await listProgress(scope, 'local')).toMatchObject([{ done: 1 }]);
});

test('reviewers, exclusions and questions to an engineer meet across revisions', async () => {
  const { scope, join } = await teamAt(bench, 3, { reviewers: 2 });
  const [a, b, lead] = [await join('a'), await join('b'), await join('lead', 'admin')];
  await a.label(1, 'unsupported');
  await a.act(2, '', { aside: 'exclude', note: 'A test conversation', guideline: 1 });
  await a.act(3, '', { aside: 'ask', note: 'What does pending mean?', guideline: 1 });
  await addRecords(scope, records(TAGGED).slice(0, 3));
  await createQueue(scope, { name: 'later', interactions: ['t0', 't1', 't2'], reviewers: 2 });
  expect((await a.get('/queues/later/review/1')).text).toMatch('You said');
  expect((await lead.get('/queues/later')).text).toMatch('A test conversation');
  expect((await lead.get('/queues/later/review/3')).text).toMatch('What does pending mean?');
  await b.post('/queues/later/review/1', { label: 'unsupported', guideline: 1 });
  const both = (state) => [state, state];
  expect(await listProgress(scope, 'a')).toMatchObject(both({ done: 1, excluded: 1, with_engineer: 1 }));
  expect(await agreementOf(scope, 'completion', await findQueue(scope, 'later'))).toMatchObject({ n: 1 });
  await lead.post('/queues/later/review/2/include');
  await lead.post('/queues/later/review/3', { label: 'unsupported', guideline: 1 });
  expect(await listProgress(scope, 'a')).toMatchObject(both({ excluded: 0, with_engineer: 0 }));
});

test('an import says how many labelled interactions got other evidence', async () => {
  const scope = await filled();
  await addLabels(scope, labels().slice(0, 4));
  const warningsOf = async (content) => (await addRecords(scope, content)).warnings;
  expect(await warningsOf(records(TAGGED))).toEqual([]);
  const others = range(6)
    .slice(2)
    .map((n) => chat(`t${n}`));
  expect(await warningsOf(others)).toEqual([
    expect.stringMatching(/^2 labelled interactions got other evidence/),
  ]);
  const lead = await reviewerAt(bench.url, scope, 'lead', 'admin');
  expect((await lead.get('/interactions')).html.match(/>Stale</g)).toHaveLength(2);
  expect(await warningsOf(others)).toEqual([]);
  expect(await warningsOf(others.map((other) => ({ ...other, ...TAGGED })))).toEqual([]);

  // The earlier conversations come back, and with them their labels.
  await addLabels(scope, [{ interaction: 't2', label: 'supported' }]);
  expect((await lead.get('/interactions/t2?revision=1')).text).toMatch('which has other evidence');
  expect(await warningsOf(records())).toEqual([]);
  expect((await inspectInteraction(scope, 't2')).inForce).toMatchObject({
    label: 'unsupported',
    stale: false,
  });
});

test('the upgrade gives stored scores to the revisions with the same evidence', async () => {
  const scope = await filled();
  await addRecords(scope, [...records(TAGGED), chat('t0')]);
  const judge = await addScores(scope, 'judge', scores({ revision: 1 }));
  await bench.db.transaction().execute(async (db) => {
    const stored = async () => [
      (
        await sql`select revision_id, score, copied from results where version_id = ${judge.id} order by 1`.execute(
          db,
        )
      ).rows,
      (await sql`select * from twins order by 1`.execute(db)).rows,
    ];
    const expected = await stored();
    expect(expected[0]).toHaveLength(12);

    await enterSchemaBefore(db, '011');
    const copies = [
      'projects',
      'questions',
      'detectors',
      'detector_versions',
      'interactions',
      'revisions',
      'results',
    ].map(
      (table) => `into_${table} as (insert into ${table}
        select (json_populate_record(null::${table}, to_json(t))).* from public.${table} t
        ${table === 'results' ? 'where not copied' : ''})`,
    );
    await sql.raw(`with ${copies.join()} select`).execute(db);
    await applyMigrations(db);
    expect(await stored()).toEqual(expected);
    await sql`drop schema earlier cascade`.execute(db);
  });
});
