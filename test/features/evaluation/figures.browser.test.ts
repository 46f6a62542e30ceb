import { describe, expect, test } from 'vitest';
import { selectDraws } from '../../../server/features/evaluation/queries/frames.js';
import { accessibilityFaults, useBrowser } from '../../support/browser.js';
import { CHROMIUM } from '../../support/needs.js';
import { useServer } from '../../support/server.js';
import { judged, traffic } from '../../support/traffic.js';

describe.skipIf(!CHROMIUM)('in Chromium', () => {
  const bench = useServer();
  const visit = useBrowser();

  async function sampled(options) {
    const { scope, judge, draw, label } = await judged(await bench.project(), traffic(800, { failing: 0.1 }));
    await label(await draw({ size: 150 }));
    const page = await visit(`${bench.url}/projects/${scope.project.name}/evaluate?detector=judge`, options);
    return {
      page,
      lead: () => page.locator('.lead').innerText(),
      draws: () => selectDraws(scope.db, judge.questionId),
    };
  }

  test('a threshold is picked on the curve and adopted, and the disagreements are queued', async () => {
    const { page, lead, draws } = await sampled();
    expect(await lead()).toMatch(/^Across 800 interactions, judge@1 catches/);
    expect(await accessibilityFaults(page)).toEqual([]);

    const step = page.locator('circle.step[data-threshold^="0.4"]').nth(1);
    await step.hover({ force: true });
    const [, threshold] = /^Threshold ([\d.]+): precision/.exec(
      await page.locator('[data-reading]').getAttribute('data-reading'),
    );
    await step.click({ force: true });
    await expect.poll(lead, { timeout: 10_000 }).toContain(`At a threshold of ${Number(threshold)},`);
    const precision = await page.locator('[data-figure=precision] .number').innerText();
    const row = page.getByRole('row', { name: 'The one you are trying' });
    expect(await row.innerText()).toContain(precision);

    await row.getByRole('button', { name: 'Adopt' }).click();
    await page.waitForURL(/compare/);
    expect(await page.locator('[data-figure=precision] .series-b .number').innerText()).toBe(precision);
    expect(await lead()).toMatch(/not enough evidence.*on which they disagree/);
    await page.getByRole('button', { name: /^Label \d+ disagreement/ }).click();
    await page.waitForURL(/queues/);
    expect((await draws()).map(({ strategy }) => strategy)).toEqual(['stratified', 'disagreement']);
  });

  test('without a script, a precision is certified and the suggested queue is made', async () => {
    const { page, lead, draws } = await sampled({ javaScriptEnabled: false });
    await page.getByLabel('Precision to certify').fill('0.4');
    await page.getByRole('button', { name: 'Update' }).click();
    await page.getByText('a precision of 40% is certified at 95% confidence for all traffic').waitFor();
    await page.getByRole('link', { name: 'Labelled set' }).click();
    expect(await lead()).toContain('on 150 labelled interactions');
    await page.getByRole('button', { name: 'Make this queue' }).click();
    await page.waitForURL(/queues/);
    expect(await draws()).toHaveLength(2);
  });
});
