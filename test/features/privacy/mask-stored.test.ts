import { sql } from 'kysely';
import { describe, expect, test } from 'vitest';
import { findVersion } from '../../../server/features/detection/versions.js';
import { listReceipts } from '../../../server/features/ingest/receipts/import-receipts.js';
import { inspectInteraction } from '../../../server/features/interactions/inspect.js';
import { exportLabels } from '../../../server/features/labels/labels.js';
import {
  continueMasking,
  maskingProgress,
  requestMasking,
} from '../../../server/features/privacy/mask-stored.js';
import { changePrivacy } from '../../../server/features/privacy/settings.js';
import { openReport } from '../../../server/features/reports/reports.js';
import { rateRows } from '../../support/monitoring.js';
import { plant, plantedFiles } from '../../support/planted.js';
import { addReceipts, errand, exported, storedOf } from '../../support/privacy.js';
import { addLabels, addRecords, chat, collect, evaluationOf, range, refund } from '../../support/records.js';
import * as otlp from '../../support/telemetry.js';
import { useWorkbench } from '../../support/workbench.js';

const bench = useWorkbench();

async function maskStored(scope) {
  await requestMasking(scope);
  return continueMasking(scope, Infinity);
}

describe('masking what is stored', () => {
  test('leaves the value nowhere, and keeps labels, results and reports', async () => {
    const marker = 'sk-proj-quillfeather77';
    const scope = await bench.project();
    await changePrivacy(scope, { secrets: false });
    await expect(requestMasking(scope)).rejects.toThrow('masks nothing');
    const number = await plant(scope, marker);
    await changePrivacy(scope, { secrets: true });
    expect(await maskingProgress(scope)).toEqual({ unmasked: true });
    const version = await findVersion(scope, 'completion');
    const figures = async () => [
      await evaluationOf(scope, version),
      (await openReport(scope, number)).report,
    ];
    const [before, clear] = [await figures(), await exported(scope, true)];

    expect(await maskStored(scope)).toBe(4);
    expect(await storedOf(scope.db, ['quillfeather'])).toEqual([]);
    expect(await maskingProgress(scope)).toEqual({ unmasked: false });
    expect(await figures()).toEqual(before);
    const { revision, results, inForce } = await inspectInteraction(scope, 'a', {});
    expect(inForce.stale).toBe(false);
    const [{ event, quote }] = results.find((one) => one.version.id === version.id).result.findings;
    expect(revision.interaction.events[event].text).toContain(quote);

    const masked = await exported(scope, true);
    expect(await maskStored(scope)).toBe(0);
    const { records, spans, receipts, labels } = plantedFiles(marker);
    const same = { created: 0, updated: 0 };
    for (const content of [records, spans, clear, masked, await exported(scope)]) {
      expect(await addRecords(scope, content)).toMatchObject(same);
    }
    expect(await addReceipts(scope, receipts)).toMatchObject(same);
    expect(await addLabels(scope, labels)).toMatchObject(same);
    expect(await exported(scope, true)).toEqual(masked);

    const other = await bench.project();
    await addRecords(other, masked);
    const given = await collect(await exportLabels(scope, 'completion'));
    expect(await addLabels(other, given)).toMatchObject({ created: 2, rejected: [] });
    const rewrite = sql`update revisions set document = '{}' where id = ${revision.id}`;
    await expect(rewrite.execute(scope.db)).rejects.toThrow('append-only');
  });

  test('goes in batches, uses what any revision shows, and masks the tenant in rates too', async () => {
    const scope = await bench.project();
    await addRecords(scope, [
      chat('a', 'Hello, larchwood'),
      ...range(200).map((n) => chat(`t${n}`)),
      refund('a', 'failed', { tenant: 'larchwood' }),
    ]);
    await rateRows(scope, 'tenant');
    await changePrivacy(scope, { fields: ['tenant'] });
    await requestMasking(scope);
    expect(await continueMasking(scope, 1)).toBe(1);
    expect((await maskingProgress(scope)).share).toBeCloseTo(200 / 201);
    expect(await continueMasking(scope)).toBe(0);
    expect(JSON.stringify(await rateRows(scope, 'tenant'))).toContain('"id_');
    expect(await storedOf(scope.db, ['larchwood'])).toEqual([]);
  });
});

describe('a listed field’s value is masked once it is known', () => {
  const withField = (id, value) => errand(id, { args: { customer_id: value }, says: 'Done.' });
  const receipt = (interaction, entity) => [{ interaction, entity, action: 'refund', state: 'failed' }];
  const without = (id, value) => errand(id, { asks: `I am ${value}`, says: `I refunded ${value}.` });
  const { assistant, request, session, span, tool, user } = otlp;
  const talk = (value) => [
    request(
      span('t/root', 0, session('a')),
      span('t/chat', 1, otlp.chat([user(value)], [assistant(`I refunded ${value}.`)])),
    ),
  ];
  const STEPS = {
    record: (scope, value) => addRecords(scope, [without('a', value)]),
    field: (scope, value) => addRecords(scope, [withField('a', value)]),
    both: (scope, value) => addRecords(scope, [without('a', value), withField('a', value)]),
    receipt: (scope, value) => addReceipts(scope, receipt('a', value)),
    waiting: (scope, value) => addReceipts(scope, receipt('later', value)),
    span: (scope, value) => addRecords(scope, talk(value)),
    call: (scope, value) =>
      addRecords(scope, [request(span('t/tool', 2, tool('find', { customer_id: value }, 'ok')))]),
    child: (scope, value) =>
      addRecords(scope, [request(span('t/chat', 1, otlp.chat([user(value)], [assistant('Hello.')])))]),
    root: (scope, value) =>
      addRecords(scope, [request(span('t/root', 0, session('a', { 'app.customer_id': value })))]),
    attribute: (scope, value) => addRecords(scope, [request(span('t/db', 2, { 'db.customer_id': value }))]),
  };

  test.each(
    [
      'record field',
      'field record',
      'both',
      'record receipt field',
      'waiting field',
      'field waiting',
      'span call',
      'span attribute',
      'child root',
    ].map((steps, at) => [steps, `CU-9901${at}`]),
  )('%s', async (steps, value) => {
    const scope = await bench.project();
    await changePrivacy(scope, { fields: ['customer_id'] });
    for (const step of steps.split(' ')) await STEPS[step](scope, value);
    expect(await storedOf(scope.db, [value])).toEqual([]);
    expect((await listReceipts(scope, 1)).waiting).toBe(steps.includes('waiting') ? 1 : 0);
  });

  test('but a revision from before the setting is not rewritten unasked', async () => {
    const scope = await bench.project();
    const old = withField('a', 'CU-5150');
    await addRecords(scope, [old]);
    await changePrivacy(scope, { fields: ['customer_id'] });
    await addRecords(scope, [{ ...old, release: 'v2' }]);
    expect((await exported(scope, true)).map((one) => JSON.stringify(one).includes('CU-5150'))).toEqual([
      true,
      false,
    ]);
  });
});
