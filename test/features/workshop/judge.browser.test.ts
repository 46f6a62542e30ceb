import { describe, expect, onTestFinished, test } from 'vitest';
import { findVersion, startRemoteCalls } from '../../../server/features/detection/index.js';
import { eraseInteractions } from '../../../server/features/privacy/erasure.js';
import { isHeldOut } from '../../../server/features/workshop/halves.js';
import { improve } from '../../../server/features/workshop/improve.js';
import { runVersion } from '../../../server/features/workshop/run-version.js';
import { accessibilityFaults, useBrowser } from '../../support/browser.js';
import { addJudge, addLabelled, judgeFile, useModel } from '../../support/judges.js';
import { countOf, eventually } from '../../support/live.js';
import { CHROMIUM } from '../../support/needs.js';
import { range } from '../../support/records.js';
import { useServer } from '../../support/server.js';

const bench = useServer();
const PROMPT = { prompt: 'Flag <b>failed</b> refunds.', price: { input: 1, output: 2 }, concurrency: 2 };
const isProposal = ({ system }) => system.startsWith('You improve');
const proposing = (call) =>
  isProposal(call)
    ? {
        content: {
          summary: 'Covers shelved refunds.',
          prompt: 'Flag failed refunds. Also flag shelved ones.',
        },
      }
    : undefined;

async function shop(reply = proposing) {
  const [scope, model] = [await bench.project(), await useModel(reply)];
  await addLabelled(scope, { failed: 3, shelved: 8, completed: 7 });
  const version = await addJudge(scope, PROMPT);
  return { scope, model, version, at: (path) => `${bench.url}/projects/${scope.project.name}/${path}` };
}

test('Improve learns from the tuning half alone, and is measured on the other', async () => {
  const { scope, model } = await shop();
  let step;
  do step = await improve(scope, judgeFile(PROMPT), 40, {});
  while (step.step !== 'done');
  const shelved = Array.from({ length: 8 }, (_, n) => `shelved-${n}`);
  const [{ user }, ...others] = model.calls.filter(isProposal);
  expect(others).toEqual([]);
  expect(shelved.filter((id) => user.includes(`Reviewed ${id}.`))).toEqual(
    shelved.filter((id) => !isHeldOut(id)),
  );
  expect(step).toMatchObject({
    fixed: shelved.filter(isHeldOut).length,
    broken: 0,
    after: { missed: 0 },
    consulted: 1,
  });
  const paid = model.calls.length;
  expect(await improve(scope, judgeFile(PROMPT), 40, {})).toEqual(step);
  expect(model.calls).toHaveLength(paid);
});

test('Improve goes on without a conversation that always fails, and its proposal goes with a mistake that it read', async () => {
  const { scope } = await shop((call) =>
    call.user.includes('completed-0.') ? { status: 400 } : proposing(call),
  );
  await addLabelled(scope, { refused: 20 });
  for (let round = 0; (await improve(scope, judgeFile(PROMPT), 40, {})).step !== 'done'; round++)
    expect(round).toBeLessThan(40);
  await eraseInteractions(scope, ['completed-1']);
  const proposals = () =>
    countOf(scope.db, `replies where project_id = ${scope.project.id} and reply like '%Covers shelved%'`);
  expect(await proposals()).toBe(1);
  await eraseInteractions(
    scope,
    range(20).map((n) => `refused-${n}`),
  );
  expect(await proposals()).toBe(0);
});

test('Improve says so if the model gives no prompt, and can be asked again', async () => {
  const { scope, model } = await shop(() => undefined);
  const untilDone = async () => {
    while ((await improve(scope, judgeFile(PROMPT), 40, {})).step !== 'done');
  };
  await expect(untilDone()).rejects.toThrow('did not answer with a revised prompt');
  model.reply = proposing;
  await expect(untilDone()).resolves.toBeUndefined();
});

describe.skipIf(!CHROMIUM)('in a browser', () => {
  const open = useBrowser();

  test('typing is free, and Try shows each change with both explanations and the note', async () => {
    const { scope, model, version, at } = await shop();
    await runVersion(scope, version, {});
    const page = await open(at('rule?from=judge'));
    await page.fill('#source', judgeFile({ ...PROMPT, prompt: 'Also flag shelved refunds.' }));
    await page.getByText(/^18 calls, costing roughly/).waitFor();
    expect(model.calls).toHaveLength(18);
    await page.click('#try-calls');
    await page.locator('#trial').getByText('would fix 8 and break 0 of 18').waitFor();
    expect(model.calls).toHaveLength(36);
    const text = await page.locator('[data-case=shelved-0]').innerText();
    for (const part of ['The result backs the claim.', 'The result says shelved', 'Reviewed shelved-0.'])
      expect(text).toContain(part);
    expect(await accessibilityFaults(page)).toEqual([]);
  });

  test.each([
    ['Cancel', (page) => page.click('#cancel-calls')],
    ['typing', (page) => page.fill('#source', judgeFile({ ...PROMPT, prompt: 'Something else.' }))],
  ])('%s ends a Try', async (_, act) => {
    let release;
    const held = new Promise((resolve) => (release = resolve));
    const { model, at } = await shop((__, n) => (n > 4 ? held : undefined));
    const page = await open(at('rule?from=judge'));
    await page.click('#try-calls');
    await page.getByText('14 calls to go').waitFor();
    await eventually(() => expect(model.calls).toHaveLength(6));
    await act(page);
    await page.locator('#try-calls').waitFor();
    release();
    await page.selectOption('#sample', '20');
    await page.waitForLoadState('networkidle');
    expect(model.calls).toHaveLength(6);
  });

  test('a proposal is shown as a diff, is taken, saved, and run after its cost was shown', async () => {
    const { scope, model, at } = await shop();
    const page = await open(at('rule?from=judge'));
    await page.click('#improve');
    await page
      .locator('#trial')
      .getByText(/held-out labels, it fixes \d and breaks 0/)
      .waitFor();
    expect(await page.locator('.diff ins').allInnerTexts()).toContainEqual(
      expect.stringContaining('Also flag shelved'),
    );
    expect(await page.locator('#trial').innerText()).toContain('weak evidence');
    expect(await page.locator('#trial-said').innerText()).not.toContain('held-out');
    expect(await accessibilityFaults(page)).toEqual([]);
    await page.click('#use-proposal');
    await eventually(async () => expect(await page.inputValue('#source')).toContain('Also flag shelved'));
    await page.click('#save');
    await page.waitForURL(/calls$/);
    expect((await findVersion(scope, 'judge')).number).toBe(2);
    expect(await accessibilityFaults(page)).toEqual([]);

    const [paid, promised] = [model.calls.length, Number(await page.locator('dd').nth(1).innerText())];
    const worker = startRemoteCalls(scope.db, new AbortController().signal);
    onTestFinished(() => worker.stop());
    await page.getByRole('button', { name: 'Run on 18' }).first().click();
    await page.getByText('Nothing is left to run on.').first().waitFor();
    expect(model.calls.length - paid).toBe(promised);
    expect(promised).toBeLessThan(18);
  });
});
