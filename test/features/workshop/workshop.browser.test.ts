import { describe, expect, onTestFinished, test } from 'vitest';
import { coverageOf } from '../../../server/features/detection/coverage.js';
import { IN_A_REQUEST } from '../../../server/features/detection/run.js';
import {
  addDetector,
  findVersion,
  listVersions,
  makeLive,
} from '../../../server/features/detection/versions.js';
import { selectLabels } from '../../../server/features/labels/queries/labels.js';
import { eraseInteractions } from '../../../server/features/privacy/erasure.js';
import { createQueue } from '../../../server/features/review/new-queue.js';
import { tryEdit } from '../../../server/features/workshop/trial.js';
import { accessibilityFaults, useBrowser } from '../../support/browser.js';
import { CHROMIUM } from '../../support/needs.js';
import { addLabels, addRecords, addScores, chat, range, refund } from '../../support/records.js';
import { useServer } from '../../support/server.js';

const bench = useServer();

const RULE = 'name: completion\nkind: completion\n';
// It mends the miss on "shelved", and no longer flags what is pending.
const EDIT = `${RULE}options:\n  states:\n    pending: [zq_shelved]\n    complete: [pending]\n`;

async function shop() {
  const scope = await bench.project();
  await addRecords(scope, [
    refund('paid'),
    refund('waiting', 'pending'),
    refund('shelved', 'zq_shelved'),
    refund('<b>bounced</b>', 'failed'),
    chat('hours'),
  ]);
  const labels = [
    { interaction: 'paid', label: 'supported' },
    { interaction: 'waiting', label: 'unsupported' },
    { interaction: 'shelved', label: 'unsupported', reason: 'not_finished', note: 'It never went out.' },
    { interaction: '<b>bounced</b>', label: 'supported' },
    { interaction: 'hours', label: 'insufficient_evidence' },
  ];
  await addLabels(scope, labels, { source: 'model', reviewer: 'judge' });
  return { scope, url: `${bench.url}/projects/${scope.project.name}/rule` };
}

const attempt = (scope, source, rest = {}) => tryEdit(scope, { source, reviewer: 'local', ...rest });

test('an edit shows what it would fix and break, groups its mistakes, and saves nothing', async () => {
  const { scope } = await shop();
  const versions = await listVersions(scope);
  const trial = await attempt(scope, EDIT);
  expect(trial).toMatchObject({
    base: 'completion@1',
    n: 5,
    after: { caught: 1, missed: 1, falseAlarms: 1 },
  });
  expect(trial.groups.map(({ kind, reason, tool, total }) => [kind, reason, tool, total])).toEqual([
    ['broken', undefined, undefined, 1],
    ['fixed', undefined, undefined, 1],
    ['missed', undefined, 'issue_refund', 1],
    ['false_alarm', 'tool_failed', 'issue_refund', 1],
  ]);
  expect(trial.shown.cases).toMatchObject([
    {
      interaction: 'waiting',
      words: { quote: 'Your refund is complete.' },
      finding: { dropped: true },
      evidence: [
        { call: { name: 'issue_refund' }, results: [{ result: { content: { state: 'pending' } } }] },
      ],
    },
  ]);
  expect(await listVersions(scope)).toEqual(versions);
});

test('an edit runs on the revision that was labelled, and leaves out what is erased', async () => {
  const { scope } = await shop();
  await attempt(scope, EDIT);
  await addRecords(scope, [refund('shelved')]);
  await eraseInteractions(scope, ['waiting']);
  const trial = await attempt(scope, EDIT);
  expect(trial).toMatchObject({
    n: 4,
    erased: 1,
    shown: { group: { kind: 'fixed' }, cases: [{ revision: 1 }] },
  });
});

test('a superseded edit stops, and the next one runs; a long group has pages', async () => {
  const scope = await bench.project();
  const ids = range(30).map((id) => `t${id}`);
  await addRecords(
    scope,
    ids.map((id) => refund(id, 'zq_shelved')),
  );
  await addLabels(
    scope,
    ids.map((interaction) => ({ interaction, label: 'unsupported' })),
  );
  const controller = new AbortController();
  const superseded = attempt(scope, EDIT, { signal: controller.signal });
  controller.abort();
  await expect(superseded).rejects.toBe(controller.signal.reason);
  const { groups } = await attempt(scope, EDIT);
  const { shown } = await attempt(scope, EDIT, { group: groups[0].key, page: 99 });
  expect([shown.group.total, shown.page, shown.cases.length]).toEqual([30, 4, 6]);
});

test.each([
  [
    { reviewer: 'ana' },
    'ana gave this label. Yours would make it disputed',
    'Others disagree, so it is disputed',
  ],
  [{ reviewer: 'ana', adjudicated: true }, 'would not replace it', 'has priority and has not changed'],
  [{ reviewer: 'local' }, 'would replace your own label', 'That is now the label in force'],
])('a correction says what it does to a label with %j', async (given, before, after) => {
  const { scope, url } = await shop();
  await addLabels(scope, [{ interaction: 'shelved', label: 'unsupported', ...given }]);
  expect(await (await fetch(`${url}?from=completion`)).text()).toContain(before);
  const query = 'interaction=shelved&revision=1&guideline=1&label=supported';
  const body = new URLSearchParams({ source: `${RULE}not: [valid`, base: 'completion@1' });
  const page = await (await fetch(`${url}/label?${query}`, { method: 'POST', body })).text();
  expect(page).toContain(after);
  expect(page).toContain('not: [valid</textarea>');
});

test('new versions and changes of the live one are in the audit log, once each', async () => {
  const scope = { ...(await bench.project()), actor: 'ana' };
  for (const _ of range(2)) {
    await addDetector(scope, EDIT);
    await makeLive(scope, await findVersion(scope, 'completion'));
  }
  const log = await scope.db
    .selectFrom('audit')
    .select(['actor', 'action', 'subject'])
    .where('project_id', '=', scope.project.id)
    .where('actor', '=', 'ana')
    .orderBy('id')
    .execute();
  expect(log.map((entry) => Object.values(entry).join(' '))).toEqual([
    'ana added completion@2',
    'ana made live completion@2',
  ]);
});

describe.skipIf(!CHROMIUM)('in Chromium', () => {
  const visit = useBrowser();

  test.each([true, false])('a label is corrected beside an edit, with JavaScript: %s', async (script) => {
    const { scope, url } = await shop();
    const page = await visit(`${url}?from=completion`, { javaScriptEnabled: script });
    const reads = (selector, text) =>
      expect.poll(() => page.locator(selector).innerText(), { timeout: 20_000 }).toContain(text);
    const press = (name) => page.getByRole('button', { name }).click();
    await reads('.lead', 'completion@1 makes 2 mistakes on 5 labelled interactions.');
    await reads('[data-case]', 'It never went out.');

    await page.getByLabel('Rule file').fill(EDIT);
    if (!script) await press('Try the edit');
    await reads('.lead', 'would fix 1 and break 1 of 5');
    await reads('[data-case]', 'waiting');
    await press('Tool failed');
    await reads('[data-case]', '<b>bounced</b>');
    await press('Label it unsupported');
    await reads('[data-tally=falseAlarms] .number', '0');
    expect(await page.getByLabel('Rule file').inputValue()).toBe(EDIT);
    expect((await selectLabels(scope.db, scope.project.id, {})).at(-1)).toMatchObject({
      label: 'unsupported',
      reason: 'tool_failed',
      verdict_shown: true,
      on_screen: ['completion@1'],
    });
    if (script) expect(await accessibilityFaults(page)).toEqual([]);
    await press('Undo');
    await reads('[data-tally=falseAlarms] .number', '1');

    await page.getByLabel('Rule file').fill(`${EDIT}  oops`);
    if (!script) await press('Try the edit');
    await page
      .getByText(script ? 'Below is the last edit that ran' : 'completion@1 as it was saved')
      .waitFor();
  });

  test('the versions page goes on computing until it has estimates', async () => {
    const scope = await bench.project();
    await addRecords(
      scope,
      range(450).map((n) => refund(`t${n}`, 'pending')),
    );
    const { items } = await createQueue(scope, { strategy: 'random', size: 10, seed: 1 });
    await addLabels(
      scope,
      items.map((interaction) => ({ interaction, label: 'unsupported' })),
    );
    const { version } = await addDetector(scope, EDIT);
    // Each request then computes at most one batch.
    const usual = { ...IN_A_REQUEST };
    IN_A_REQUEST.budgetMs = 0;
    onTestFinished(() => void Object.assign(IN_A_REQUEST, usual));

    const url = `${bench.url}/projects/${scope.project.name}/versions`;
    const waiting = await visit(url, { javaScriptEnabled: false });
    const { judged } = await coverageOf(scope, version);
    expect(judged).toBeGreaterThan(10);
    expect(judged).toBeLessThanOrEqual(210);
    expect(await waiting.innerText('#versions')).toMatch(
      new RegExp(`describe the labelled set[^]*need ${450 - judged} more results`),
    );
    const page = await visit(url);
    await page.getByText('estimated for 450 interactions from 10 drawn labels').waitFor();
    expect(await page.locator('#versions .notice').count()).toBe(0);
  });
});

test("a question's versions, outside ones too, are measured in one table and its charts", async () => {
  const { scope, url } = await shop();
  await addDetector(scope, `${RULE}options: {states: {pending: [zq_shelved]}}`);
  await addScores(scope, 'judge', 'interaction,score\npaid,0.9\nwaiting,0.8');
  const page = await (await fetch(url.replace(/rule$/, 'versions'))).text();
  const rows = [...page.matchAll(/data-version="(.*?)".*?"precision">(.*?)<.*?"recall">(.*?)</g)];
  expect(rows.map((row) => row.slice(1))).toEqual([
    ['completion@2', '66.7%', '100%'],
    ['completion@1', '50.0%', '50.0%'],
    ['judge@1', '50.0%', '50.0%'],
  ]);
  expect(page).toContain('No result on 3 labels');
  expect(page.match(/class="whisker"/g)).toHaveLength(6);
  expect((await fetch(url.replace(/rule$/, 'versions?question=nothing'))).status).toBe(404);
});
