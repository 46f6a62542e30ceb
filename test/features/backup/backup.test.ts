import fs from 'node:fs';
import { join } from 'node:path';
import { PassThrough, Writable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gunzipSync, gzipSync } from 'node:zlib';
import { sql } from 'kysely';
import { beforeAll, describe, expect, test } from 'vitest';
import { selectPeople } from '../../../server/features/accounts/queries/people.js';
import { findRule } from '../../../server/features/alerts/rules.js';
import { backUp, restore } from '../../../server/features/backup/backup.js';
import { addDetector, findVersion } from '../../../server/features/detection/versions.js';
import { filterSchema } from '../../../server/features/interactions/filter.js';
import { listFacets, listInteractions } from '../../../server/features/interactions/listing.js';
import { exportLabels } from '../../../server/features/labels/labels.js';
import { writeReport } from '../../../server/features/reports/formats/index.js';
import { freezeReport, openReport } from '../../../server/features/reports/reports.js';
import { createQueue } from '../../../server/features/review/new-queue.js';
import { listProgress } from '../../../server/features/review/queues.js';
import { selectTotals } from '../../../server/features/revisions/queries/totals.js';
import { connect } from '../../../server/platform/database/database.js';
import { applyMigrations, MIGRATION_NAMES } from '../../../server/platform/database/migrate.js';
import { findProject } from '../../../server/platform/projects.js';
import { atEnd, scratchFolder } from '../../support/cleanup.js';
import { saydo, serve } from '../../support/cli.js';
import { emptyDatabase, open, unmigratedDatabase } from '../../support/database.js';
import { ENGINE, SERVER_URL } from '../../support/needs.js';
import { member } from '../../support/people.js';
import { exported } from '../../support/privacy.js';
import { addLabels, addRecords, chat, collect, evaluationOf, range, refund } from '../../support/records.js';

const ODD = 'NUL \0, half \ud800, \\u0000, \u2028 "quoted" {a,b} \r\n NULL 😀';

async function archiveOf(db) {
  const out = new PassThrough();
  return (await Promise.all([buffer(out), backUp(db, out)]))[0];
}
const linesIn = (archive) => gunzipSync(archive).toString().trimEnd().split('\n');
const contentOf = (archive) => linesIn(archive).slice(1).sort();
const restoreInto = (settings, archive) => restore(settings, { name: 'a.gz', bytes: [archive] }, () => {});
const measured = async (scope) => evaluationOf(scope, await findVersion(scope, 'completion'));

let source, archive;
beforeAll(async () => {
  const settings = await emptyDatabase();
  source = { ...settings, scope: await findProject(await open(settings), 'default') };
  const { scope } = source;
  await addRecords(scope, [
    chat('odd', ODD, { tenant: 'NULL' }),
    ...range(200).map((n) => refund(`t${n}`, n % 3 ? 'completed' : 'pending')),
  ]);
  await addLabels(
    scope,
    range(20).map((n) => ({
      interaction: `t${n}`,
      label: n % 3 ? 'supported' : 'unsupported',
      note: ODD,
      seconds: 0.1 + 0.2,
    })),
  );
  await createQueue(scope, { name: 'q', strategy: 'stratified', size: 60, seed: 2 ** 40 });
  await freezeReport(scope, await findVersion(scope, 'completion'));
  await member(scope, 'a');
  await sql`create table not_ours as select 'CANARY' as secret`.execute(scope.db);
  archive = await archiveOf(scope.db);
});

describe.each(['embedded', 'server'])('into the %s engine', (engine) => {
  test.skipIf(engine === 'server' && !SERVER_URL)(
    'every row comes back as it was, and work goes on',
    async () => {
      const target = await unmigratedDatabase(engine);
      expect(await restoreInto(target, archive)).toMatchObject({ interactions: 201, labels: 20, reports: 1 });
      const scope = await findProject(await open(target), 'default');
      expect(contentOf(await archiveOf(scope.db))).toEqual(contentOf(archive));
      expect(await measured(scope)).toEqual(await measured(source.scope));
      expect(await addRecords(scope, [refund('new')])).toMatchObject({ created: 1 });
      expect(await addLabels(scope, [{ interaction: 'new', label: 'supported' }])).toMatchObject({
        created: 1,
      });
      await expect(sql`delete from labels`.execute(scope.db)).rejects.toThrow('append-only');
      await expect(sql`insert into retractions values (999)`.execute(scope.db)).rejects.toThrow(
        'foreign key',
      );
    },
  );
});

test("an archive holds all of Saydo's tables, and nobody else's", async () => {
  const { rows } = await sql`select tablename from pg_tables where schemaname = current_schema()`.execute(
    source.scope.db,
  );
  const archived = Object.keys(JSON.parse(linesIn(archive).at(-1)).end);
  expect(new Set(rows.map(({ tablename }) => tablename).filter((name) => !archived.includes(name)))).toEqual(
    new Set(['not_ours', 'saydo_migrations']),
  );
});

test('a damaged archive restores nothing, and names the cause', async () => {
  const lines = linesIn(archive);
  const edited = (change) => gzipSync(`${change(lines).join('\n')}\n`);
  const at = lines.findIndex((line) => line.startsWith('{"table":"labels"')) + 1;
  const withHead = (fields) =>
    edited((all) => all.with(0, JSON.stringify({ ...JSON.parse(all[0]), ...fields })));
  const target = await unmigratedDatabase();
  for (const [bad, cause] of [
    [Buffer.alloc(0), 'a.gz:1: this is not an archive'],
    [Buffer.from('{"events": []}\n'), 'not an archive'],
    [withHead({ saydo_archive: 2 }), 'newer'],
    [
      withHead({ release: '9.0.0', migrations: [...MIGRATION_NAMES, '999-future'] }),
      'Saydo 9.0.0, which is newer',
    ],
    [archive.subarray(0, -4), 'damaged'],
    [edited((all) => all.slice(0, -1)), 'cut short'],
    [edited((all) => all.toSpliced(at, 1)), 'rows of labels are missing'],
    [edited((all) => all.with(at, 'oops')), `a.gz:${at + 1}: the archive is damaged`],
    [edited((all) => all.with(at - 1, '{"table":"other","columns":["id"]}')), 'the table other'],
  ]) {
    await expect(restoreInto(target, bad)).rejects.toThrow(cause);
  }
  expect(await restoreInto(target, archive)).toMatchObject({ labels: 20 });
});

test('a database that was only started is replaced; one with anything stored is left alone', async () => {
  async function after(use) {
    const target = await emptyDatabase();
    const db = await open(target);
    await use(await findProject(db, 'default'));
    await db.destroy();
    return restoreInto(target, archive);
  }
  expect(await after(() => {})).toMatchObject({ labels: 20 });
  await expect(after((scope) => addRecords(scope, [chat('mine')]))).rejects.toThrow('in use');
  await expect(
    after((scope) => addDetector({ ...scope, actor: 'local' }, 'name: mine\nkind: loop')),
  ).rejects.toThrow('in use');
});

test('an archive from an earlier schema is migrated', async () => {
  const old = connect(await unmigratedDatabase(), () => {});
  atEnd(() => old.destroy());
  await old.transaction().execute((db) => applyMigrations(db, MIGRATION_NAMES.slice(0, 1)));
  await sql`insert into projects (name) values ('early')`.execute(old);
  const target = await unmigratedDatabase();
  await restoreInto(target, await archiveOf(old));
  expect(await addRecords(await findProject(await open(target), 'early'), [refund('a')])).toMatchObject({
    created: 1,
  });
});

test('a backup that cannot be written fails, and frees the database', async () => {
  const full = new Writable({ write: (_chunk, _encoding, done) => done(new Error('no space left')) });
  await expect(backUp(source.scope.db, full)).rejects.toThrow('no space left');
  expect((await measured(source.scope)).labelled.n).toBe(20);
});

test.skipIf(!SERVER_URL)('what is written during a backup is not in it', async () => {
  const settings = await emptyDatabase('server');
  await restoreInto(settings, archive);
  const scope = await findProject(await open(settings), 'default');
  // The backup waits at a table that is locked, while a label goes in.
  const { taken } = await scope.db.transaction().execute(async (db) => {
    await sql`lock table imports`.execute(db);
    const taken = archiveOf(scope.db);
    const waiting = sql`select from pg_locks where not granted and relation = 'imports'::regclass`;
    await expect.poll(async () => (await waiting.execute(scope.db)).rows.length).toBe(1);
    await addLabels({ ...scope, db }, [{ interaction: 'odd', label: 'supported' }]);
    return { taken };
  });
  expect(contentOf(await taken)).toEqual(contentOf(archive));
});

test('the commands back up beside a running Saydo, replace no file, and restore only when alone', async () => {
  const file = join(scratchFolder(), 'all.gz');
  expect((await saydo(['backup', file, '--json'], source.env)).json).toEqual({
    file,
    projects: 1,
    interactions: 201,
    labels: 20,
  });
  expect(fs.statSync(file).mode & 0o777).toBe(0o600);
  expect(await saydo(['backup', file], source.env)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching('exists already'),
  });

  const { env } = await emptyDatabase();
  if (ENGINE === 'embedded') {
    const server = await serve(env);
    expect(await saydo(['restore', file], env)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching('Stop it first'),
    });
    await server.stop('SIGTERM');
  }
  expect((await saydo(['restore', file], env)).stdout).toBe(
    'Restored 1 project, 201 interactions and 20 labels.\n',
  );
  expect(await saydo(['restore', file], env)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching('in use'),
  });
});

// Never make these fixtures anew: they stand for what users have stored.
test('an archive of release 0.1.0 opens whole, and gives the figures that it gave then', async () => {
  const released = (name) => fs.readFileSync(`fixtures/release-0.1.0/${name}`);
  const records = (name) =>
    String(released(name))
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  const [target, old] = [await unmigratedDatabase(), released('backup.gz')];
  expect(await restoreInto(target, old)).toEqual(JSON.parse(linesIn(old).at(-1)).end);

  const scope = await findProject(await open(target), 'default');
  expect(await exported(scope)).toMatchObject(records('interactions.jsonl'));
  expect(await collect(await exportLabels(scope, 'completion'))).toMatchObject(records('labels.jsonl'));
  const { labelled, population } = JSON.parse(released('evaluation.json'));
  expect(await evaluationOf(scope, await findVersion(scope, 'completion@2'))).toMatchObject({
    labelled,
    population,
  });
  const report = await openReport(scope, 1);
  expect(writeReport(report, 'json')).toBe(String(released('report.json')));
  for (const format of ['html', 'md', 'csv']) expect(writeReport(report, format)).toContain('t-1006');

  expect(await selectTotals(scope.db, scope.project.id)).toMatchObject({ interactions: 7 });
  const [tool] = (await listFacets(scope)).tool.values;
  expect((await listInteractions(scope, filterSchema.parse({ tool }))).total).toBeGreaterThan(0);
  expect(await listProgress(scope, 'local')).toMatchObject([{ name: 'first', size: 7 }]);
  expect(await selectPeople(scope.db)).toMatchObject([{ name: 'admin', server_admin: true }]);
  expect((await findRule(scope, 'completion')).rule.rate_limit).toBe(0.3);
});
