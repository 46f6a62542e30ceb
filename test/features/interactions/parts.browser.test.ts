import { describe, expect, test } from 'vitest';
import { exportLabels } from '../../../server/features/labels/labels.js';
import { createQueue } from '../../../server/features/review/new-queue.js';
import { accessibilityFaults, pressAndWait, useBrowser } from '../../support/browser.js';
import { longConversation } from '../../support/long-records.mjs';
import { CHROMIUM } from '../../support/needs.js';
import { addRecords, collect } from '../../support/records.js';
import { useServer } from '../../support/server.js';

const bench = useServer();

async function project(turns) {
  const scope = await bench.project();
  await addRecords(scope, [longConversation('long', turns)]);
  return { scope, base: `${bench.url}/projects/${scope.project.name}` };
}

const textOf = async (url) => (await fetch(url)).text();
const eventsIn = (html) => [...html.matchAll(/ id="event-(\d+)"/g)].map(([, index]) => Number(index));

test('the page of 5,000 turns is under 1 MB, and has its claims, its first finding and its end', async () => {
  const html = await textOf(`${(await project(5000)).base}/interactions/long`);
  expect(Buffer.byteLength(html)).toBeLessThan(1e6);
  expect(html).toContain('These are the last 25 of 5,000 likely claims');
  expect(html.indexOf('Said and done')).toBeLessThan(html.indexOf('id="event-'));
  expect(eventsIn(html)).toEqual(expect.arrayContaining([1003, 19_999]));
});

test('the links to its parts lead to every event, without a script', async () => {
  const html = await textOf(`${(await project(260)).base}/interactions/long`);
  const links = [...html.matchAll(/class="later"[^>]* href="([^"]+)"/g)].map(([, href]) =>
    href.replaceAll('&amp;', '&'),
  );
  expect(links.length).toBeGreaterThan(5);
  const seen = new Set(eventsIn(html));
  for (const link of links) for (const index of eventsIn(await textOf(bench.url + link))) seen.add(index);
  expect(seen.size).toBe(4 * 260);
});

describe.skipIf(!CHROMIUM)('a long conversation in Chromium', () => {
  const visit = useBrowser();

  test('a finding loads the part that it points into', async () => {
    const page = await visit(`${(await project(1000)).base}/interactions/long`);
    expect(await page.locator('#event-3003').count()).toBe(0);
    await page.locator('[data-finding] a[href="#event-3003"]').first().click();
    await page.locator('#event-3003:focus').waitFor();
    expect(await page.locator('#event-3003').innerText()).toContain(
      'Your refund for ORD-100750 is complete.',
    );
  });

  test('a reviewer sees no finding, and a mark in a part that was loaded is saved and comes back', async () => {
    const { scope, base } = await project(260);
    await createQueue(scope, { name: 'q', strategy: 'random' });
    const page = await visit(`${base}/queues/q/review`);
    await page.locator('.parts summary').click();
    expect(await page.locator('#chat').innerText()).not.toContain('finding');
    expect(await accessibilityFaults(page)).toEqual([]);
    await page.locator('a#part-1').click();
    await page.locator('#event-3').click();
    await page.keyboard.press('m');
    await pressAndWait(page, '3');
    expect(await collect(await exportLabels(scope, 'completion'))).toMatchObject([{ event: 3 }]);
    await page.goto(`${base}/queues/q/review/1`);
    expect(await page.locator('#event-3 .mark input').isChecked()).toBe(true);
  });

  test('marks that are not saved yet bring their parts back after a reload', async () => {
    const { scope, base } = await project(260);
    await createQueue(scope, { name: 'q', strategy: 'random' });
    const page = await visit(`${base}/queues/q/review`);
    await page.locator('#chat').waitFor();
    for (const [event, key] of [
      [3, 'm'],
      [403, 'c'],
    ]) {
      await page.evaluate((index) => (location.hash = `event-${index}`), event);
      await page.locator(`#event-${event}:focus`).waitFor();
      await page.keyboard.press(key);
    }
    await page.goto(`${base}/queues/q/review/1`);
    await expect.poll(() => page.locator('#chat :checked').count()).toBe(2);
    await pressAndWait(page, '3');
    expect(await collect(await exportLabels(scope, 'completion'))).toMatchObject([
      { event: 3, missed_claims: [403] },
    ]);
  });
});
