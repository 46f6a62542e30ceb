import { describe, expect, test } from 'vitest';
import { accessibilityFaults, useBrowser } from '../../support/browser.js';
import { CHROMIUM } from '../../support/needs.js';
import { freshScope, PASSWORD, serverOn } from '../../support/visitor.js';

async function choosePassword(page) {
  await page.fill('[name=password]', PASSWORD);
  await page.fill('[name=repeated]', PASSWORD);
  await page.keyboard.press('Enter');
}

describe.skipIf(!CHROMIUM)('in a browser', () => {
  const open = useBrowser();

  test('one person makes an account, invites a reviewer, makes a token and deactivates the reviewer', async () => {
    const url = await serverOn((await freshScope()).db);
    const faults = [];
    const check = async (page, heading) => {
      await page.getByRole('heading', { name: heading, exact: true }).waitFor();
      faults.push(...(await accessibilityFaults(page)));
    };

    const ada = await open(`${url}/projects/default/settings`, {
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    await check(ada, 'Make your account');
    await ada.fill('[name=name]', 'Ada');
    await choosePassword(ada);
    await check(ada, 'Invite someone');
    await ada.fill('[name=name]', 'bo@example.com');
    await ada.keyboard.press('Enter');
    await check(ada, 'Invitation for bo@example.com');
    await ada.getByRole('button', { name: 'Copy' }).click();
    await ada.getByRole('button', { name: 'Copied' }).waitFor();

    const bo = await open(await ada.evaluate('navigator.clipboard.readText()'));
    await check(bo, 'Join default');
    await choosePassword(bo);
    await bo.waitForURL(`${url}/projects/default`);
    expect(await bo.locator('.top nav a').allTextContents()).toEqual(['Review']);
    await bo.click('.own-menu summary');
    await bo.getByRole('button', { name: 'Sign out' }).click();
    await check(bo, 'Sign in');
    await bo.goto(`${url}/account`);
    await bo.fill('[name=name]', 'BO@example.com');
    await bo.fill('[name=password]', PASSWORD);
    await bo.keyboard.press('Enter');
    await check(bo, 'Change your password');

    await ada.getByRole('link', { name: 'API tokens' }).click();
    await ada.fill('[name=name]', 'agent');
    await ada.keyboard.press('Enter');
    await check(ada, 'The token agent');
    const headers = { authorization: `Bearer ${await ada.textContent('#secret')}` };
    const ingest = () =>
      fetch(`${url}/api/v1/projects/default/interactions`, { method: 'POST', headers, body: '[]' });
    expect((await ingest()).status).toBe(200);
    await ada.getByRole('button', { name: 'Revoke agent' }).click();
    await ada.getByRole('button', { name: 'Revoke token' }).click();
    await ada.getByText(/^Revoked/).waitFor();
    expect((await ingest()).status).toBe(401);

    await ada.getByRole('link', { name: 'People' }).click();
    await ada.getByRole('link', { name: 'bo@example.com' }).click();
    await check(ada, 'In default');
    await ada.getByRole('button', { name: 'Deactivate' }).click();
    await ada.getByRole('link', { name: 'Audit log' }).click();
    await check(ada, 'Audit log');
    expect(await ada.textContent('.audit .text')).toBe('Ada deactivated bo@example.com');
    await bo.reload();
    expect(await bo.textContent('h1')).toBe('Sign in');
    expect(faults).toEqual([]);
  });
});
