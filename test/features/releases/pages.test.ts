import { describe, expect, test } from 'vitest';
import { eraseInteractions } from '../../../server/features/privacy/erasure.js';
import { compareReleases } from '../../../server/features/releases/compare.js';
import { freezeReleases } from '../../../server/features/reports/release-reports.js';
import { accessibilityFaults, useBrowser } from '../../support/browser.js';
import { CHROMIUM } from '../../support/needs.js';
import { useServer } from '../../support/server.js';
import { withReleases } from './two-releases.js';

const bench = useServer();
const RELEASES = { 'first/one': { fine: 57, caught: 3 }, 'second, new': { fine: 30, caught: 30 } };
const [a, b] = Object.keys(RELEASES);
const get = (scope, path) => fetch(`${bench.url}/projects/${scope.project.name}/${path}`);

test('the API gives what the command does', async () => {
  const { scope, compare } = await withReleases(await bench.project(), RELEASES);
  const ask = (query) =>
    fetch(
      `${bench.url}/api/v1/projects/${scope.project.name}/releases/compare?${new URLSearchParams(query)}`,
    );
  expect(await (await ask({ a, b })).json()).toEqual(await compare());
  expect((await ask({ a, b: 'unknown' })).status).toBe(400);
});

test('the page says what it lacks', async () => {
  const scope = await bench.project();
  expect(await (await get(scope, 'releases')).text()).toContain('No interaction names a release yet');
  await withReleases(scope, RELEASES);
  const reply = await get(scope, 'releases?pair_by=task');
  expect([reply.status, await reply.text()]).toEqual([422, expect.stringContaining('has the attribute')]);
});

test('erasure takes the words out of a report, and leaves its figures', async () => {
  const { scope, truth, label } = await withReleases(await bench.project(), RELEASES, (_, __, place) => ({
    intent: 'private-intent',
    attributes: { task: `private-task-${place}` },
  }));
  await label();
  await freezeReleases(scope, await compareReleases(scope, { a, b, pair_by: 'task' }));
  const read = async (format) => (await get(scope, `reports/1/${format}`)).text();
  const json = await read('json');
  expect(await read('html')).toMatch(/Your refund.*private-task.*private-intent/s);
  await eraseInteractions(scope, [...truth.keys()]);
  expect(await read('html')).not.toMatch(/private-|Your refund/);
  expect(await read('md')).toMatch(/50% of its interactions fail.*has been erased/s);
  expect(await read('json')).toBe(json);
});

describe.skipIf(!CHROMIUM)('in Chromium', () => {
  const visit = useBrowser();

  test('one button draws the queue, which hides the releases, and its labels give the verdict', async () => {
    const { scope, label } = await withReleases(await bench.project(), RELEASES);
    const address = `${bench.url}/projects/${scope.project.name}/releases`;
    const page = await visit(address);
    expect(await page.locator('.lead').innerText()).toMatch(
      /^second, new is flagged more often than first\/one/,
    );
    expect(await accessibilityFaults(page)).toEqual([]);
    await page.getByRole('button', { name: 'Make this queue' }).click();
    await page.waitForURL(/review/);
    expect(await page.content()).not.toMatch(/first\/one|second, new/);

    await label();
    await page.goto(address);
    await page.getByRole('button', { name: 'Make a report' }).click();
    await page.waitForURL(/reports\/1/);
    expect(await page.locator('.lead').innerText()).toBe(
      'second, new is worse than first/one: 50% of its interactions fail, against 5.0%.',
    );
    expect(await accessibilityFaults(page)).toEqual([]);
  });
});
