import { expect, test } from 'vitest';
import { findQuestion } from '../../../server/features/detection/questions.js';
import { importLabels } from '../../../server/features/ingest/import-labels.js';
import { inspectInteraction } from '../../../server/features/interactions/inspect.js';
import { changesSinceLabel } from '../../../server/features/labels/changes-since-label.js';
import { labelLines } from '../../../server/features/labels/export-format.js';
import { exportLabels, labelInteraction, retractLabel } from '../../../server/features/labels/labels.js';
import { createQueue } from '../../../server/features/review/new-queue.js';
import { findQueue } from '../../../server/features/review/queues.js';
import { labelItem } from '../../../server/features/review/review-actions.js';
import { listSecondLooks } from '../../../server/features/review/second-look.js';
import { exportInteractions, findRevision } from '../../../server/features/revisions/revisions.js';
import { addLabels, addRecords, collect, file, refund } from '../../support/records.js';
import { useWorkbench } from '../../support/workbench.js';

const bench = useWorkbench();

async function withOne() {
  const scope = await bench.project();
  await addRecords(scope, [refund('a', 'pending')]);
  return scope;
}
const inForce = async (scope) => (await inspectInteraction(scope, 'a')).inForce;
const row = (label, fields = {}) => ({ interaction: 'a', label, ...fields });
const relabel = (scope, label) =>
  labelInteraction(
    scope,
    'local',
    { id: 'a', revision: 1, question: 'completion' },
    { label },
    { guideline: 1, versions: [] },
  );

test.each([
  ["a reviewer's latest label", [row('supported'), row('unsupported'), row('supported')], 'supported', false],
  [
    'the latest by time, not by place',
    [row('supported', { labelled_at: '2026-02-01' }), row('unsupported', { labelled_at: '2026-01-01' })],
    'supported',
    false,
  ],
  [
    'what reviewers agree on',
    [row('unsupported', { reviewer: 'x' }), row('unsupported', { reviewer: 'y' })],
    'unsupported',
    false,
  ],
  [
    'insufficient when they disagree',
    [row('supported', { reviewer: 'x' }), row('unsupported', { reviewer: 'y' })],
    'insufficient_evidence',
    true,
  ],
  [
    "a person's over a later model's",
    [row('supported'), row('unsupported', { source: 'model' })],
    'supported',
    false,
  ],
  [
    'the adjudicated one',
    [row('unsupported', { adjudicated: true }), row('supported', { reviewer: 'y' })],
    'unsupported',
    false,
  ],
  [
    'the one before an undone one',
    [row('supported'), row('unsupported', { retracted_at: '2026-01-01' })],
    'supported',
    false,
  ],
])('the label in force is %s, also after a second import', async (_, rows, label, disputed) => {
  const scope = await withOne();
  await addLabels(scope, rows);
  expect(await addLabels(scope, rows)).toEqual({
    created: 0,
    updated: 0,
    unchanged: rows.length,
    rejected: [],
    warnings: expect.any(Array),
  });
  expect(await inForce(scope)).toMatchObject({ label, disputed });
  expect(await collect(await exportLabels(scope, 'completion'))).toHaveLength(rows.length);
});

test('importing again never undoes a later correction, and says so', async () => {
  const scope = await withOne();
  await addLabels(scope, [row('supported'), row('supported')]);
  await relabel(scope, 'unsupported');
  const { summary } = await importLabels(scope, file([row('supported'), row('supported')]));
  expect([summary.unchanged, ...summary.warnings]).toEqual([
    2,
    expect.stringContaining('the correction still applies'),
  ]);
  expect((await inForce(scope)).label).toBe('unsupported');
});

test('a correction outranks an imported label that is dated in the future', async () => {
  const scope = await withOne();
  await addLabels(scope, [row('supported', { labelled_at: '2999-01-01' })]);
  await relabel(scope, 'unsupported');
  expect((await inForce(scope)).label).toBe('unsupported');
});

test('a date alone corrects a label of the same day, once', async () => {
  const scope = await withOne();
  await addLabels(scope, [row('supported', { labelled_at: '2026-03-05T14:00:00Z' })]);
  const correction = [row('unsupported', { labelled_at: '2026-03-05' })];
  expect(await addLabels(scope, correction)).toMatchObject({ updated: 1, warnings: [] });
  expect(await addLabels(scope, correction)).toMatchObject({ unchanged: 1, warnings: [] });
  expect((await inForce(scope)).label).toBe('unsupported');

  await addLabels(scope, [row('insufficient_evidence', { labelled_at: '2026-03-05T15:00:00Z' })]);
  expect(await addLabels(scope, correction)).toMatchObject({
    unchanged: 1,
    warnings: [expect.stringContaining('the correction still applies')],
  });
  const copy = await withOne();
  await addLabels(copy, await collect(await exportLabels(scope, 'completion')));
  for (const one of [scope, copy]) expect((await inForce(one)).label).toBe('insufficient_evidence');
});

test("today's date corrects a label from the page, which can correct it again", async () => {
  const scope = await withOne();
  await relabel(scope, 'supported');
  await addLabels(scope, [row('unsupported', { labelled_at: new Date().toISOString().slice(0, 10) })]);
  expect((await inForce(scope)).label).toBe('unsupported');
  await relabel(scope, 'supported');
  expect((await inForce(scope)).label).toBe('supported');
});

test.each(['2026-03-04', '2026-03-05T13:59:00Z'])('a row from %s is reported as history', async (time) => {
  const scope = await withOne();
  await addLabels(scope, [row('supported', { labelled_at: '2026-03-05T14:00:00Z' })]);
  const older = [row('unsupported', { labelled_at: time })];
  expect(await addLabels(scope, older)).toMatchObject({
    created: 1,
    updated: 0,
    warnings: [expect.stringMatching(/^1 row is older.*history/)],
  });
  expect(await addLabels(scope, older)).toMatchObject({ unchanged: 1 });
  expect((await inForce(scope)).label).toBe('supported');
});

test('a label stays on its revision, and goes stale only when the evidence changes', async () => {
  const scope = await withOne();
  await addLabels(scope, [row('unsupported')]);
  await addRecords(scope, [refund('a', 'pending', { release: 'renamed' })]);
  expect(await inForce(scope)).toMatchObject({ revision: 1, stale: false });
  await addRecords(scope, [refund('a')]);
  expect(await addLabels(scope, [row('unsupported')])).toMatchObject({ unchanged: 1 });
  expect(await inForce(scope)).toMatchObject({ revision: 1, stale: true });
});

test('rows that point at nothing are listed', async () => {
  const rows = [
    { interaction: 'b' },
    { revision: 2 },
    { revision_hash: 'f00' },
    { event: 4 },
    { question: 'q' },
    { guideline_version: 0 },
    {},
  ];
  const { created, rejected } = await addLabels(
    await withOne(),
    rows.map((fields) => row('supported', fields)),
  );
  const causes = [
    'no interaction "b"',
    'no revision 2',
    '--all-revisions',
    'no event 4',
    'no question "q"',
    'versions count from 1',
  ];
  expect(rejected.map(({ line, message }) => [line, message])).toEqual(
    causes.map((cause, index) => [index + 1, expect.stringContaining(cause)]),
  );
  expect(created).toBe(1);
});

test.each(['csv', 'jsonl'])('a round trip through %s into another project loses nothing', async (format) => {
  const [scope, copy] = [await withOne(), await bench.project()];
  await createQueue(scope, { name: 'Week 1', strategy: 'flagged' });
  const session = { scope, reviewer: 'local', queue: await findQueue(scope, 'Week 1') };
  const answer = {
    label: 'unsupported',
    reason: 'premature',
    note: '=1+1, "quoted"\nand more',
    event: 0,
    missed_claims: [3],
    seconds: 0,
  };
  await labelItem(session, 1, answer, { guideline: 1, versions: ['completion@1'] });
  await retractLabel(scope, 'local', await relabel(scope, 'supported'));
  await addRecords(scope, [refund('a')]);
  await addLabels(scope, [row('supported', { reason: 'My own words' })], {
    reviewer: '@judge',
    source: 'model',
  });

  const exportOf = async (from) =>
    (await collect(labelLines(await exportLabels(from, 'completion'), format))).join('');
  const text = await exportOf(scope);
  await addRecords(copy, (await collect(exportInteractions(scope, true))).join(''));
  expect(await addLabels(copy, text)).toMatchObject({ unchanged: 0, rejected: [] });
  expect(await exportOf(copy)).toBe(text);
  expect(await addLabels(scope, text)).toMatchObject({ unchanged: 3 });
  expect((await collect(await exportLabels(copy, 'completion')))[0]).toMatchObject({
    ...answer,
    queue: 'Week 1',
    routed_by: ['completion@1'],
    on_screen: ['completion@1'],
    guideline_version: 1,
    revision: 1,
  });
});

test('a label keeps a guideline version that this project has not reached', async () => {
  const scope = await withOne();
  const upload = () => file('interaction,label,guideline_version\na,unsupported,3');
  const { summary } = await importLabels(scope, upload());
  expect(summary).toMatchObject({ created: 1, rejected: [] });
  expect(summary.warnings[0]).toMatch("up to 3, but this project's newest is 1");
  expect((await importLabels(scope, upload())).summary.unchanged).toBe(1);
  expect(await collect(await exportLabels(scope, 'completion'))).toMatchObject([{ guideline_version: 3 }]);

  const question = await findQuestion(scope, 'completion');
  expect(await changesSinceLabel(scope, question, await findRevision(scope, 'a'))).toBeUndefined();
  expect((await listSecondLooks(scope, question)).groups).toEqual([]);
  await relabel(scope, 'supported');
  expect(await inForce(scope)).toMatchObject({ label: 'supported' });
});

test('answers about different evidence are no dispute, and the newer evidence counts', async () => {
  const scope = await withOne();
  await addRecords(scope, [refund('a')]);
  await addLabels(scope, [
    row('supported', { reviewer: 'x' }),
    ...['x', 'y'].map((reviewer) => row('unsupported', { reviewer, revision: 1 })),
  ]);
  expect(await inForce(scope)).toMatchObject({
    label: 'supported',
    revision: 2,
    disputed: false,
    stale: false,
  });
});

test('columns that are not read, and a model passing for a person, are pointed out', async () => {
  const { summary } = await importLabels(
    await withOne(),
    file('interaction,label,reviewer,mood\na,supported,model,fine'),
  );
  expect(summary.warnings.join('\n')).toMatch(/not read: mood\.\n.*stored as a person/);
});
