import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { accessibilityFaults, pressAndWait, useBrowser } from '../support/browser.js';
import { scratchFolder } from '../support/cleanup.js';
import { CHROMIUM } from '../support/needs.js';
import { addRecords, chat, jsonLines, refund } from '../support/records.js';
import { useServer } from '../support/server.js';

// "shelved" is this shop's word for a refund that has not gone out, which the detector has to be taught.
const RECORDS = [
  refund('paid'),
  refund('waiting', 'pending'),
  refund('shelved', 'zq_shelved'),
  chat('hours'),
];
const KEYS = { paid: ['1'], waiting: ['e', '2'], shelved: ['e', '2'], hours: ['4'] };

describe.skipIf(!CHROMIUM)('in Chromium', () => {
  const bench = useServer();
  const visit = useBrowser();

  test('an empty project becomes a downloaded report', async () => {
    const page = await visit(bench.url);
    const click = (name) =>
      page
        .getByRole('main')
        .getByRole('link', { name })
        .or(page.getByRole('button', { name }))
        .first()
        .click();
    const section = (name) =>
      page.getByRole('navigation', { name: 'Sections' }).getByRole('link', { name }).click();
    const text = (selector) => page.locator(selector).innerText();

    await click('Import your file');
    const buffer = Buffer.from(`${jsonLines(RECORDS)}not json\n`);
    await page
      .getByLabel('Files of interactions')
      .setInputFiles({ name: 'traces.jsonl', mimeType: 'text/plain', buffer });
    await click('Import interactions');
    expect(await text('[data-count=created] .number')).toBe('4');
    expect(await text('tbody')).toMatch(/^5\s+not valid JSON/);
    expect(page.url()).toMatch(/imports\/\d+$/);

    await click('Start reviewing');
    await click('Create and start');
    await page.locator('#chat:focus').waitFor();
    for (let left = 4; left > 0; left--) {
      const keys = KEYS[(await text('.about')).split(' · ')[1]];
      for (const key of keys.slice(0, -1)) await page.keyboard.press(key);
      await pressAndWait(page, keys.at(-1));
      expect(await text('#saved')).toContain('Saved');
    }
    await click('See how the detector does');
    expect(await text('.lead')).toBe(
      'Too few labels to tell yet: completion@1 caught 1 of 2 failures and raised 0 false alarms, on 4 labelled interactions.',
    );
    await click('Show curves');
    await page.getByLabel('Threshold').fill('0');
    // Both harmless ones are flagged now. The detector abstains on "shelved", and no threshold changes that.
    await expect.poll(() => text('.lead')).toContain('caught 1 of 2 failures and raised 2 false alarms');
    await click('Use its own verdicts');
    await page.waitForURL((url) => !url.searchParams.has('threshold'));
    await page.getByText('All figures', { exact: true }).click();
    await page.locator('[data-cell="insufficient_evidence/unsupported"] a').click();
    expect(await text('#listing tbody')).toContain('shelved');
    await page.getByLabel('Search').fill('no such words');
    await expect.poll(() => text('#listing')).toContain('Nothing matches');

    await section('Detectors');
    await click('Edit');
    const rule = `${await page.getByLabel('Rule file').inputValue()}options:\n  states:\n    pending: [zq_shelved]\n`;
    const line = rule.split('\n').indexOf('  states:') + 1;
    await page.getByLabel('Rule file').fill(rule.replace('states', 'staets'));
    await expect.poll(() => text('.problems')).toBe(`Line ${line}: options.staets: is not a known setting`);
    await click('Save as a new version');
    await page.getByText('Not saved').waitFor();
    expect(await page.getByLabel('Rule file').inputValue()).toContain('staets');
    await page.getByLabel('Rule file').fill(rule);
    await click('Save as a new version');
    await page.waitForURL(/compare/);
    expect(await text('.lead')).toContain('completion@2 catches 1 more failure: too few labels');
    expect(await text('.diff')).toContain('+     pending: [zq_shelved]');

    await click('Make a report');
    const [download] = await Promise.all([page.waitForEvent('download'), click('as HTML')]);
    const path = join(scratchFolder(), download.suggestedFilename());
    await download.saveAs(path);
    const report = await visit(pathToFileURL(path).href, { offline: true });
    expect(await report.locator('[data-figure=recall] .number').allInnerTexts()).toEqual([
      '1 of 2',
      '2 of 2',
    ]);
    expect(await report.locator('.figures').evaluate((figures) => getComputedStyle(figures).display)).toBe(
      'grid',
    );
    expect(await accessibilityFaults(report)).toEqual([]);
  });

  test("a built-in detector's flags are computed when they are first asked for", async () => {
    const scope = await bench.project();
    await addRecords(scope, RECORDS);
    const page = await visit(`${bench.url}/projects/${scope.project.name}/detectors`);
    await page.getByRole('row', { name: 'ignored-result' }).getByRole('link', { name: 'Flags' }).click();
    await page.getByText('1 interaction ·').waitFor();
    await page.locator('tbody a').click();
    expect(await page.locator('mark.bad').innerText()).toBe('Your refund is complete.');
    expect(await page.locator('[data-finding]').allInnerTexts()).toContainEqual(
      expect.stringContaining('ignored-result@1'),
    );
  });

  test('labels uploaded from an evaluation answer its question', async () => {
    const scope = await bench.project();
    await addRecords(scope, RECORDS);
    const evaluation = `${bench.url}/projects/${scope.project.name}/evaluate?detector=handoff`;
    const page = await visit(evaluation);
    await page.getByRole('link', { name: 'Import labels' }).click();
    const buffer = Buffer.from('interaction,label\npaid,supported');
    await page
      .getByLabel('File of labels')
      .setInputFiles({ name: 'labels.csv', mimeType: 'text/csv', buffer });
    await page.getByRole('button', { name: 'Import labels' }).click();
    await page.locator('[data-count=created]').waitFor();
    await page.goto(evaluation);
    expect(await page.locator('.lead').innerText()).toMatch(
      /^Too few labels to tell yet: handoff@1 .* on 1 labelled interaction/,
    );
  });

  test('a project is created, given the demo beside it, and switched back to', async () => {
    const page = await visit(`${bench.url}/projects`);
    await page.getByRole('textbox', { name: 'Name' }).fill('support');
    await page.getByRole('button', { name: 'Create project' }).click();
    await page.getByRole('button', { name: 'Load the demo' }).click({ timeout: 120_000 });
    await page.getByText('Waiting for review').waitFor();
    await page.locator('.menu summary').click();
    await page.getByRole('link', { name: 'support' }).click();
    expect(await page.getByRole('link', { name: 'Import your file' }).getAttribute('href')).toBe(
      '/projects/support/imports',
    );
  });
});
