// Pages, reports and printed text open with one sentence, its figures and one next step.
import { expect, test } from 'vitest';
import { findVersion } from '../../../server/features/detection/versions.js';
import { compare } from '../../../server/features/evaluation/evaluate.js';
import { printedComparison, printedEvaluation } from '../../../server/features/evaluation/printed-figures.js';
import { freezeReport } from '../../../server/features/reports/reports.js';
import { createQueue } from '../../../server/features/review/new-queue.js';
import { addLabels, addRecords, addScores, evaluationOf, range, refund } from '../../support/records.js';
import { useServer } from '../../support/server.js';
import { visitor } from '../../support/visitor.js';

const bench = useServer();

/** Refunds that `completion` catches, misses and rightly passes, all labelled, and then some without a label. */
async function shop({ caught = 0, missed = 0, sound = 0, unlabelled = 0 }, labelling = {}) {
  const scope = await bench.project();
  const states = Object.entries({
    pending: caught,
    zq_shelved: missed,
    completed: sound + unlabelled,
  }).flatMap(([state, n]) => range(n).map(() => state));
  await addRecords(
    scope,
    states.map((state, n) => refund(`t${n}`, state)),
  );
  const labels = range(caught + missed + sound).map((n) => ({
    interaction: `t${n}`,
    label: n < caught + missed ? 'unsupported' : 'supported',
  }));
  await addLabels(scope, labels, labelling);
  const client = visitor(bench.url);
  const open = async (address) => (await client.get(`/projects/${scope.project.name}/${address}`)).text;
  return { scope, open, version: await findVersion(scope, 'completion') };
}

const wordsOf = (html) => html.replace(/<[^>]+>/g, ' ').replace(/\s+/g, ' ');
const stepOf = (html) => /<div class="next-step">.*?<\/div>/.exec(html)[0];

test('nine labelled failures give counts and a queue, and the tenth brings curves and thresholds', async () => {
  const { open } = await shop({ caught: 7, missed: 2, sound: 3, unlabelled: 20 });
  const page = await open('evaluate');
  expect(page).toContain('Too few labels to tell yet: completion@1 caught 7 of 9 failures');
  expect(wordsOf(stepOf(page))).toContain(
    'at least 10 labelled failures to tell, and you have 9. Label 20 interactions',
  );
  expect(page).not.toMatch(/<table|class="chart|Adopt|type="range"/);

  const enough = await (await shop({ caught: 8, missed: 2, sound: 3, unlabelled: 20 })).open('evaluate');
  expect(enough).not.toContain('Too few labels');
  expect(wordsOf(enough)).toContain('Failures caught recall 8 of 10 80%, likely 44% to 97%');
  for (const html of [enough, await open('evaluate?all=true'), await open('evaluate?threshold=0.5')])
    expect(html).toMatch(/Missed failures \(2\).*type="range".*class="chart.*Adopt/);
});

test('with two labelled failures nothing opens with a share, and nothing says undefined', async () => {
  const { scope, open, version } = await shop({ missed: 2, sound: 4 }, { source: 'model' });
  await createQueue(scope, { strategy: 'random', size: 4, seed: 1 });
  await freezeReport(scope, version);
  const [page, html, md] = await Promise.all(['evaluate', 'reports/1/html', 'reports/1/md'].map(open));
  const printed = printedEvaluation(await evaluationOf(scope, version));
  const firstPage = wordsOf(/class="first-page.*?class="card folds"/.exec(html)[0]);
  for (const text of [wordsOf(page), firstPage, md.split('break-after')[0], printed]) {
    expect(text).toMatch(/Too few labels[^]*0 of 2[^]*Not known yet[^]*Model-labelled[^]*Import more/);
    expect(text).not.toContain('%');
  }
  expect(html + md + (await open('evaluate?all=true'))).not.toMatch(/undefined/i);
});

test('the next step is an open queue, then the rule while it makes mistakes, then a report', async () => {
  const labelling = await shop({ caught: 10, unlabelled: 30 });
  await createQueue(labelling.scope, { name: 'q', strategy: 'random', size: 20, seed: 1 });
  expect(stepOf(await labelling.open('evaluate'))).toMatch(/queues\/q\/review">Go on labelling/);
  expect(stepOf(await (await shop({ caught: 9, missed: 3 })).open('evaluate'))).toMatch(
    /it makes 3 mistakes.*rule\?from=completion%401#suggestions/,
  );
  expect(stepOf(await (await shop({ caught: 12 })).open('evaluate'))).toContain('Make a report');
});

test('labels without a result are warned of in the opening, and a report shows each mistake once', async () => {
  const { scope, open } = await shop({ caught: 12 });
  const judge = await addScores(
    scope,
    'judge',
    range(7).map((n) => ({ interaction: `t${n}`, score: 1 })),
  );
  expect(await open('evaluate?detector=judge')).toMatch(/5 labelled interactions have no result.*Next step/);
  await freezeReport(scope, judge);
  const pages = (await open('reports/1/md')).split('break-after');
  expect(pages[0]).toContain('5 labelled interactions have no result');
  const listed = pages.map((page) => page.match(/^\| t\d+/gm));
  expect([listed.map(({ length }) => length), new Set(listed.flat()).size]).toEqual([[3, 2], 5]);
});

test('a comparison says each kind of change as a count, and then whether that is enough', async () => {
  const { scope, open } = await shop({ caught: 30, sound: 10 });
  const flagging = (name, flags) =>
    addScores(
      scope,
      name,
      range(40).map((n) => ({ interaction: `t${n}`, score: Number(flags(n)) })),
    );
  const old = await flagging('old', (n) => n < 9 || n >= 35);
  const next = await flagging('next', (n) => n >= 2 && n <= 30);
  const sentence =
    'Against old@1, next@1 catches 21 more failures, misses 2 more, removes 5 false alarms and adds 1: enough evidence that it catches more failures.';
  const { comparison, scored } = await compare(scope, old, next);
  await freezeReport(scope, old, next);
  expect(printedComparison(comparison, scored).split('\n')[0]).toBe(sentence);
  for (const address of ['compare?a=old&b=next', 'reports/1'])
    expect(await open(address)).toContain(sentence);
  expect(await open('compare?a=next&b=old')).toContain('enough evidence that it catches fewer failures.');
});
