import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { importInteractions } from '../../../server/features/ingest/import-interactions.js';
import { importScores } from '../../../server/features/ingest/import-scores.js';
import { Previewer } from '../../../server/features/ingest/preview.js';
import { inspectInteraction } from '../../../server/features/interactions/inspect.js';
import { exportLabels } from '../../../server/features/labels/labels.js';
import { changePrivacy, privacyOf } from '../../../server/features/privacy/settings.js';
import { connect } from '../../../server/platform/database/database.js';
import { applyMigrations, MIGRATION_NAMES } from '../../../server/platform/database/migrate.js';
import { findProject } from '../../../server/platform/projects.js';
import { atEnd } from '../../support/cleanup.js';
import { unmigratedDatabase } from '../../support/database.js';
import { addReceipts, errand, exported, storedOf } from '../../support/privacy.js';
import { addLabels, addRecords, collect, file } from '../../support/records.js';
import { assistant, chat, request, session, span, tool, user } from '../../support/telemetry.js';
import { useWorkbench } from '../../support/workbench.js';

const bench = useWorkbench();

const keyOf = (word) => `sk-proj-${word}0123456789`;
const login = (word, fields = {}) => ({
  ...errand('a', { args: { key: keyOf(word), password: word }, says: `Done with ${word}.` }),
  ...fields,
});
const spansOf = (word) => [
  request(
    span(`${word}/root`, 0, session('s'), { end: 4 }),
    span(`${word}/tool`, 1, tool('sign_in', { password: word }, 'ok')),
    span(`${word}/chat`, 2, chat([user(`Try ${word}`)], [assistant('Done.')])),
  ),
];
const labelsOf = async (scope) => collect(await exportLabels(scope, 'completion'));

/** A project whose content was stored in the clear, before it masked secrets. */
async function olderProject(fill) {
  const scope = await bench.project();
  await changePrivacy(scope, { secrets: false });
  await fill(scope);
  await changePrivacy(scope, { secrets: true });
  return scope;
}

test('a new project masks the secrets in records, spans, receipts and notes', async () => {
  const scope = await bench.project();
  await addRecords(scope, [login('velvetotter')]);
  await addRecords(scope, spansOf('amberfinch'));
  await addReceipts(scope, [
    { interaction: 'later', action: 'rotate', entity: keyOf('jade'), state: 'done' },
  ]);
  await addLabels(scope, 'interaction,label,note\na,supported,It used velvetotter');
  await addRecords(
    scope,
    `${JSON.stringify(spansOf('amberfinch')[0])}\n{"resourceSpans": [{"password": amberfinch}]}`,
  );
  await importScores(scope, file('interaction,score\na,1', keyOf('jade')), { name: 'judge' });
  expect(await storedOf(scope.db, ['velvetotter', 'amberfinch', 'sk-proj-jade'])).toEqual([]);
  expect(await addRecords(scope, [login('velvetotter')])).toMatchObject({ unchanged: 1 });
  expect(await addRecords(scope, await exported(scope, true))).toMatchObject({ unchanged: 2, updated: 0 });
  expect(await addRecords(scope, [login('another1')])).toMatchObject({ updated: 1 });

  const previewer = new Previewer();
  await previewer.add(file([login('velvetotter')]));
  expect(JSON.stringify(previewer.preview.examples)).toContain('"password":"secret_');
});

test('what was stored in the clear stays, is unchanged when it comes again, and keeps its labels', async () => {
  const receipts = [{ interaction: 'a', action: 'refund', entity: 'order_42', state: 'failed' }];
  const scope = await olderProject(async (older) => {
    await addRecords(older, [login('copperwren')]);
    await addReceipts(older, receipts);
    await addRecords(older, spansOf('slatemoth'));
    await addLabels(older, 'interaction,label\na,supported');
  });
  const before = await exported(scope, true);
  for (const content of [[login('copperwren')], spansOf('slatemoth'), before, await exported(scope)]) {
    expect((await importInteractions(scope, file(content))).summary).toMatchObject({
      created: 0,
      updated: 0,
    });
  }
  const previewer = new Previewer(scope);
  await previewer.add(file([login('copperwren')]));
  expect(previewer.preview).toMatchObject({ unchanged: 1 });
  expect(await exported(scope, true)).toEqual(before);
});

test('a record that a receipt has joined is unchanged when it comes again under stricter settings', async () => {
  const scope = await bench.project();
  const record = login('rustheron', { attributes: { from: 'ada@example.com' } });
  await addRecords(scope, [record]);
  await addReceipts(scope, [{ interaction: 'a', action: 'refund', entity: 'order_42', state: 'failed' }]);
  await changePrivacy(scope, { personal: true });
  const previewer = new Previewer(scope);
  await previewer.add(file([record]));
  expect(previewer.preview).toMatchObject({ unchanged: 1 });
  expect(await addRecords(scope, [record])).toMatchObject({ unchanged: 1 });
});

test('a receipt joins by an id that a tool returned as a token, before or after it', async () => {
  const scope = await bench.project();
  const receipt = (id, state = 'completed') => [{ id, action: 'refund', entity: 'order_42', state }];
  const paying = (id) => errand(id.at(-1), { result: { transaction_token: id }, says: 'Done.' });
  await addReceipts(scope, receipt('txn_4471a'));
  await addRecords(scope, [paying('txn_4471a'), paying('txn_4471b')]);
  await addReceipts(scope, receipt('txn_4471b'));
  expect((await exported(scope)).map(({ events }) => events.at(-1).type)).toEqual(['receipt', 'receipt']);
  expect(await addRecords(scope, [paying('txn_4471a')])).toMatchObject({ unchanged: 1 });
  expect(await addReceipts(scope, receipt('txn_4471b'))).toMatchObject({ unchanged: 1 });
  await addReceipts(scope, receipt('txn_4471b', 'failed'));
  expect(await addReceipts(scope, receipt('txn_4471b'))).toMatchObject({ updated: 1 });
  expect((await exported(scope))[1].events.at(-1).state).toBe('completed');
  expect(await storedOf(scope.db, ['txn_4471'])).toEqual([]);
});

test('evidence that is only masked differently keeps its labels fresh', async () => {
  const scope = await olderProject((older) => addRecords(older, [login('ivorylark')]));
  await addLabels(scope, 'interaction,label\na,supported');
  const stale = async () => (await inspectInteraction(scope, 'a', {})).inForce.stale;
  await addRecords(scope, [login('ivorylark', { release: 'v2' })]);
  const [masked] = await exported(scope);
  expect(JSON.stringify(masked)).not.toContain('ivorylark');
  await addRecords(scope, [{ ...masked, release: 'v3' }]);
  expect(await stale()).toBe(false);

  await changePrivacy(scope, { secrets: false });
  await addRecords(scope, [login('ivorylark', { release: 'v2' })]);
  expect(await exported(scope)).toEqual([login('ivorylark', { release: 'v2' })]);
  expect(await stale()).toBe(false);
  await addRecords(scope, [login('otherword')]);
  expect(await stale()).toBe(true);
});

test('labels move to another project with the export or the original file, masked or not', async () => {
  const [older, newer] = [
    await olderProject((one) => addRecords(one, [login('tealnewt')])),
    await bench.project(),
  ];
  await addRecords(newer, [login('tealnewt')]);
  for (const source of [older, newer]) {
    await addLabels(source, 'interaction,label\na,supported');
    for (const records of [await exported(source, true), [login('tealnewt')]]) {
      const target = await bench.project();
      await addRecords(target, records);
      expect(await addLabels(target, await labelsOf(source))).toMatchObject({ created: 1 });
    }
  }
});

test('an upgrade masks secrets wherever the owner never chose otherwise', async () => {
  const db = connect(await unmigratedDatabase(), () => {});
  atEnd(() => db.destroy());
  await db.transaction().execute((inner) => applyMigrations(inner, MIGRATION_NAMES.slice(0, 10)));
  const names = ['untouched', 'expiry', 'turned-off', 'personal'];
  await sql`insert into projects (name) select unnest(${names}::text[])`.execute(db);
  await sql`insert into privacy values (2, 'k', '{"secrets": false, "personal": false, "expire_days": 9}'),
    (3, 'k', '{"secrets": false, "personal": false}'), (4, 'k', '{"secrets": false, "personal": true}')`.execute(
    db,
  );
  await sql`insert into audit (project_id, actor, action, subject) values
    (2, 'local', 'set privacy to', 'mask nothing; keep unlabelled content for 9 days'),
    (3, 'local', 'set privacy to', 'mask secrets; keep unlabelled content for ever')`.execute(db);
  await db.transaction().execute((inner) => applyMigrations(inner));
  const settings = [];
  for (const name of names) settings.push(await privacyOf(await findProject(db, name)));
  expect(settings).toMatchObject([
    { secrets: true },
    { secrets: true, expire_days: 9 },
    { secrets: false },
    { secrets: false },
  ]);
});
