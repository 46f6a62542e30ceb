import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { describe, expect, test } from 'vitest';
import { privacyOf } from '../../../server/features/privacy/settings.js';
import { accessibilityFaults, useBrowser } from '../../support/browser.js';
import { scratchFolder } from '../../support/cleanup.js';
import { saydo } from '../../support/cli.js';
import { emptyDatabase } from '../../support/database.js';
import { CHROMIUM } from '../../support/needs.js';
import { exported } from '../../support/privacy.js';
import { addRecords, chat, jsonLines, refund } from '../../support/records.js';
import { useServer } from '../../support/server.js';

const RECEIPTS = 'interaction,action,entity,state\na,refund,order_42,failed\nlater,refund,order_7,done\n';

test('the commands mask, join a receipt and erase', async () => {
  const [folder, { env }] = [scratchFolder(), await emptyDatabase()];
  writeFileSync(
    join(folder, 'in.jsonl'),
    jsonLines([refund('a', 'completed', { intent: 'bo@example.com' }), chat('b')]),
  );
  writeFileSync(join(folder, 'receipts.csv'), RECEIPTS);
  const run = (line) => saydo([...line.split(' '), '--json'], env, folder);

  expect(await run('privacy set --pattern (')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('cannot be read'),
  });
  expect((await run('privacy set --mask personal --field a --field b --expire-days 9')).json).toEqual({
    secrets: false,
    personal: true,
    fields: ['a', 'b'],
    patterns: [],
    expire_days: 9,
  });
  expect(await run('receipts import receipts.csv')).toMatchObject({ code: 0, json: { created: 2 } });
  await run('import in.jsonl');
  expect((await run('erase b')).json).toEqual({ erased: ['b'] });
  expect((await run('privacy set --field order_id')).stderr).toContain('saydo privacy mask');
  expect((await run('privacy mask')).json).toEqual({ masked: 1 });
  expect((await run('privacy compact')).json).toEqual({ compacted: true });
  expect((await run('export')).json).toMatchObject([
    { id: 'a', intent: expect.stringMatching(/^email_/), events: { 4: { state: 'failed' } } },
  ]);
});

describe.skipIf(!CHROMIUM)('in a browser', () => {
  const [bench, open] = [useServer(), useBrowser()];
  const visit = (scope, path, options?) =>
    open(`${bench.url}/projects/${scope.project.name}${path}`, options);
  const press = (page, name) =>
    Promise.all([page.waitForEvent('load'), page.getByRole('button', { name }).click()]);

  test('masking is offered to an empty project, and can be tried before it is saved', async () => {
    const scope = await bench.project();
    const page = await visit(scope, '');
    await press(page, 'Mask personal data');
    await page.getByRole('link', { name: 'Privacy settings' }).click();
    await page.getByLabel('Other patterns').fill('(');
    await press(page, 'Save');
    expect(await page.textContent('.notice.bad')).toContain('The pattern ( cannot be read');
    await page.getByLabel('Other patterns').fill('CUST-\\d+');
    await press(page, 'Mask with these settings');
    expect(await page.textContent('.specimen')).toMatch(/card_\w+_4242.*email_.*id_.*secret_/s);
    expect(await accessibilityFaults(page)).toEqual([]);
    expect(await privacyOf(scope)).toMatchObject({ secrets: true, personal: true, patterns: [] });
    await press(page, 'Save');
    await page.getByText('Saved.').waitFor();
    expect((await privacyOf(scope)).patterns).toEqual(['CUST-\\d+']);
  });

  test('after masking more, the page offers to mask what is stored', async () => {
    const scope = await bench.project();
    await addRecords(scope, [chat('a', 'Write to bo@example.com')]);
    const page = await visit(scope, '/privacy');
    expect(await page.locator('.stored-offer').count()).toBe(0);
    await page.getByLabel('Personal data').check();
    await press(page, 'Save');
    await press(page, 'Mask what is stored');
    await page.getByText('Everything that is stored is masked').waitFor();
    expect((await exported(scope))[0].events[0].text).toMatch(/^Write to email_/);
  });

  test('a period that would remove content at once has to be confirmed', async () => {
    const scope = await bench.project();
    await addRecords(scope, [chat('old')]);
    await scope.db.transaction().execute(async (db) => {
      await sql`alter table revisions disable trigger user`.execute(db);
      await sql`update revisions set created_at = now() - interval '40 days'`.execute(db);
      await sql`alter table revisions enable trigger user`.execute(db);
    });
    const page = await visit(scope, '/privacy', { javaScriptEnabled: false });
    await page.getByLabel('Days to keep content').fill('30');
    await press(page, 'Save');
    await page.getByLabel('remove the content of 1 older interaction').check();
    expect((await privacyOf(scope)).expire_days).toBe(null);
    await press(page, 'Save');
    await page.getByText('The content of 1 interaction will expire').waitFor();
    expect((await privacyOf(scope)).expire_days).toBe(30);
  });

  test('receipts are uploaded, and an interaction is erased from its page', async () => {
    const scope = await bench.project();
    await addRecords(scope, [refund('a'), refund('b')]);
    const page = await visit(scope, '/receipts');
    await page.setInputFiles('[type=file]', {
      name: 'r.csv',
      mimeType: 'text/csv',
      buffer: Buffer.from(RECEIPTS),
    });
    await page.getByRole('button', { name: 'Import receipts' }).click();
    await page.getByText('1 receipt found no conversation yet').waitFor();
    await page.goto(`${bench.url}/projects/${scope.project.name}/receipts`);
    expect(await page.textContent('tbody')).toContain('order_7');
    expect(await accessibilityFaults(page)).toEqual([]);
    await press(page, 'Delete the receipt for order_7');
    await page.getByText('No receipt is waiting').waitFor();

    await page.goto(`${bench.url}/projects/${scope.project.name}/interactions/a`);
    await page.getByRole('link', { name: 'Erase' }).click();
    await page.getByText('Check before you erase').waitFor();
    expect(await accessibilityFaults(page)).toEqual([]);
    expect(await exported(scope)).toHaveLength(2);
    expect(await page.textContent('.what-stays')).toContain('Earlier backups');
    await press(page, 'Erase 1 interaction permanently');
    await page.getByRole('link', { name: 'a', exact: true }).click();
    await page.getByText('Content erased').waitFor();
    expect((await exported(scope)).map(({ id }) => id)).toEqual(['b']);
  });
});
