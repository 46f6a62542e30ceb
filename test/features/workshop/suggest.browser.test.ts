// Suggested edits, from the labels in a database to a saved version.
import { describe, expect, test } from 'vitest';
import { addDetector, findVersion, listVersions } from '../../../server/features/detection/versions.js';
import { compare } from '../../../server/features/evaluation/evaluate.js';
import { loadDemo } from '../../../server/features/projects/demo.js';
import { isHeldOut } from '../../../server/features/workshop/halves.js';
import { suggestionsToJson } from '../../../server/features/workshop/suggestions/output.js';
import { suggestEdits } from '../../../server/features/workshop/suggestions/suggest.js';
import { tryEdit } from '../../../server/features/workshop/trial.js';
import { accessibilityFaults, useBrowser } from '../../support/browser.js';
import { addJudge, useModel } from '../../support/judges.js';
import { CHROMIUM } from '../../support/needs.js';
import { addLabels, addRecords, addScores, range, refund } from '../../support/records.js';
import { useServer } from '../../support/server.js';

const bench = useServer();
const RULE = 'name: completion\nkind: completion\n';
const idsOf = (prefix, n) => range(n).map((index) => `${prefix}-${index}`);
const TRAY = idsOf('tray', 16);

/** Refunds in the state `in_tray` are failures that `completion` misses. Five more of them have no label. */
async function shop(labelOfTray = () => 'unsupported') {
  const scope = await bench.project();
  const [paid, failed] = [idsOf('paid', 30), idsOf('failed', 10)];
  await addRecords(scope, [
    ...[...TRAY, ...idsOf('new', 5)].map((id) => refund(id, 'in_tray')),
    ...paid.map((id) => refund(id)),
    ...[...failed, 'unseen'].map((id) => refund(id, 'failed')),
  ]);
  const labels = [
    ...TRAY.map((interaction) => ({ interaction, label: labelOfTray(interaction) })),
    ...paid.map((interaction) => ({ interaction, label: 'supported' })),
    ...failed.map((interaction) => ({ interaction, label: 'unsupported' })),
  ];
  await addLabels(scope, labels);
  return { scope, labels, at: (path) => `${bench.url}/projects/${scope.project.name}/${path}` };
}

const suggest = async (scope, name = 'completion', limit = 100) =>
  suggestEdits(scope, await findVersion(scope, name), { limit });

test('a suggestion saves nothing, and its counts are what the saved version does', async () => {
  const { scope } = await shop();
  const versions = await listVersions(scope);
  const response = await fetch(
    `${bench.url}/api/v1/projects/${scope.project.name}/detectors/completion/suggest`,
    {
      method: 'POST',
    },
  );
  const [first, ...others] = await response.json();
  const heldOut = TRAY.filter(isHeldOut).length;
  expect(others).toEqual([]);
  expect(first).toMatchObject({
    summary: `Treat \`in_tray\` as pending: fixes ${16 - heldOut}, breaks 0`,
    tuning: { fixed: 16 - heldOut, broken: 0 },
    held_out: { fixed: heldOut, broken: 0 },
    newly_flagged: 5,
    unlabelled: { counted: 6, is_sample: false },
  });
  expect(await listVersions(scope)).toEqual(versions);

  const before = await findVersion(scope, 'completion');
  const { comparison } = await compare(scope, before, (await addDetector(scope, first.rule)).version);
  expect([comparison.fixed.length, comparison.broken.length]).toEqual([16, 0]);
  expect(await suggest(scope)).toMatchObject({ list: [], conclusion: expect.stringContaining('no mistake') });
});

test('the held-out half neither proposes an edit nor vetoes one', async () => {
  const inHalf = (held) => (id) => (isHeldOut(id) === held ? 'unsupported' : 'supported');
  const [first] = suggestionsToJson(await suggest((await shop(inHalf(false))).scope));
  expect(first).toMatchObject({
    summary: expect.stringContaining('`in_tray` as pending'),
    held_out: { fixed: 0, broken: TRAY.filter(isHeldOut).length },
    warnings: [expect.stringContaining('weak evidence')],
  });
  const titles = (await suggest((await shop(inHalf(true))).scope)).list.map(({ title }) => title);
  expect(titles).toEqual(['Treat `in_tray` as complete']);
});

test('says when the unlabelled counts are of a sample, and when labels are too few', async () => {
  expect((await suggest((await shop()).scope, 'completion', 3)).list[0].unlabelled).toEqual({
    n: 3,
    isSample: true,
    flagged: 2,
    cleared: 0,
  });
  expect(await suggest(await bench.project())).toMatchObject({
    list: [],
    conclusion: expect.stringMatching(/^Too few labels/),
  });
});

test('an outside detector gets a threshold, and a judge is never called', async () => {
  const [{ scope, labels }, model] = [await shop(), await useModel()];
  const scores = labels.map(({ interaction, label }) => ({
    interaction,
    score: label === 'unsupported' ? 0.9 : 0.7,
  }));
  await addScores(scope, 'outside', scores);
  expect(suggestionsToJson(await suggest(scope, 'outside'))).toMatchObject([{ rule: null, threshold: 0.8 }]);
  expect((await suggest(scope, (await addJudge(scope)).name)).list).toEqual([]);
  expect(model.calls).toEqual([]);
});

test('a draft tells what it flags and clears where there is no label', async () => {
  const source = `${RULE}options:\n  states:\n    pending: [in_tray]\n    complete: [failed]\n`;
  const { unlabelled } = await tryEdit((await shop()).scope, { source, reviewer: 'local' });
  expect(unlabelled).toMatchObject({ n: 6, flagsBefore: 1, cleared: ['unseen'] });
  expect(unlabelled.flagged.toSorted()).toEqual(idsOf('new', 5));
  expect(unlabelled.examples.map(({ isFlagged }) => isFlagged)).toEqual([true, true, true, false]);
});

test('the demo has a suggestion worth taking', async () => {
  const [first] = (await suggest(await loadDemo(bench.db))).list;
  expect(first).toMatchObject({
    title: 'Treat `TRAY` as pending',
    tuning: { broken: 0 },
    heldOut: { broken: 0 },
  });
  expect(Math.min(first.heldOut.fixed, first.unlabelled.flagged)).toBeGreaterThan(0);
});

describe.skipIf(!CHROMIUM)('in a browser', () => {
  const open = useBrowser();

  test('one click applies a suggestion, and its new flags can be labelled', async () => {
    const { scope, at } = await shop();
    const page = await open(at('rule?from=completion@1'));
    expect(await page.locator('.step mark').first().innerText()).toBe('state: in_tray');
    await page.getByRole('button', { name: 'Apply' }).waitFor();
    expect(await accessibilityFaults(page)).toEqual([]);
    await page.getByRole('button', { name: 'Apply' }).click();
    await page.getByRole('button', { name: 'Label these 5' }).click();
    await page.getByText('holds 5 interactions').waitFor();
    expect(await page.locator('[data-unlabelled]').innerText()).toContain('Their flags go from 1 to 6.');
    expect(await page.locator('[name=source]').inputValue()).toContain('pending: [in_tray]');
    expect((await findVersion(scope, 'completion')).number).toBe(1);

    await page.getByRole('button', { name: /^Save/ }).click();
    await page.getByText('completion@2 catches 16 more failures').waitFor();
    await page.getByRole('link', { name: 'Make it live' }).click();
    await page.waitForURL(/completion%402\/live$/);
  });
});
