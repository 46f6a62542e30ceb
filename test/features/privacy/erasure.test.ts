import fs from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { backUp } from '../../../server/features/backup/backup.js';
import { importInteractions } from '../../../server/features/ingest/import-interactions.js';
import { listImports } from '../../../server/features/ingest/imports.js';
import { listReceipts } from '../../../server/features/ingest/receipts/import-receipts.js';
import { compact } from '../../../server/features/privacy/compact.js';
import { eraseInteractions } from '../../../server/features/privacy/erasure.js';
import { changePrivacy } from '../../../server/features/privacy/settings.js';
import { findProject } from '../../../server/platform/projects.js';
import { runningDatabase } from '../../support/database.js';
import { ENGINE } from '../../support/needs.js';
import { plant } from '../../support/planted.js';
import { addReceipts, exported, storedOf } from '../../support/privacy.js';
import { addRecords, chat, file } from '../../support/records.js';
import { useWorkbench } from '../../support/workbench.js';

const bench = useWorkbench();

test('a marker in every place that takes text is in no backup afterwards, and in no file', async () => {
  const marker = 'zebrawood';
  const { db, dataFolder } = await runningDatabase();
  const scope = await findProject(db, 'default');
  const backup = async () => {
    const out = new PassThrough();
    return gunzipSync((await Promise.all([buffer(out), backUp(db, out)]))[0]);
  };
  const folders = () =>
    fs
      .readdirSync(dataFolder, { recursive: true, withFileTypes: true })
      .filter(
        (entry) => entry.isFile() && fs.readFileSync(join(entry.parentPath, entry.name)).includes(marker),
      )
      .map(({ parentPath }) => parentPath.split('/postgres/')[1]?.split('/')[0]);
  await changePrivacy(scope, { secrets: false });
  await plant(scope, marker);
  await sql`analyze`.execute(db);
  await sql`checkpoint`.execute(db);
  const tables =
    'revisions results spans receipts labels exclusions referrals follow_ups imports rejections detector_versions';
  expect(new Set(await storedOf(db, [marker]))).toEqual(
    new Set(tables.split(' ').map((table) => `${table}: ${marker}`)),
  );
  expect((await backup()).includes(marker)).toBe(true);
  if (ENGINE === 'embedded') expect(new Set(folders())).toEqual(new Set(['base', 'pg_wal']));

  await eraseInteractions(scope, ['a', 'b', 'c', 's', 'later']);
  expect(await storedOf(db, [marker])).toEqual([]);
  expect((await backup()).includes(marker)).toBe(false);
  expect(folders()).toEqual([]);
  await compact(db);
  expect((await exported(scope)).map(({ id }) => id)).toEqual(['kept']);
});

test('a file that brought only the erased conversation loses its name, and other files keep theirs', async () => {
  const scope = await bench.project();
  await importInteractions(scope, file([chat('a')], 'okafor.jsonl'));
  await importInteractions(scope, file([chat('a', 'Hello, Müller'), chat('b')], 'march-muller.jsonl.gz'));
  await importInteractions(scope, file([chat('c')], 'april.jsonl'));
  await eraseInteractions(scope, ['a']);
  expect((await listImports(scope)).map((run) => run.file)).toEqual([
    'april.jsonl',
    'march-….jsonl.gz',
    '….jsonl',
  ]);
});

test('spaces around an id count only if there is such an id, and a waiting receipt is found by its own', async () => {
  const scope = await bench.project();
  await addRecords(scope, [chat('a'), chat('b'), chat('b ')]);
  await addReceipts(scope, 'id,action,entity,state\nre_1001,pay,x,done\nre_1002,pay,y,done');
  expect(await eraseInteractions(scope, ['a ', 'b ', ' re_1001'])).toEqual({
    erased: ['a', 'b ', 're_1001'],
  });
  expect((await exported(scope)).map(({ id }) => id)).toEqual(['b']);
  expect((await listReceipts(scope, 1)).receipts).toMatchObject([{ event: { id: 're_1002' } }]);
});
