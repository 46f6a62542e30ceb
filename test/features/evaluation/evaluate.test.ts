import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { LABELS } from '../../../server/core/label.js';
import { VERDICTS } from '../../../server/core/result.js';
import { findVersion } from '../../../server/features/detection/versions.js';
import { compare } from '../../../server/features/evaluation/evaluate.js';
import { checkRequirement, parseRequirement } from '../../../server/features/evaluation/requirements.js';
import { describeEvaluation } from '../../../server/features/evaluation/wording.js';
import { listInteractions } from '../../../server/features/interactions/listing.js';
import { exportLabels } from '../../../server/features/labels/labels.js';
import { writeReport } from '../../../server/features/reports/formats/index.js';
import { freezeReport, openReport } from '../../../server/features/reports/reports.js';
import {
  addLabels,
  addRecords,
  addScores,
  chat,
  collect,
  evaluationOf,
  range,
  refund,
} from '../../support/records.js';
import { useWorkbench } from '../../support/workbench.js';

const bench = useWorkbench();

/** A project with one interaction per label, and a function that adds a judge with one row for each. */
async function labelled(labels) {
  const scope = await bench.project();
  await addRecords(
    scope,
    labels.map((_, id) => chat(`t${id}`)),
  );
  await addLabels(
    scope,
    labels.map((label, id) => ({ interaction: `t${id}`, label })),
  );
  const judge = (rows) =>
    addScores(
      scope,
      'judge',
      rows.flatMap((row, id) => (row ? [{ interaction: `t${id}`, ...row }] : [])),
    );
  return { scope, judge };
}
const [flag, pass] = [{ verdict: 'unsupported' }, { verdict: 'supported' }];

test('crashing, abstaining, overlooking and giving no row are all misses', async () => {
  const { scope, judge } = await labelled(range(10).map(() => 'unsupported'));
  const version = await judge([
    flag,
    flag,
    pass,
    { verdict: 'error' },
    { verdict: 'no_claim' },
    { verdict: 'insufficient_evidence' },
  ]);
  const { labelled: block, labels, population } = await evaluationOf(scope, version);
  expect(VERDICTS.map((verdict) => block.table[verdict].unsupported)).toEqual([2, 1, 1, 1, 5]);
  expect([block.precision.value, block.recall.value, labels.uncovered, population]).toEqual([
    1,
    0.2,
    4,
    null,
  ]);
  expect(block.curve.at(-1).recall).toBeCloseTo(0.4);
});

test('a judge that crashes on half of the failures catches half, and fails a requirement', async () => {
  const { scope, judge } = await labelled(range(10).map(() => 'unsupported'));
  const evaluation = await evaluationOf(
    scope,
    await judge(range(10).map((n) => (n < 5 ? flag : { verdict: 'error' }))),
  );
  expect(describeEvaluation(evaluation)).toContain('caught 5 of 10 failures');
  expect(evaluation.labelled.table.error.unsupported).toBe(5);
  expect(checkRequirement(evaluation, 'labelled', parseRequirement('recall>=0.9')).met).toBe(false);
});

test('a rule that seldom decides shows how seldom beside its precision', async () => {
  const { scope, judge } = await labelled(range(10).map(() => 'unsupported'));
  const flagging = async (flags) =>
    (
      await evaluationOf(
        scope,
        await judge(range(10).map((n) => (n < flags ? flag : { verdict: 'insufficient_evidence' }))),
      )
    ).labelled;
  expect(await flagging(2)).toMatchObject({
    precision: { value: 1 },
    recall: { value: 0.2 },
    recall_decided: { value: 1 },
    evidence_coverage: 0.2,
  });
  expect(await flagging(0)).toMatchObject({ precision: { value: null }, recall: { value: 0 } });
});

test('a label that was changed twice counts once, as its last value', async () => {
  const { scope, judge } = await labelled(['supported']);
  for (const label of ['unsupported', 'insufficient_evidence'])
    await addLabels(scope, [{ interaction: 't0', label }]);
  expect(await collect(await exportLabels(scope, 'completion'))).toHaveLength(3);
  const { n, table, precision, histogram } = (await evaluationOf(scope, await judge([flag]))).labelled;
  expect([n, table.unsupported, precision.value]).toEqual([
    1,
    { unsupported: 0, supported: 0, insufficient_evidence: 1 },
    null,
  ]);
  expect(histogram.filter((bin) => bin.supported + bin.unsupported)).toEqual([]);
});

test('two detectors that each flag another trace give four outcomes, two of them negative', async () => {
  const { scope, judge } = await labelled(['supported', 'supported']);
  const { comparison, scored } = await compare(scope, await judge([flag, pass]), await judge([pass, flag]));
  expect(scored.map(({ results }) => results.map(({ verdict }) => verdict))).toEqual([
    ['unsupported', 'supported'],
    ['supported', 'unsupported'],
  ]);
  for (const { labelled: block } of [comparison.a, comparison.b])
    expect(block.table.supported.supported).toBe(1);
});

test('an undefined figure is null with its reason', async () => {
  const { scope, judge } = await labelled(['supported']);
  const { labelled: block, thresholds } = await evaluationOf(scope, await judge([pass]));
  expect(block.recall).toEqual({ value: null, reason: 'no label is unsupported' });
  expect([block.precision.value, block.f1.value, block.roc_auc, thresholds.best_f1]).toEqual([
    null,
    null,
    null,
    null,
  ]);
});

test('a label is scored against the revision that its reviewer saw', async () => {
  const scope = await bench.project();
  await addRecords(scope, [refund('a', 'pending')]);
  await addLabels(scope, 'interaction,label\na,unsupported');
  await addRecords(scope, [refund('a', 'completed')]);
  expect(await evaluationOf(scope, await findVersion(scope, 'completion'))).toMatchObject({
    labelled: { recall: { value: 1 } },
    labels: { stale: 1 },
  });
});

test('every cell of the table lists exactly its interactions, at any threshold', async () => {
  const row = fc.record({
    label: fc.constantFrom(...LABELS),
    verdict: fc.constantFrom(...VERDICTS, null),
    score: fc.nat(10),
  });
  const rows = fc.sample(row, { seed: 1, numRuns: 80 });
  const { scope, judge } = await labelled(rows.map(({ label }) => label));
  const version = await judge(rows.map(({ verdict, score }) => verdict && { verdict, score: score / 10 }));
  for (const threshold of [undefined, 0, 0.3]) {
    const { table } = (await evaluationOf(scope, version, { threshold })).labelled;
    for (const [verdict, label] of VERDICTS.flatMap((one) => LABELS.map((other) => [one, other]))) {
      const { total } = await listInteractions(scope, {
        detector: 'judge',
        verdict,
        label,
        threshold,
        page: 1,
      });
      expect([threshold, verdict, label, total]).toEqual([threshold, verdict, label, table[verdict][label]]);
    }
  }
});

test('a comparison lists what is fixed and broken, and leaves undecided labels out', async () => {
  const { scope, judge } = await labelled([
    'unsupported',
    'supported',
    'unsupported',
    'insufficient_evidence',
    'unsupported',
    'unsupported',
  ]);
  const a = await judge([pass, flag, flag, pass, flag]);
  const b = await judge([flag, pass, { verdict: 'error' }, flag, flag, flag]);
  // Three against one: 2 × (1 + 4) / 16.
  expect((await compare(scope, a, b)).comparison).toMatchObject({
    fixed: ['t0', 't1', 't5'],
    broken: ['t2'],
    p_value: expect.closeTo(0.625, 8),
  });
});

test('a report stays the same when labels change, and its CSV gives its table', async () => {
  const { scope, judge } = await labelled(['unsupported', 'supported', 'supported']);
  const version = await judge([{ score: 0.5 }, { score: 0 }]);
  const number = await freezeReport(scope, version);
  const written = async () => {
    const open = await openReport(scope, number);
    return Object.fromEntries(
      ['html', 'md', 'csv', 'json'].map((format) => [format, writeReport(open, format)]),
    );
  };
  const before = await written();
  await addLabels(scope, 'interaction,label\nt0,supported');
  await addRecords(scope, [chat('t1', 'Changed')]);
  expect(await written()).toEqual(before);
  expect(
    parse(before.csv, { columns: true }).map(({ label, verdict, score, stale }) => [
      label,
      verdict,
      score,
      stale,
    ]),
  ).toEqual([
    ['unsupported', 'unsupported', '0.5', 'false'],
    ['supported', 'supported', '0', 'false'],
    ['supported', 'error', '', 'false'],
  ]);
  expect(JSON.parse(before.json).evaluations[0].labelled.table.error.supported).toBe(1);
});

test("users' text stays text in every report format", async () => {
  const scope = await bench.project();
  const id = '=cmd|<img src=x>[a](http://example.com)';
  await addRecords(scope, [chat(id, '</style><script>alert(1)</script> | **bold**')]);
  await addLabels(scope, [{ interaction: id, label: 'unsupported' }]);
  const open = await openReport(scope, await freezeReport(scope, await findVersion(scope, 'completion')));
  const rendered = new MarkdownIt({ html: true }).render(writeReport(open, 'md'));
  for (const html of [writeReport(open, 'html'), rendered]) {
    expect(html).toContain('&lt;script');
    expect(html).not.toMatch(/<script|<img|<a |<strong>bold/);
  }
  expect(parse(writeReport(open, 'csv'))[1][0]).toBe(`'${id}`);
});
