import { describe, expect, test } from 'vitest';
import { setPassword } from '../../server/features/accounts/links.js';
import { createQueue } from '../../server/features/review/new-queue.js';
import { useBrowser } from '../support/browser.js';
import { CHROMIUM } from '../support/needs.js';
import { member } from '../support/people.js';
import { addRecords, refund } from '../support/records.js';
import { useServer } from '../support/server.js';
import { PASSWORD } from '../support/visitor.js';

describe.skipIf(!CHROMIUM)('in Chromium', () => {
  const bench = useServer();
  const visit = useBrowser();
  async function open(scope, path, options = {}) {
    const { browser } = await member(scope, 'owner');
    return visit(`${bench.url}${path.replace('~', `/projects/${scope.project.name}`)}`, {
      ...browser,
      ...options,
    });
  }

  test.each([true, false])('a double click changes the password (script: %s)', async (javaScriptEnabled) => {
    const scope = await bench.project();
    await member(scope, 'owner');
    await setPassword(scope, 'owner', PASSWORD);
    const page = await open(scope, '/account', { javaScriptEnabled });
    await page.fill('[name=current_password]', PASSWORD);
    for (const box of ['password', 'repeated']) await page.fill(`[name=${box}]`, `new ${PASSWORD}`);
    await page.getByRole('button', { name: 'Change password' }).dblclick({ delay: 30 });
    await expect.poll(() => page.url(), { timeout: 20_000 }).toContain('saved=1');
    await page.waitForLoadState();
    await page.reload();
    expect(page.url()).toBe(`${bench.url}/account?saved=1`);
  });

  test('the second click of a double click does not label the next item', async () => {
    const scope = await bench.project();
    await addRecords(scope, [refund('a'), refund('b'), refund('c')]);
    await createQueue(scope, { name: 'q', strategy: 'random', seed: 1 });
    const page = await open(scope, '~/queues/q/review/1');
    const button = page.locator('button[data-key="1"]');
    await button.click();
    await page.locator('#saved').waitFor();
    await button.hover();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await page.locator('button[data-key="3"]').click();
    await page.locator('#saved', { hasText: /insufficient/i }).waitFor();
    const labels = await bench.db.selectFrom('labels').select('label').orderBy('id').execute();
    expect(labels.map(({ label }) => label)).toEqual(['supported', 'insufficient_evidence']);
  });

  test('a reload after an invitation sends nothing, so the link still works', async () => {
    const page = await open(await bench.project(), '~/settings');
    await page.fill('form[action$=invitations] [name=name]', 'guest');
    await page.press('form[action$=invitations] [name=name]', 'Enter');
    const link = await page.textContent('#secret');
    await page.waitForLoadState();
    expect((await page.reload()).request().method()).toBe('GET');
    expect((await fetch(link)).status).toBe(200);
  });

  test('a rule that is saved offline stays in the editor, and can be saved later', async () => {
    const page = await open(await bench.project(), '~/rule?from=completion');
    const rule = 'name: completion\nkind: completion\nthreshold: 0.7\n';
    await page.fill('#source', rule);
    await page.context().setOffline(true);
    await page.click('#save');
    await page.getByText('Not saved. The server cannot be reached.').waitFor();
    expect(await page.inputValue('#source')).toBe(rule);
    await page.context().setOffline(false);
    await page.click('#save');
    await page.waitForURL((url) => !url.pathname.endsWith('/rule'));
    expect(await page.textContent('main')).toContain('completion@2');
  });
});
