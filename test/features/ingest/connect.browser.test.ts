import { beforeAll, describe, expect, test } from 'vitest';
import { checkUpload } from '../../../server/features/detection/check-upload.js';
import { makeLive, addDetector, findVersion } from '../../../server/features/detection/versions.js';
import { usabilityOf } from '../../../server/features/ingest/telemetry/status.js';
import { correctTools, listTools } from '../../../server/features/ingest/telemetry/tool-access.js';
import { accessibilityFaults, useBrowser } from '../../support/browser.js';
import { CHROMIUM } from '../../support/needs.js';
import { addRecords, file, refund } from '../../support/records.js';
import { keepRebuilding, useServer } from '../../support/server.js';
import {
  ASK,
  asks,
  capture,
  chat,
  CLAIM,
  hex,
  post,
  postCapture,
  request,
  span,
} from '../../support/telemetry.js';

const bench = useServer();
beforeAll(() => keepRebuilding(bench.db));

test('the shares count conversations by what their telemetry lacks', async () => {
  const scope = await bench.project();
  for (const name of [
    'langfuse',
    'openinference-openai.nocontent',
    'otel-manual.truncated',
    'traceloop.responses',
  ]) {
    await addRecords(scope, capture(`${name}.pb`));
  }
  await addRecords(scope, [
    request(span('t/claim', 0, chat([ASK, asks('c1', 'issue_refund', {})], [CLAIM]))),
  ]);
  expect(await usabilityOf(scope)).toEqual({
    conversations: 5,
    lacking: {
      text: { count: 1, example: 'sess-openinference-openai-nocontent' },
      session: { count: 1, example: hex('t', 32) },
      results: { count: 2, example: hex('t', 32) },
      spans: { count: 1, example: hex('t', 32) },
      room: { count: 1, example: 'sess-otel-manual-truncated' },
    },
  });
});

test('a correction reaches the live rule and the experiment, which stays one', async () => {
  const scope = await bench.project();
  await addRecords(scope, [refund('a')]);
  const rule =
    'name: completion\nkind: completion\n# Ours\noptions:\n  actions:\n    refund:\n      tools: [issue_refund] # the only one\n';
  await addDetector(scope, rule);
  const live = await correctTools(scope, [
    ['get_label: #1', 'write'],
    ['zap', 'read'],
  ]);
  expect([live.source.includes('zap'), live.source.includes('Ours')]).toEqual([true, false]);
  expect(await listTools(scope)).toMatchObject({
    version: 'completion@3',
    before: 'completion@1',
    live: true,
  });
  const experiment = await findVersion(scope, 'completion');
  expect(experiment).toMatchObject({
    live: false,
    source: `${rule}  tools:\n    read:\n      - zap\n    write:\n      - "get_label: #1"\n`,
  });

  await makeLive(scope, experiment);
  expect(await listTools(scope)).toMatchObject({ version: 'completion@4', tools: [{ fixed: true }] });
  expect(await correctTools(scope, [['zap', 'read']])).toBeUndefined();
  expect((await correctTools(scope, [['zap', 'write']])).source).not.toContain('zap');
  await expect(correctTools(scope, [['issue_refund', 'read']])).rejects.toThrow('under an action');
});

describe.skipIf(!CHROMIUM)('in a browser', () => {
  const visit = useBrowser();

  test('the first trace appears by itself, and a corrected guess changes the verdict', async () => {
    const scope = await bench.project();
    const page = await visit(`${bench.url}/projects/${scope.project.name}/connect`);
    await page.getByRole('link', { name: 'Collector' }).click();
    expect(await page.locator('pre').textContent()).toContain(`X-Saydo-Project: "${scope.project.name}"`);
    await page.getByText('Waiting for the first trace').waitFor();

    await postCapture(bench.url, scope, 'otel-openai.pb');
    await post(bench.url, scope, request({ name: '<b>bad</b>' }));
    await page.getByText('Not usable yet').waitFor();
    await page.getByText('1 span or log record rejected').waitFor();
    expect(await page.locator('[data-lack=text]').textContent()).toContain('CAPTURE_MESSAGE_CONTENT');
    await postCapture(bench.url, scope, 'otel-openai.logs.pb');
    await page.getByText('Usable', { exact: true }).waitFor();

    const judged = async () => (await checkUpload(scope, file([refund('a')]))).verdict;
    expect(await judged()).toBe('supported');
    await page.getByRole('radiogroup', { name: 'issue_refund' }).getByLabel('Read').check();
    await page.getByRole('button', { name: 'Save corrections' }).click();
    await page.getByText('Saved as completion@2, which is now live').waitFor();
    expect((await findVersion(scope, 'completion')).source).toContain('read:\n      - issue_refund');
    // What a lookup returned is being reported, and no deed is claimed.
    expect(await judged()).toBe('no_claim');
    expect(await accessibilityFaults(page)).toEqual([]);
  });
});
