// Links into and out of the evaluation keep the detector, the question and the threshold.
import { expect, test } from 'vitest';
import { MIGRATIONS } from '../../../migrations/index.js';
import { importScores } from '../../../server/features/ingest/import-scores.js';
import { listImports } from '../../../server/features/ingest/imports.js';
import { addQuestion } from '../../../server/features/labels/guidelines.js';
import { eraseInteractions } from '../../../server/features/privacy/erasure.js';
import { freezeReport } from '../../../server/features/reports/reports.js';
import { createQueue } from '../../../server/features/review/new-queue.js';
import { addLabels, addRecords, addScores, chat, file } from '../../support/records.js';
import { useServer } from '../../support/server.js';
import { visitor } from '../../support/visitor.js';

const bench = useServer();
const SCORES = [
  { interaction: 'high', score: 0.997 },
  { interaction: 'low', score: 0.992 },
];
const FAILURES = SCORES.map(({ interaction }) => ({ interaction, label: 'unsupported' }));

async function project() {
  const scope = await bench.project();
  await addRecords(scope, [chat('high'), chat('low')]);
  const client = visitor(bench.url);
  const open = async (address) => {
    const reply = await client.get(
      address.startsWith('/') ? address : `/projects/${scope.project.name}/${address}`,
    );
    if (reply.location) return open(reply.location);
    expect(reply.status, address).toBe(200);
    return reply.text;
  };
  const follow = (html, words) =>
    open(new RegExp(`href="([^"]+)"[^>]*>${words}`).exec(html)[1].replaceAll('&amp;', '&'));
  const lastImport = async () => open(`imports/${(await listImports(scope))[0].id}`);
  return { scope, open, follow, lastImport };
}

test('an import of results leads to their version, also after a later one and in an upgraded database', async () => {
  const { scope, open, follow } = await project();
  await addScores(scope, 'judge', SCORES);
  const [{ id }] = await listImports(scope);
  await addScores(scope, 'judge', SCORES.slice(1));
  const evaluated = async () => follow(await open(`imports/${id}`), 'Evaluate the detector');
  expect(await evaluated()).toContain('<title>Evaluate judge@1');

  await scope.db.schema.alterTable('imports').dropColumn('detector').dropColumn('question').execute();
  await Object.entries(MIGRATIONS)
    .find(([name]) => name.endsWith('import-subjects'))[1]
    .up(scope.db);
  expect(await evaluated()).toContain('<title>Evaluate judge@1');
});

test("a custom question's labels and queue lead to its detector, or say that it has none", async () => {
  const { scope, open, follow, lastImport } = await project();
  await addQuestion(scope, {
    name: 'tone',
    prompt: 'Is it rude?',
    body: 'Judge the tone.',
    supported: 'Polite',
    unsupported: 'Rude',
    insufficient_evidence: 'Unclear',
  });
  await createQueue(scope, { name: 'q', strategy: 'random', question: 'tone' });
  await addLabels(scope, FAILURES, { question: 'tone' });
  const [imported, finished] = [await lastImport(), await open('queues/q/review')];
  const targets = async () => [
    await follow(imported, 'Evaluate the detector'),
    await follow(finished, 'See how the detector does'),
  ];
  for (const page of await targets()) expect(page).toContain('No detector answers “tone” yet');

  await importScores(scope, file(SCORES), { name: 'manners', question: 'tone' });
  for (const page of await targets()) expect(page).toContain('manners@1 caught 2 of 2 failures');
  expect(await follow(await open('compare?b=manners'), 'Import other results')).toMatch(/selected[^>]*>tone/);
});

test('a case opened at a tried threshold has the verdict that was counted', async () => {
  const { scope, open, follow } = await project();
  const judge = await addScores(scope, 'judge', SCORES);
  await addLabels(scope, FAILURES);
  const page = await open('evaluate?detector=judge&threshold=0.995');
  const report = await open(`reports/${await freezeReport(scope, judge, undefined, { threshold: 0.995 })}`);
  const list = await follow(page, '1<small> missed');
  const verdictIn = (html) => /judge@1<\/a><span[^>]*>([\d.]+) <span[^>]*>(\w+)/.exec(html).slice(1);

  const cases = [
    await follow(page, 'low<'),
    await follow(report, 'low<'),
    await follow(list.slice(list.indexOf('<tbody')), ''),
  ];
  for (const html of cases) expect(verdictIn(html)).toEqual(['0.992', 'Supported']);
  expect(verdictIn(await follow(cases[0], 'Use its own verdict'))).toEqual(['0.992', 'Unsupported']);
});

test('a comparison suggests no queue once all that can be labelled is, although a drawn frame holds more', async () => {
  const { scope, open } = await project();
  await addRecords(scope, [chat('gone')]);
  await addScores(scope, 'judge', [...SCORES, { interaction: 'gone', score: 1 }]);
  await createQueue(scope, { strategy: 'random', size: 3 });
  await eraseInteractions(scope, ['gone']);
  await addLabels(scope, FAILURES);
  const page = await open('compare?a=completion&b=judge');
  expect(page).toContain('catches 2 more failures');
  expect(page).not.toMatch(/action="[^"]*\/queues"|Go on labelling/);
  expect(page).toContain('Import more interactions');
});
