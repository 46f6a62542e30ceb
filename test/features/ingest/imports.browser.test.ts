import { describe, expect, test } from 'vitest';
import { listImports, recordRequest } from '../../../server/features/ingest/imports.js';
import { accessibilityFaults, useBrowser } from '../../support/browser.js';
import { CHROMIUM } from '../../support/needs.js';
import { useServer } from '../../support/server.js';

describe.skipIf(!CHROMIUM)('the Import page', () => {
  const bench = useServer();
  const visit = useBrowser();

  async function previewed(options) {
    const scope = await bench.project();
    const page = await visit(`${bench.url}/projects/${scope.project.name}/imports`, options);
    await page.getByLabel('Files of interactions').setInputFiles('fixtures/logs/wire-anthropic.throws.jsonl');
    await page.getByRole('button', { name: 'Preview' }).click();
    expect(await page.locator('.preview').innerText()).toMatch(
      /Read 1 interaction\s+Anthropic calls[^]*payment gateway timeout/,
    );
    expect(await listImports(scope)).toEqual([]);
    return page;
  }

  test('previews a file, and imports it without its being chosen again', async () => {
    const page = await previewed();
    expect(await accessibilityFaults(page)).toEqual([]);
    await page.getByRole('button', { name: 'Import interactions' }).click();
    expect(await page.locator('[data-count=created] .number').innerText()).toBe('1');
  });

  test('previews without JavaScript', async () => {
    const page = await previewed({ javaScriptEnabled: false });
    expect(await page.getByLabel('Files of interactions').count()).toBe(1);
  });

  test('shows why a span was rejected', async () => {
    const scope = await bench.project();
    const rejected = [{ file: '', line: 0, message: 'span <b>1</b>: its trace id is all zeroes' }];
    await recordRequest(scope, 'spans', 'OTLP traces', { created: 2, updated: 0, unchanged: 0, rejected });
    const page = await visit(`${bench.url}/projects/${scope.project.name}/imports`);
    await page.getByRole('link', { name: 'OTLP traces' }).click();
    expect(await page.getByRole('group', { name: 'What was rejected' }).getByRole('cell').innerText()).toBe(
      rejected[0].message,
    );
  });
});
