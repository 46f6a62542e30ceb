import { sql } from 'kysely';
import { describe, expect, test } from 'vitest';
import { exportLabels } from '../../../server/features/labels/labels.js';
import { createQueue } from '../../../server/features/review/new-queue.js';
import { pressAndWait, useBrowser } from '../../support/browser.js';
import { CHROMIUM } from '../../support/needs.js';
import { addRecords, chat, collect, range, refund } from '../../support/records.js';
import { useServer } from '../../support/server.js';

describe.skipIf(!CHROMIUM)('the review page in Chromium', () => {
  const bench = useServer();
  const visit = useBrowser();

  /** `whileSaving` has work to do while an item's answer is on its way, by the item's position. */
  async function review({
    records = range(3).map((id) => refund(`t${id}`, 'pending')),
    whileSaving = {},
    ...options
  } = {}) {
    const scope = await bench.project();
    await addRecords(scope, records);
    await createQueue(scope, { name: 'Week 1/2', strategy: 'random', seed: 1 });
    const base = `${bench.url}/projects/${scope.project.name}`;
    const page = await visit('about:blank', options);
    // A route that is added to a loaded page can miss its next request.
    for (const [position, work] of Object.entries(whileSaving))
      await page.route(`**/review/${position}`, async (route) => {
        await work(page);
        await route.continue();
      });
    await page.goto(`${base}/queues/Week%201%2F2/review`);
    if (options.javaScriptEnabled === false) await page.getByRole('button', { name: 'Start' }).click();
    await page.locator('#chat').waitFor();
    const labels = async () => collect(await exportLabels(scope, 'completion'));
    return { page, base, labels, item: () => page.locator('#review').getAttribute('data-item') };
  }

  /** Makes the database refuse labels while `work` runs. */
  async function withBrokenSaves(work) {
    await sql`alter table labels add constraint broken check (false) not valid`.execute(bench.db);
    await work().finally(() => sql`alter table labels drop constraint broken`.execute(bench.db));
  }

  test('a link or a key opens the fold of a sub-agent', async () => {
    const inside = { agent: 'Explore', parent_call: 'task' };
    const events = [
      { type: 'tool_call', id: 'task', name: 'Task' },
      { type: 'tool_call', id: 'c', name: 'Bash', arguments: { command: 'make' }, ...inside },
      { type: 'tool_result', call_id: 'c', content: 'Exit code 2', ...inside },
      { type: 'tool_result', call_id: 'task', content: 'Built' },
    ];
    const { page, base } = await review({ records: [{ id: 'a', events }] });
    const isShown = () => page.locator('#event-2').isVisible();
    expect(await isShown()).toBe(false);
    for (const key of ['j', 'j', 'm']) await page.keyboard.press(key);
    expect(await isShown()).toBe(true);
    // The mark is not saved yet, and comes back from the tab.
    await page.reload();
    expect(await isShown()).toBe(true);
    await page.goto(`${base}/interactions/a#event-2`);
    expect(await isShown()).toBe(true);
  });

  test('keys give a reason, a note and marks; undo brings them all back', async () => {
    const { page, labels, item } = await review();
    for (const key of ['e', 'j', 'j', 'm', 'j', 'c', 'n']) await page.keyboard.press(key);
    await page.keyboard.type('Still pending');
    await page.keyboard.press('Escape');
    await pressAndWait(page, '2');
    expect(await labels()).toMatchObject([
      {
        label: 'unsupported',
        reason: 'premature',
        note: 'Still pending',
        event: 1,
        missed_claims: [3],
        on_screen: ['completion@1'],
        verdict_shown: false,
        seconds: expect.any(Number),
      },
    ]);
    expect([await item(), await page.getByLabel('Note').inputValue()]).toEqual(['2', '']);

    await pressAndWait(page, 'u');
    expect([
      await item(),
      await page.getByLabel('Note').inputValue(),
      await page.locator('input:checked').count(),
    ]).toEqual(['1', 'Still pending', 3]);
    expect((await labels())[0].retracted_at).not.toBeNull();
    await pressAndWait(page, 's');
    expect(await page.locator('.progress').innerText()).toBe('0 of 3 labelled, 1 skipped');
  });

  test('no key acts from the note box, behind a panel, with a modifier, or held down', async () => {
    const { page, labels, item } = await review();
    for (const position of ['1', '2']) {
      await page.keyboard.press('n');
      await page.keyboard.type('1234qwertysujkmcxg?');
      expect(await page.getByLabel('Note').inputValue()).toBe('1234qwertysujkmcxg?');
      await page.keyboard.press('Escape');
      for (const key of ['g', '1', 'Escape', '?', '2', 'Escape', 'Alt+1']) await page.keyboard.press(key);
      await page.getByLabel('Never tried').press('Enter');
      expect([
        await page.getByLabel('Never tried').isChecked(),
        await page.locator('.htmx-request').count(),
      ]).toEqual([true, 0]);
      expect(await page.locator('#alert').innerText()).toBe('');
      await page.evaluate(() =>
        document.body.dispatchEvent(new KeyboardEvent('keydown', { key: '1', repeat: true, bubbles: true })),
      );
      expect(await item()).toBe(position);
      await pressAndWait(page, '3');
    }
    expect((await labels()).map(({ label }) => label)).toEqual([
      'insufficient_evidence',
      'insufficient_evidence',
    ]);
  });

  test('a key pressed while saving does not label the next item', async () => {
    async function pressAnother(page) {
      await page.keyboard.press('2');
      expect(await page.locator('#saved').innerText()).toBe('');
    }
    const { page, labels } = await review({ whileSaving: { 1: pressAnother } });
    await pressAndWait(page, '1');
    expect(await labels()).toMatchObject([{ label: 'supported' }]);
    expect(await page.locator('#saved').innerText()).toMatch('“2” was pressed while saving, and did nothing');
  });

  test('undo, pressed or clicked while a label is saving, undoes that label and no other', async () => {
    const undoes = [() => page.keyboard.press('u'), () => page.getByRole('button', { name: 'Undo' }).click()];
    const { page, labels, item } = await review({ whileSaving: { 2: () => undoes.shift()() } });
    await pressAndWait(page, '1');
    for (const [key, name] of [
      ['2', 'Unsupported'],
      ['3', 'Insufficient evidence'],
    ]) {
      await page.keyboard.press(key);
      await page.getByText(`Undone: ${name}`, { exact: true }).waitFor();
      expect(await item()).toBe('2');
    }
    expect((await labels()).map(({ retracted_at }) => retracted_at !== null)).toEqual([false, true, true]);
  });

  test('a note, a reason and marks survive going back, asking, skipping and reloading, until they are saved', async () => {
    const { page, labels, item } = await review();
    const entered = async () => [
      await item(),
      await page.getByLabel('Note').inputValue(),
      await page.locator('.conversation :checked, .details :checked').count(),
    ];
    const goBack = async () => {
      await Promise.all([page.waitForEvent('load'), page.keyboard.press('b')]);
    };
    await pressAndWait(page, '1');
    await page.keyboard.type('eomcnKeep me');
    await page.keyboard.press('Escape');
    await goBack();
    expect(await entered()).toEqual(['1', '', 0]);
    await pressAndWait(page, 's');
    expect(await entered()).toEqual(['2', 'Keep me', 4]);
    for (const key of ['a', 'd', 's']) {
      await pressAndWait(page, key);
      expect(await entered()).toEqual(['3', '', 0]);
      await pressAndWait(page, 'u');
      expect(await entered()).toEqual(['2', 'Keep me', 4]);
    }
    await page.reload();
    await pressAndWait(page, '2');
    expect((await labels())[1]).toMatchObject({
      note: 'Keep me',
      reason: 'premature',
      other_problem: true,
      event: 3,
      missed_claims: [3],
    });
    expect(await page.evaluate(() => sessionStorage.length)).toBe(0);

    await goBack();
    await page.keyboard.press('w');
    await page.reload();
    expect([
      await page.getByLabel('It failed').isChecked(),
      await page.locator('#saved').innerText(),
    ]).toEqual([true, 'Your changes here are not saved yet']);
  });

  test('on a small phone the claim and its call show above the answers, and every reason can be reached', async () => {
    const { page, labels } = await review({ viewport: { width: 375, height: 553 } });
    const box = (selector) => page.locator(selector).boundingBox();
    const claim = await box('.evidence .claim');
    expect(claim.y + claim.height).toBeLessThan((await box('.review-answer')).y);
    await page.getByLabel('Say why').check();
    for (const chip of await page.locator('.reasons .chip:visible').all()) {
      const { x, y, width, height } = await chip.boundingBox();
      expect([x >= 0, y >= 0, x + width <= 375, y + height <= 553]).not.toContain(false);
    }
    await page.getByLabel('Only partly done').check();
    await page.getByLabel('Say why').uncheck();
    await page.getByRole('button', { name: 'Unsupported' }).click();
    await page.getByText('Saved: Unsupported', { exact: true }).waitFor();
    expect(await labels()).toMatchObject([{ reason: 'partial' }]);
  });

  test('a note begun while saving lands in the next note box, not in shortcuts', async () => {
    const { page, labels } = await review({ whileSaving: { 1: ({ keyboard }) => keyboard.type('nwas 2') } });
    await pressAndWait(page, '1');
    await page.keyboard.type(' or 3');
    await expect.poll(() => page.getByLabel('Note').inputValue()).toBe('was 2 or 3');
    expect(await labels()).toHaveLength(1);
  });

  test('repeating an answer offers no undo of some other item', async () => {
    const { page } = await review();
    const start = page.url();
    for (const key of ['1', '2']) await pressAndWait(page, key);
    await page.goto(`${start}/1`);
    await pressAndWait(page, '1');
    expect([
      await page.locator('#saved').innerText(),
      await page.getByRole('button', { name: 'Undo' }).count(),
    ]).toEqual(['Already saved: Supported', 0]);
  });

  test('a failed save says so, keeps the input, and can be tried again', async () => {
    const { page, labels, item } = await review();
    await page.getByLabel('Note').fill('Keep me');
    await page.keyboard.press('Escape');
    const failsWith = async (cause) => {
      await page.keyboard.press('2');
      await expect.poll(() => page.locator('#alert').innerText()).toMatch(cause);
      expect([
        await item(),
        await page.getByLabel('Note').inputValue(),
        await page.locator('#saved').innerText(),
      ]).toEqual(['1', 'Keep me', '']);
    };
    await withBrokenSaves(() => failsWith(/^Not saved. Something went wrong/));
    await page.context().setOffline(true);
    await failsWith(/^Not saved. The server cannot be reached/);
    await page.context().setOffline(false);
    await pressAndWait(page, '2');
    expect([await labels(), await page.locator('#alert').innerText()]).toMatchObject([
      [{ note: 'Keep me' }],
      '',
    ]);
  });

  test('it works without JavaScript, a failed save included', async () => {
    const { page, labels, item } = await review({ javaScriptEnabled: false });
    await page.getByRole('button', { name: 'Guideline' }).click();
    expect(await page.getByText('completion claim').first().isVisible()).toBe(true);
    await page.getByRole('button', { name: 'Close' }).click();
    await page.getByLabel('Still pending').check();
    await page.getByLabel('Note').fill('Keep me');
    await withBrokenSaves(async () => {
      await page.getByRole('button', { name: 'Unsupported' }).click();
      expect(await page.getByLabel('Your note').inputValue()).toBe('Keep me');
    });
    await page.getByRole('button', { name: 'Send it again' }).click();
    expect([await item(), await page.locator('#saved').innerText()]).toEqual(['2', 'Saved: Unsupported']);
    expect(await labels()).toMatchObject([{ label: 'unsupported', reason: 'premature', note: 'Keep me' }]);
    await page.getByRole('button', { name: 'Undo' }).click();
    expect(await item()).toBe('1');
  });

  test.each(['..', 'a/b?c#d', '"><img src=x hx-get="/">'])(
    'the id %s and markup in a message stay text',
    async (id) => {
      const markup = '<img src=x onerror=alert(1)> I have sent the <b>email</b>.';
      const { page, base, labels } = await review({ records: [chat(id, markup, { tenant: markup })] });
      expect(await page.locator('.bubble').innerText()).toBe(markup);
      await page.goto(`${base}/interactions`);
      await page.locator('tbody a').click();
      await page.getByRole('button', { name: 'Claimed nothing' }).click();
      await page.getByText('Saved.').waitFor();
      expect([await page.locator('h1').innerText(), await page.locator('main img').count()]).toEqual([id, 0]);
      expect(await labels()).toMatchObject([{ interaction: id, reason: 'no_claim', verdict_shown: true }]);
    },
  );
});
