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
    const share = Math.round(parseFloat(await row.getByRole('cell').nth(1).innerText()));
    expect(await page.locator('[data-figure=precision] .detail').innerText()).toContain(`${share}%, likely`);

    await row.getByRole('button', { name: 'Adopt' }).click();
    await page.waitForURL(/compare/);
    expect(await page.locator('[data-figure=precision] .series-b .number').innerText()).toBe(precision);
    expect(await lead()).toContain('not enough evidence');
    expect(await page.locator('.next-step').innerText()).toContain('on which they disagree');
    await page.getByRole('button', { name: /^Label \d+ disagreement/ }).click();
    await page.waitForURL(/queues/);
    expect((await draws()).map(({ strategy }) => strategy)).toEqual(['stratified', 'disagreement']);
  });

  test('the slider stays where it is while the mistakes above it change', async () => {
    const { page, lead } = await sampled();
    const slider = page.getByLabel('Threshold', { exact: true });
    await slider.evaluate((input) => input.scrollIntoView({ block: 'center' }));
    const measured = async () => [
      (await slider.boundingBox()).y,
      (await page.locator('#summary').boundingBox()).height,
    ];
    const [top, height] = await measured();
    // Browsers that anchor the scroll position themselves would hide a fault.
    await page.evaluate(() => (document.documentElement.style.overflowAnchor = 'none'));
    await page
      .locator('.others summary')
      .first()
      .evaluate((summary) => summary.click());
    expect((await measured())[1]).toBeGreaterThan(height + 50);
    await page.evaluate((by) => scrollBy(0, by), (await measured())[0] - top);
    await page.getByLabel('Exact value').fill('0.45');
    await expect.poll(lead).toContain('At a threshold of 0.45');
    await expect.poll(async () => Math.abs((await measured())[0] - top)).toBeLessThan(2);
  });

  test('a printed report has its conclusion and first mistakes on one page, and its folds open', async () => {
    const { page } = await sampled();
    await page.getByRole('button', { name: 'Make a report' }).click();
    await page.waitForURL(/reports/);
    const method = page.getByText('assumes correct labels');
    expect(await method.isVisible()).toBe(false);
    // A4, less the margins.
    await page.setViewportSize({ width: 680, height: 1000 });
    await page.emulateMedia({ media: 'print' });
    expect(await page.locator('main').innerText()).toContain('assumes correct labels');
    const first = page.locator('.first-page');
    expect(await first.innerText()).toMatch(/^Across 800[^]*Next step[^]*Missed failures/);
    expect(
      await first.evaluate((one) => [
        getComputedStyle(one).breakAfter,
        one.getBoundingClientRect().bottom < 1000,
      ]),
    ).toEqual(['page', true]);
  });

  test('without a script, a precision is certified and the suggested queue is made', async () => {
    const { page, lead, draws } = await sampled({ javaScriptEnabled: false });
    await page.getByLabel('Precision to certify').fill('0.4');
    await page.getByRole('button', { name: 'Update' }).click();
    await page.getByText('a precision of 40% is certified at 95% confidence for all traffic').waitFor();
    await page.getByText('What the figures rest on').click();
    await page.getByRole('link', { name: 'Show the labelled set' }).click();
    expect(await lead()).toContain('on 150 labelled interactions');
    await page.getByRole('button', { name: /^Label \d+ interactions/ }).click();
    await page.waitForURL(/queues/);
    expect(await draws()).toHaveLength(2);
  });
});
