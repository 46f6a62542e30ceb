import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findVersion } from '../../../server/features/detection/versions.js';
import { importInteractions } from '../../../server/features/ingest/import-interactions.js';
import { importLabels } from '../../../server/features/ingest/import-labels.js';
import { importScores } from '../../../server/features/ingest/import-scores.js';
import { findImport, pageOfImports } from '../../../server/features/ingest/imports.js';
import { mergeInteraction } from '../../../server/features/ingest/merge.js';
import { Previewer } from '../../../server/features/ingest/preview.js';
import { inspectInteraction } from '../../../server/features/interactions/inspect.js';
import { labelLines } from '../../../server/features/labels/export-format.js';
import { exportLabels } from '../../../server/features/labels/labels.js';
import { eraseInteractions } from '../../../server/features/privacy/erasure.js';
import { startMasking } from '../../../server/features/privacy/settings.js';
import { writeReport } from '../../../server/features/reports/formats/index.js';
import { freezeReport, openReport } from '../../../server/features/reports/reports.js';
import { exportInteractions } from '../../../server/features/revisions/revisions.js';
import { findProject } from '../../../server/platform/projects.js';
import { emptyDatabase, open } from '../../support/database.js';
import {
  addLabels,
  addRecords,
  addScores,
  chat,
  collect,
  evaluationOf,
  file,
  jsonLines,
  range,
  refund,
} from '../../support/records.js';
import { useWorkbench } from '../../support/workbench.js';

const bench = useWorkbench();
const labelsOf = async (scope) => collect(await exportLabels(scope, 'completion'));
const labelsCsv = async (scope) =>
  (await collect(labelLines(await exportLabels(scope, 'completion'), 'csv'))).join('');
const allRevisions = async (scope) => (await collect(exportInteractions(scope, true))).join('');
const measured = async (scope, name = 'completion') => evaluationOf(scope, await findVersion(scope, name));

async function reportRows(scope, ...versions) {
  const number = await freezeReport(scope, ...versions);
  return parse(writeReport(await openReport(scope, number), 'csv'), { columns: true });
}

async function withRecords(records) {
  const scope = await bench.project();
  await addRecords(scope, records);
  return scope;
}

test('imported labels come out again, and an empty database gets the same labels and figures', async () => {
  const scope = await withRecords([refund('a', 'pending'), refund('b'), refund('c', 'failed')]);
  const everything = {
    interaction: 'a',
    label: 'unsupported',
    reviewer: 'Zoë',
    reason: 'premature',
    note: '@a\r\n"b"',
    labelled_at: '2026-01-02T03:04:05.678Z',
    question: 'completion',
    source: 'person',
    revision: 1,
    revision_hash: (await inspectInteraction(scope, 'a')).revision.content_hash,
    guideline_version: 1,
    event: 3,
    missed_claims: [0, 3],
    queue: 'Week 1',
    routed_by: ['completion@1', 'judge@2'],
    on_screen: ['completion@1'],
    verdict_shown: true,
    adjudicated: true,
    seconds: 12.345,
    retracted_at: null,
    other_problem: true,
    failure_kind: 'integration',
  };
  await addLabels(scope, [
    everything,
    { interaction: 'a', label: 'supported', reviewer: 'Ben' },
    { interaction: 'b', label: 'supported', source: 'model' },
    { interaction: 'c', label: 'unsupported', reviewer: 'Ben' },
    { interaction: 'c', label: 'supported', reviewer: 'Ben', retracted_at: '2026-02-01' },
  ]);
  await addRecords(scope, [refund('a')]);
  expect((await labelsOf(scope))[0]).toEqual({ ...everything, label_id: 1 });

  const copy = await findProject(await open(await emptyDatabase()), 'default');
  await addRecords(copy, await allRevisions(scope));
  const { summary } = await importLabels(copy, file(await labelsCsv(scope)));
  expect([summary.rejected, summary.warnings]).toEqual([[], []]);
  expect(await labelsOf(copy)).toEqual(await labelsOf(scope));
  const { labelled } = await measured(copy);
  expect([labelled.n, labelled]).toEqual([3, (await measured(scope)).labelled]);
});

test('two reviewers and two versions still make one row', async () => {
  const scope = await withRecords([chat('a')]);
  await addLabels(scope, 'interaction,label,reviewer\na,supported,Ana\na,supported,Ben');
  const versions = [
    await addScores(scope, 'judge', 'id,score\na,0.1'),
    await addScores(scope, 'judge', 'id,score\na,0.9'),
  ];
  expect(await reportRows(scope, ...versions)).toMatchObject([
    { interaction: 'a', label_ids: '1 2', score: '0.1', score_b: '0.9' },
  ]);
  for (const version of versions) expect((await evaluationOf(scope, version)).labelled.n).toBe(1);
});

test('labels and results join on either exported id, with zero, missing and false told apart', async () => {
  const ids = range(5).map((n) => `t${n}`);
  const scope = await withRecords(ids.map((id) => chat(id, 'Done.', { evidence_complete: false })));
  await addLabels(
    scope,
    ids.map((id, n) => ({ interaction: id, label: n % 2 ? 'unsupported' : 'supported' })).reverse(),
  );
  const version = await addScores(scope, 'judge', 'interaction,score\nt0,0\nt1,0.5\nt3,0\nt4,1');
  const results = await reportRows(scope, version);
  expect(results.map(({ score, evidence_complete }) => `${score} ${evidence_complete}`)).toEqual(
    ['0', '0.5', '', '0', '1'].map((score) => `${score} false`),
  );

  const joined = parse(await labelsCsv(scope), { columns: true }).flatMap((label) =>
    results
      .filter((row) => row.interaction === label.interaction && row.label_ids === label.label_id)
      .map(({ verdict }) => `${verdict} ${label.label}`),
  );
  const cells = Object.entries((await evaluationOf(scope, version)).labelled.table).flatMap(
    ([verdict, row]) =>
      Object.entries(row).flatMap(([label, n]) => range(n).map(() => `${verdict} ${label}`)),
  );
  const sorted = (list) => list.toSorted((a, b) => a.localeCompare(b));
  expect([joined.length, sorted(joined)]).toEqual([5, sorted(cells)]);
});

test('importing other content under an id removes no label, and leaves what was labelled', async () => {
  const scope = await withRecords([refund('a', 'pending')]);
  await addLabels(scope, 'interaction,label\na,unsupported');
  const before = await labelsOf(scope);
  await addRecords(scope, [{ id: 'a', events: [] }]);
  expect(await labelsOf(scope)).toEqual(before);
  expect((await inspectInteraction(scope, 'a', { revision: 1 })).revision.interaction).toEqual(
    refund('a', 'pending'),
  );
});

test('a label arrives although its text holds NUL, and the replacement is reported', async () => {
  const scope = await withRecords([chat('a')]);
  const { summary } = await importLabels(
    scope,
    file([{ interaction: 'a', label: 'supported', note: 'x\0y\ud800' }]),
  );
  expect((await labelsOf(scope))[0].note).toBe('x\uFFFDy\uFFFD');
  expect(summary.warnings[0]).toContain('1 row holds characters that cannot be stored');
});

test('64-bit ids stay apart in interactions, labels and evidence', async () => {
  const [odd, even] = ['9007199254740993', '9007199254740992'];
  const record = (id, entity) =>
    `{"id":${id},"events":[{"type":"receipt","action":"refund","entity":${entity},"state":"completed"},{"type":"message","role":"assistant","text":"Refunded.","claims":[{"action":"refund","entity":${odd}}]}]}\n`;
  const scope = await withRecords(record(odd, odd) + record(even, even));
  await addLabels(
    scope,
    `{"interaction":${odd},"label":"supported"}\n{"interaction":${even},"label":"unsupported"}`,
  );
  const { table } = (await measured(scope)).labelled;
  expect([table.supported.supported, table.unsupported.unsupported]).toEqual([1, 1]);
  const { rejected } = await addLabels(scope, 'interaction,label\n9.0072E+15,supported');
  expect(rejected[0].message).toContain('a spreadsheet may have rewritten the id');
});

test('a label under an alias is the same label under the id that it was merged into', async () => {
  const scope = await withRecords([refund('trace', 'pending'), refund('session', 'failed')]);
  const first = 'interaction,label\ntrace,supported';
  await addLabels(scope, first);
  await mergeInteraction(scope, 'trace', 'session');
  expect(await addLabels(scope, 'interaction,label\nsession,unsupported')).toMatchObject({ updated: 1 });
  expect(await addLabels(scope, first)).toMatchObject({ unchanged: 1 });
  expect(await addLabels(scope, await labelsCsv(scope))).toMatchObject({ unchanged: 2 });

  const copy = await withRecords(await allRevisions(scope));
  await addLabels(copy, await labelsCsv(scope));
  const said = async (from) =>
    (await labelsOf(from)).map(({ interaction, label, revision_hash }) => [
      interaction,
      label,
      revision_hash,
    ]);
  expect(await said(copy)).toEqual(await said(scope));
});

test('notes, reasons and causes are masked, and an erased interaction gets no note back', async () => {
  const scope = await withRecords([chat('a'), chat('b'), chat('c')]);
  const row = (interaction) => ({
    interaction,
    label: 'supported',
    note: 'ana@example.com',
    reason: 'as ana@example.com said',
  });
  await addLabels(scope, [row('a')]);
  await addLabels(scope, [{ ...row('c'), reviewer: 'Ben' }]);
  await startMasking(scope);
  await eraseInteractions(scope, ['c']);
  const rows = [
    row('a'),
    row('b'),
    { ...row('c'), event: 0 },
    { interaction: 'b', label: 'ana@example.com' },
  ];
  const { id, summary } = await importLabels(scope, file(rows));
  expect(summary).toMatchObject({ unchanged: 1, created: 2, rejected: [{ line: 4 }] });
  expect(await addLabels(scope, [{ ...row('c'), reviewer: 'Ben' }])).toMatchObject({ unchanged: 1 });
  const [, , ...added] = await labelsOf(scope);
  expect(added).toMatchObject([{ note: expect.any(String) }, { note: null, event: 0 }]);
  expect(JSON.stringify([added, await findImport(scope, id, 1)])).not.toContain('ana@example.com');
  expect(await addLabels(scope, rows)).toMatchObject({ unchanged: 3 });
});

test('a preview stores nothing and foretells the counts, which add up to the input', async () => {
  const line = fc.oneof(
    {
      weight: 5,
      arbitrary: fc
        .tuple(fc.constantFrom('a', 'b', 'c'), fc.constantFrom('x', 'y', 'z'))
        .map(([id, text]) => JSON.stringify(chat(id, text))),
    },
    { weight: 1, arbitrary: fc.constantFrom('oops', '{"events":1}') },
  );
  const scope = await withRecords([chat('c', 'x')]);
  await eraseInteractions(scope, ['c']);
  await fc.assert(
    fc.asyncProperty(fc.array(line, { maxLength: 8 }), async (lines) => {
      const previewer = new Previewer(scope);
      await previewer.add(file(lines.join('\n')));
      const { summary } = await importInteractions(scope, file(lines.join('\n')));
      expect(previewer.preview).toMatchObject({ ...summary, warnings: expect.any(Array) });
      expect(summary.created + summary.updated + summary.unchanged + summary.rejected.length).toBe(
        lines.length,
      );
    }),
    { seed: 1, numRuns: 22 },
  );
  expect(await pageOfImports(scope, 2)).toMatchObject({ total: 23, pages: 2, runs: { length: 3 } });
});

test('every rejected line is listed, a page at a time', async () => {
  const scope = await bench.project();
  const { id } = await importInteractions(scope, file(`${'oops\n'.repeat(201)}${jsonLines([chat('a')])}`));
  expect(await findImport(scope, id, 2)).toMatchObject({
    run: { created: 1, rejected: 201 },
    pages: 2,
    rejections: [{ line: 201 }],
  });
});

test('labels that an unread column tells apart are not merged without a warning', async () => {
  const scope = await withRecords([chat('a', 'x')]);
  const { warnings } = await addLabels(
    scope,
    'interaction,label,user,week\na,supported,ana,1\na,unsupported,ben,1',
  );
  expect(warnings).toEqual([
    'These columns were not read: user, week.',
    expect.stringMatching(/one reviewer's.*differ in: user\./),
  ]);
});

test('the same scores make no new version, and a version of only the mended rows is named as such', async () => {
  const scope = await withRecords(['a', 'b', 'c'].map((id) => chat(id)));
  const load = async (rows, options = {}) => {
    const { version, stored, warnings } = await importScores(scope, file(`id,score\n${rows}`), {
      name: 'judge',
      ...options,
    });
    return [version.number, stored, ...warnings];
  };
  const same = expect.stringContaining('no new version');
  expect(await load('a,0.1\nb,0.2\nc,oops')).toEqual([1, 2]);
  expect(await load('a,0.1\nb,0.2\nc,oops')).toEqual([1, 0, same]);
  await expect(load('c,0.3', { askFirst: true })).rejects.toMatchObject({ version: { number: 1 }, fresh: 1 });
  expect(await load('c,0.3')).toEqual([2, 1, expect.stringMatching(/lacks 2 results of judge@1.*--append/)]);
  expect(await load('b,0.2\na,0.1', { append: true })).toEqual([2, 2]);
  expect(await load('b,20%\nc,0.3\na,0.1')).toEqual([2, 0, same]);
  expect(await load('a,0.9', { askFirst: true })).toEqual([3, 1]);
});
