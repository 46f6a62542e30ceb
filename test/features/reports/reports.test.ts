import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { addDetector, findVersion } from '../../../server/features/detection/versions.js';
import { compare } from '../../../server/features/evaluation/evaluate.js';
import { importScores } from '../../../server/features/ingest/import-scores.js';
import { exportLabels } from '../../../server/features/labels/labels.js';
import { eraseInteractions } from '../../../server/features/privacy/erasure.js';
import { writeReport } from '../../../server/features/reports/formats/index.js';
import { freezeReport, openReport } from '../../../server/features/reports/reports.js';
import { verifyReport } from '../../../server/features/reports/verify.js';
import { createQueue } from '../../../server/features/review/new-queue.js';
import { addLabels, addRecords, addScores, collect, file, range, refund } from '../../support/records.js';
import { useWorkbench } from '../../support/workbench.js';

const bench = useWorkbench();
const FORMATS = ['html', 'md', 'csv', 'json'];
const RULE = 'name: completion\nkind: completion\noptions: {states: {pending: [zq_shelved]}}\n';

const stateOf = (n) => ['pending', 'zq_shelved'][n % 10] ?? 'completed';
const truth = (id) => ({
  interaction: id,
  label: Number(id.slice(1)) % 10 < 2 ? 'unsupported' : 'supported',
});
const verify = (report) => verifyReport(file(JSON.stringify(report), 'r.json'));

async function written(scope, number) {
  const open = await openReport(scope, number);
  return Object.fromEntries(FORMATS.map((format) => [format, writeReport(open, format)]));
}

/** 200 refunds with a stratified queue of 60 labelled, in part by two people. Version 1 misses half the failures. */
async function shop() {
  const scope = await bench.project();
  await addRecords(
    scope,
    range(200).map((n) => refund(`t${n}`, stateOf(n), { release: `r${n % 3}` })),
  );
  const { items } = await createQueue(scope, { name: 'First', strategy: 'stratified', size: 60, seed: 5 });
  await addLabels(scope, items.map(truth), { reviewer: 'ana' });
  const second = items
    .slice(0, 20)
    .map(truth)
    .with(0, { interaction: items[0], label: 'insufficient_evidence' });
  await addLabels(scope, second, { reviewer: 'ben' });
  const [a, { version: b }] = [await findVersion(scope, 'completion'), await addDetector(scope, RULE)];
  return { scope, items, a, b };
}

let made, forms, report;
beforeAll(async () => {
  // Labels of another project come first, so that no key of the database is a label's id by chance.
  await shop();
  made = await shop();
  forms = await written(made.scope, await freezeReport(made.scope, made.a, made.b, { minPrecision: 0.7 }));
  report = JSON.parse(forms.json);
});

test('a report holds the figures that compare gives, and verifies', async () => {
  const { a, b, ...comparison } = (await compare(made.scope, made.a, made.b)).comparison;
  expect(report.comparison).toEqual(comparison);
  expect(report.evaluations.map(({ population }) => population)).toEqual([a.population, b.population]);
  expect(report.evaluations[0].population.n).toBe(60);
  expect(report.agreement).toMatchObject({ n: 20, agreement: 0.95 });

  const verification = await verify(report);
  expect(verification).toMatchObject({ verified: true, differences: [], conclusion: report.conclusion });
  expect(forms.html + forms.md).toMatch(new RegExp(`(${verification.fingerprint}[^]*){2}`));
});

test('changing any one figure fails verification at that place', async () => {
  const numbers = (value, path) =>
    typeof value === 'number'
      ? [path]
      : Object.entries(typeof value === 'object' ? (value ?? {}) : {}).flatMap(([key, item]) =>
          numbers(item, [...path, key]),
        );
  const places = ['evaluations', 'comparison', 'agreement'].flatMap((key) => numbers(report[key], [key]));
  expect(places.length).toBeGreaterThan(500);
  for (const path of fc.sample(fc.constantFrom(...places), { seed: 1, numRuns: 25 })) {
    const copy = structuredClone(report);
    path.slice(0, -1).reduce((value, key) => value[key], copy)[path.at(-1)] += 1;
    const { differences } = await verify(copy);
    expect(differences.map((one) => one.path.split(/[.[\]]+/).filter(Boolean))).toEqual([path]);
  }
});

test.each([
  [
    'a label',
    (copy) => (copy.rows.find(({ label }) => label === 'supported').label = 'unsupported'),
    'evaluations[0]',
  ],
  ['a stratum’s size', (copy) => (copy.draws[0].strata[0].size *= 2), 'evaluations[0].population'],
  ['an opinion', (copy) => copy.opinions.splice(0, 2), 'agreement'],
  ['the conclusion', (copy) => (copy.conclusion = 'Flawless.'), 'conclusion'],
  ['a rule file', (copy) => (copy.versions[1].source += 'threshold: 0.9\n'), 'versions[1].hash'],
  ['the number of evaluations', (copy) => copy.evaluations.pop(), 'evaluations.length'],
])('changing %s fails verification, and changes the fingerprint', async (_, change, place) => {
  const copy = structuredClone(report);
  change(copy);
  const { differences, fingerprint } = await verify(copy);
  expect(differences[0].path).toContain(place);
  expect(forms.html).not.toContain(fingerprint);
});

test("another release's wording is let be, and its figures by reason are still checked", async () => {
  const copy = { ...structuredClone(report), release: '0.0.0', conclusion: 'In other words.' };
  const [group] = copy.evaluations[0].breakdowns.finding;
  group.recall.reason = 'in other words';
  expect(await verify(copy)).toMatchObject({ verified: true, conclusion: report.conclusion });
  copy.evaluations[0].breakdowns.reason.push(group);
  expect((await verify(copy)).differences).toMatchObject([
    { path: 'evaluations[0].breakdowns.reason.length' },
  ]);
});

test('saving the JSON again in another way changes nothing', async () => {
  const reversed = JSON.stringify(
    report,
    (_, value) =>
      value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value,
    '\t',
  );
  const bytes = [Buffer.from(`\uFEFF${reversed.replaceAll('\n', '\r\n')}`, 'utf16le')];
  expect(await verifyReport({ name: 'r.json', bytes })).toEqual(await verify(report));
});

test.each([
  ['', 'r.json: this is not the JSON form of a report'],
  ['<!doctype html>', 'r.json: this is not the JSON form of a report'],
  ['{"format": 2,\n"rows": [1 2]}', 'r.json:2: not valid JSON'],
  ['{"format": 1}', 'no longer read'],
  ['{"format": 3}', 'from a newer Saydo'],
  ['{"format": 2, "method": 99}', 'from a newer Saydo'],
  ['{"format": 2}', 'is required'],
])('verifying %j says what is wrong', async (text, cause) => {
  await expect(verifyReport(file(text, 'r.json'))).rejects.toThrow(cause);
});

test("the CSV's weights give the population's table", () => {
  const rows = parse(forms.csv, { columns: true });
  for (const [verdict, cells] of Object.entries(report.evaluations[1].population.table)) {
    for (const [label, total] of Object.entries(cells)) {
      const own = rows.filter((row) => row.verdict_b === verdict && row.weighted_label === label);
      expect(own.reduce((sum, { weight }) => sum + Number(weight), 0)).toBeCloseTo(total, 8);
    }
  }
});

test("a report's label ids join to the labels export", async () => {
  const exported = await collect(await exportLabels(made.scope, 'completion'));
  const rows = parse(forms.csv, { columns: true });
  const joined = rows.flatMap(({ interaction, label_ids }) =>
    label_ids.split(' ').map((id) => [interaction, exported.find(({ label_id }) => label_id === Number(id))]),
  );
  expect(new Set(joined.map(([, label]) => label)).size).toBe(80);
  expect(joined.filter(([interaction, label]) => label.interaction !== interaction)).toEqual([]);
  expect(report.rows.map(({ label_ids }) => label_ids.join(' '))).toEqual(rows.map((row) => row.label_ids));
});

test.each(['html', 'md'])('the %s form says what the figures rest on', (format) => {
  const said = [
    report.conclusion,
    made.a.hash,
    made.b.hash,
    '60 interactions under guideline version 1',
    'seed 5',
    'Disputed, so in neither precision nor recall',
    'Reviewers agree on 95.0% of the 20 interactions',
    'a precision of 70%',
    'Your refund is complete.',
    'assumes correct labels',
  ];
  expect(said.filter((words) => !forms[format].includes(words))).toEqual([]);
});

test('nothing that happens later changes a report', async () => {
  const { scope, items } = await shop();
  const judge = await addScores(scope, 'judge', [{ interaction: items[0], score: 0.9 }]);
  const number = await freezeReport(scope, judge, await findVersion(scope, 'completion'));
  const before = await written(scope, number);
  await addLabels(
    scope,
    items.map((interaction) => ({ interaction, label: 'supported', note: 'Later' })),
    { reviewer: 'ana' },
  );
  await importScores(scope, file(items.slice(1).map((interaction) => ({ interaction, score: 1 }))), {
    name: 'judge',
    append: true,
  });
  await addRecords(
    scope,
    items.map((id) => refund(id, 'failed')),
  );
  await addDetector(scope, `${RULE}threshold: 0.9\n`);
  await createQueue(scope, { name: 'Second', strategy: 'random', size: 5 });
  expect(await written(scope, number)).toEqual(before);
});

test('an erased example shows as erased, and the figures stay', async () => {
  const scope = await bench.project();
  const record = refund('secret', 'pending');
  record.events.at(-1).text = 'Your refund is complete, Ms Canary.';
  await addRecords(scope, [record]);
  await addLabels(scope, [{ interaction: 'secret', label: 'supported' }]);
  const number = await freezeReport(scope, await findVersion(scope, 'completion'));
  const before = await written(scope, number);
  await eraseInteractions(scope, ['secret']);
  const after = await written(scope, number);
  for (const format of ['html', 'md']) {
    expect(before[format]).toContain('Your refund is complete');
    expect(after[format]).not.toMatch(/Your refund|Canary|pending/);
    expect(after[format]).toContain('This interaction has been erased.');
  }
  expect([after.json, after.csv]).toEqual([before.json, before.csv]);
  expect(after.json).not.toContain('Canary');
});

test('a report of release 0.1.0 verifies, unless a figure in it is changed or missing', async () => {
  const released = () => JSON.parse(readFileSync('fixtures/release-0.1.0/report.json', 'utf8'));
  expect(await verify(released())).toMatchObject({ verified: true, differences: [] });

  const [changed, short] = [released(), released()];
  changed.evaluations[0].labelled.recall.value = 1;
  expect((await verify(changed)).differences).toEqual([
    { path: 'evaluations[0].labelled.recall.value', stated: 1, computed: 2 / 3 },
  ]);
  delete short.evaluations[0].labelled.recall;
  await expect(verify(short)).rejects.toThrow('evaluations[0].labelled.recall');
});

test.each(['close-scores', 'fully-labelled'])(
  'the report “%s” of release 0.1.0 verifies by its own method alone',
  async (name) => {
    const old = JSON.parse(readFileSync(`fixtures/reports-0.1.0/${name}.json`, 'utf8'));
    expect(await verify(old)).toMatchObject({ verified: true, differences: [] });
    const { differences } = await verify({ ...old, method: 2 });
    expect(differences.map(({ path }) => path).join()).toContain('thresholds.best_f1');
    const text = writeReport({ report: old, title: '', fingerprint: '', examples: [] }, 'md');
    expect(text).toContain(`**${old.conclusion}**`);
    expect(text).toMatch(/Precision, all traffic[^]*Precision, labelled set/);
  },
);

test('the frozen format shares no schema with the live figures', () => {
  const imports = readFileSync('server/features/reports/format-2.ts', 'utf8').match(/(?<=from ').*(?=')/g);
  expect(imports).toEqual(['zod']);
});
