import { sql } from 'kysely';
import { describe, expect, test } from 'vitest';
import { findProject } from '../../server/platform/projects.js';
import { emptyDatabase, open, unmigratedDatabase } from '../support/database.js';
import { SERVER_URL } from '../support/needs.js';
import { onServer } from '../support/postgres.js';
import { addRecords, chat, range } from '../support/records.js';
import { useWorkbench } from '../support/workbench.js';

const bench = useWorkbench();

test.each([
  'labels',
  'retractions',
  'revisions',
  'detector_versions',
  'guidelines',
  'reports',
  'draw_members',
])('the database itself refuses to delete from %s', async (table) => {
  await expect(sql`delete from ${sql.table(table)}`.execute(bench.db)).rejects.toThrow('append-only');
});

test('the database itself refuses to delete a result', async () => {
  await addRecords(await bench.project(), [chat('a')]);
  await expect(sql`delete from results`.execute(bench.db)).rejects.toThrow('append-only');
});

test('the database itself refuses to change a label', async () => {
  await expect(sql`update labels set label = 'supported'`.execute(bench.db)).rejects.toThrow('append-only');
});

test('a database from a newer release is refused', async () => {
  const settings = await emptyDatabase();
  await sql`insert into saydo_migrations values ('999-future', '2099')`.execute(await open(settings));
  await expect(open(settings)).rejects.toThrow('newer release');
});

describe.skipIf(!SERVER_URL)('on a Postgres server', () => {
  test('processes that start together migrate once, and import the same file once', async () => {
    const settings = await unmigratedDatabase('server');
    const dbs = await Promise.all(range(4).map(() => open(settings)));
    const records = range(300).map((id) => chat(`t${id}`));
    const summaries = await Promise.all(
      dbs.map(async (db) => addRecords(await findProject(db, 'default'), records)),
    );
    const total = (part) => summaries.reduce((sum, summary) => sum + summary[part], 0);
    expect([total('created'), total('updated'), total('unchanged')]).toEqual([300, 0, 900]);
  });

  test('a lost connection is replaced', async () => {
    const settings = await emptyDatabase('server');
    const db = await open(settings);
    await onServer(
      'select pg_terminate_backend(pid) from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()',
      settings.url,
    );
    await expect.poll(async () => (await findProject(db, 'default')).project.name).toBe('default');
  });
});
