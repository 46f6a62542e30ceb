import { describe, expect, test } from 'vitest';
import { EXERCISES } from '../../../server/features/review/exercises.js';
import { accessibilityFaults, pressAndWait, useBrowser } from '../../support/browser.js';
import { CHROMIUM } from '../../support/needs.js';
import { member } from '../../support/people.js';
import { useServer } from '../../support/server.js';
import { teamAt } from '../../support/team.js';

/** Tabs to the control of this name, and presses it. */
async function tabTo(page, words) {
  for (let presses = 0; presses < 60; presses++) {
    await page.keyboard.press('Tab');
    if ((await page.evaluate(() => document.activeElement.ariaLabel)) !== words) continue;
    await Promise.all([page.waitForEvent('load'), page.keyboard.press('Enter')]);
    return;
  }
  throw new Error(`The Tab key never reaches "${words}".`);
}

describe.skipIf(!CHROMIUM)('a team in Chromium', () => {
  const bench = useServer();
  const visit = useBrowser();

  test('two reviewers disagree and a third adjudicates it, by keyboard alone', async () => {
    const { join, labels } = await teamAt(bench, 1, { reviewers: 2 });
    for (const { name, keys, answer } of [
      { name: 'a', keys: [], answer: '1' },
      { name: 'b', keys: ['e'], answer: '2' },
    ]) {
      const { base, browser } = await join(name);
      const page = await visit(base, browser);
      await tabTo(page, 'Review q');
      for (const key of [...keys, 'n']) await page.keyboard.press(key);
      await page.keyboard.type(`Said by ${name}`);
      await page.keyboard.press('Escape');
      await pressAndWait(page, answer);
    }

    const { base, browser } = await join('lead', 'admin');
    const page = await visit(base, browser);
    await tabTo(page, 'Adjudicate disputes about completion');
    expect(await page.locator('.opinions li').allInnerTexts()).toEqual([
      expect.stringMatching(/^a\s+Supported\s+Said by a$/),
      expect.stringMatching(/^b\s+Unsupported Still pending\s+Said by b$/),
    ]);
    expect(await accessibilityFaults(page)).toEqual([]);
    await page.keyboard.press('e');
    await pressAndWait(page, '2');
    expect(await page.locator('.empty h2').innerText()).toBe('No dispute is left');
    expect(await labels()).toMatchObject([
      { reviewer: 'a', label: 'supported' },
      { reviewer: 'b', label: 'unsupported' },
      { reviewer: 'lead', label: 'unsupported', reason: 'premature', adjudicated: true },
    ]);
  });

  test('a new reviewer starts on ten explained items, which give no label', async () => {
    const { scope, labels } = await teamAt(bench, 1);
    const { browser } = await member(scope, 'newcomer');
    const page = await visit(`${bench.url}/projects/${scope.project.name}/queues/q/review`, browser);
    const keys = { supported: '1', unsupported: '2', insufficient_evidence: '3', no_claim: '4' };
    for (const [index, { answer, explanation }] of EXERCISES.entries()) {
      expect(await page.content()).not.toContain(explanation);
      await pressAndWait(page, index ? keys[answer] : '3');
      expect(await page.locator('.solution').innerText()).toContain(explanation);
      await Promise.all([page.waitForEvent('load'), page.keyboard.press('s')]);
    }
    expect([await page.locator('.empty h2').innerText(), await labels()]).toEqual([
      'You got 9 of 10 right',
      [],
    ]);
    await page.getByRole('link', { name: 'See what is waiting' }).click();
    await page.getByRole('button', { name: 'Review q' }).click();
    expect(await page.locator('.about').innerText()).toBe('Item 1 · t0');
  });

  test('keys ask an engineer, exclude, note another problem, and go back to correct', async () => {
    const { join, labels } = await teamAt(bench, 4);
    const { base, browser } = await join('a');
    const page = await visit(`${base}/queues/q/review/1`, browser);
    const saved = () => page.locator('#saved').innerText();
    await pressAndWait(page, 'a');
    expect(await saved()).toBe('Passed to an engineer: item 1');
    await page.keyboard.press('d');
    await expect.poll(() => page.locator('#alert').innerText()).toMatch('Say in the note why');
    await page.getByLabel('Note').fill('A test');
    await page.keyboard.press('Escape');
    await pressAndWait(page, 'd');
    expect(await saved()).toBe('Excluded: item 2');
    await page.keyboard.press('o');
    await pressAndWait(page, '1');
    await Promise.all([page.waitForEvent('load'), page.keyboard.press('b')]);
    await pressAndWait(page, '2');
    expect(await page.locator('#review').getAttribute('data-item')).toBe('4');
    expect(await labels()).toMatchObject([
      { interaction: 't2', label: 'supported', other_problem: true },
      { interaction: 't2', label: 'unsupported', other_problem: true },
    ]);
  });

  test('an open page renews its lease', async () => {
    const { base, browser, start } = await (await teamAt(bench, 1)).join('a');
    await start();
    const page = await visit(base, browser);
    await page.clock.install();
    await page.goto(`${base}/queues/q/review`);
    const [renewal] = await Promise.all([
      page.waitForResponse('**/review/1/hold'),
      page.clock.runFor(61_000),
    ]);
    expect(renewal.status()).toBe(204);
  });

  test('ticked rows of the list become a queue', async () => {
    const { base, browser } = await (await teamAt(bench, 3)).join('lead', 'admin');
    const page = await visit(`${base}/interactions`, browser);
    for (const id of ['t0', 't2']) await page.getByLabel(`Tick ${id}`).check();
    await page.getByRole('button', { name: 'Queue the ticked ones' }).click();
    await page.getByLabel('Reviewers per item').fill('2');
    await page.getByRole('button', { name: 'Create' }).click();
    expect(await page.locator('.progress').innerText()).toBe('0 of 4 labels');
  });
});
