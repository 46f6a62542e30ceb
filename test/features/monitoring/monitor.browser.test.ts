import { sql } from 'kysely';
import { describe, expect, test } from 'vitest';
import { createQueue } from '../../../server/features/review/new-queue.js';
import { accessibilityFaults, useBrowser } from '../../support/browser.js';
import { lostResult, on } from '../../support/monitoring.js';
import { CHROMIUM } from '../../support/needs.js';
import { addLabels, addRecords, range, refund } from '../../support/records.js';
import { useServer } from '../../support/server.js';

describe.skipIf(!CHROMIUM)('the monitor in Chromium', () => {
  const [bench, visit] = [useServer(), useBrowser()];

  async function open(path, options?) {
    const scope = await bench.project();
    await addRecords(scope, [
      ...range(10).map((n) => refund(`fine-${n}`, 'completed', on('01', { release: 'r1' }))),
      ...range(3).map((n) => refund(`failed-${n}`, 'failed', on('02', { release: 'r2' }))),
      lostResult('lost', on('02', { release: 'r2' })),
    ]);
    return visit(`${bench.url}/projects/${scope.project.name}/${path}`, options);
  }
  const press = (within, name) => within.getByRole('button', { name, exact: true }).click();
  const follow = (page, name) => page.getByRole('link', { name }).first().click();

  test('a point of the chart opens its interactions, which can be narrowed further', async () => {
    const page = await open('monitor');
    await follow(
      page,
      '2 Mar: 4 claims, unsupported rate 75.0%, evidence coverage 75.0%. Opens the unsupported',
    );
    await page.getByText('3 interactions with an unsupported claim').waitFor();
    await page.getByLabel('Search').fill('failed-1');
    await page.getByText('1 interaction with an unsupported claim').waitFor();
    await follow(page, 'Monitor');
    await follow(page, 'Instrumentation');
    await follow(page, 'A call has no result');
    await page.getByText('1 interaction waits · issue_refund · r2').waitFor();
    expect(await accessibilityFaults(page)).toEqual([]);
  });

  test.each([true, false])(
    'findings are worked to the end, with JavaScript %s',
    async (javaScriptEnabled) => {
      const page = await open('inbox', { javaScriptEnabled });
      await page.getByText('Link findings to your help desk').click();
      await page.getByLabel('Address').fill('ftp://help.example.com/{id}');
      await press(page, 'Save');
      await page.getByText('must start with https://').waitFor();
      await page.getByLabel('Address').fill('https://help.example.com/{id}');
      await press(page, 'Save');
      await page.getByText('Findings link to your help desk').waitFor();

      await follow(page, 'Tool failed');
      const finding = (n) => page.locator('[data-finding]', { hasText: `failed-${n}` });
      expect(await finding(0).getByText('help desk').getAttribute('href')).toBe(
        'https://help.example.com/failed-0',
      );
      await finding(1).getByPlaceholder('What was done').fill('Half typed');
      await press(finding(0), 'Dismiss');
      await page.getByText('2 open findings').waitFor();
      if (javaScriptEnabled) {
        expect(await finding(1).getByPlaceholder('What was done').inputValue()).toBe('Half typed');
        expect(await accessibilityFaults(page)).toEqual([]);
      }
      await press(finding(1), 'Confirm');
      await finding(1).getByText('Confirmed').waitFor();
      await finding(2).getByRole('combobox').selectOption('local');
      await press(finding(2), 'Assign');
      await finding(2).getByText('Assigned to local').waitFor();
      await page.getByLabel('How the whole group was resolved').fill('Rolled r2 back');
      await press(page.locator('.together'), 'Resolve');
      await follow(page, 'Back to the inbox');
      await page.getByRole('heading', { name: 'No open findings', exact: true }).waitFor();
    },
  );

  test('in a large project, the corrected rate follows the rest of the page', async () => {
    const scope = await bench.project();
    await addRecords(
      scope,
      range(4).map((n) => refund(`t${n}`, 'completed', on('01'))),
    );
    const { items } = await createQueue(scope, { strategy: 'random' });
    await addLabels(
      scope,
      items.map((id, n) => ({ interaction: id, label: n ? 'supported' : 'unsupported' })),
    );
    await sql`update totals set interactions = 20000 where project_id = ${scope.project.id}`.execute(
      bench.db,
    );
    const url = `${bench.url}/projects/${scope.project.name}/monitor`;
    expect(await (await fetch(url)).text()).toContain('after the rest of the page');
    const page = await visit(url);
    await page.getByRole('link', { name: /^Corrected rate 25.0%/ }).waitFor();
    expect(await page.locator('.rates .corrected').count()).toBe(1);
  });

  test('a standing queue draws its first sample at once', async () => {
    const page = await open('standing');
    await page.getByLabel('Minutes for each sample').fill('6');
    await press(page, 'Start, and draw the first sample');
    await page.getByText('0 of 12 labelled').waitFor();
    await press(page, 'Stop');
    await page.getByText('No standing queue yet').waitFor();
  });
});
