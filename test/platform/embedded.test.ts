import fs from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { expect, test, vi } from 'vitest';
import { openDurable } from '../../server/platform/database/embedded/durable.js';
import { connectionMutex } from '../../server/platform/database/embedded/link.js';
import { takeLock } from '../../server/platform/database/embedded/lock.js';
import { embeddedPool } from '../../server/platform/database/embedded/pool.js';
import { scratchFolder } from '../support/cleanup.js';
import { saydo, serve } from '../support/cli.js';
import { emptyDatabase, open } from '../support/database.js';
import { chat, jsonLines, range } from '../support/records.js';
import { requestsTo } from '../support/requests.js';

test('every commit is synced to disk', async () => {
  const db = await openDurable(join((await emptyDatabase('embedded')).dataFolder, 'postgres'));
  await db.query('create table t (n int)');
  const synced = vi.spyOn(fs, 'fsyncSync');
  for (const n of range(10)) await db.query('insert into t values ($1)', [n]);
  expect(synced.mock.calls.length).toBeGreaterThanOrEqual(10);
  synced.mockRestore();
  await db.close();
});

test('exactly one contender wins the lock, even at a path too long for a socket', async () => {
  const folder = join(scratchFolder(), 'deep'.repeat(40));
  const outcomes = await Promise.all(
    range(6).map(async () => {
      const outcome = await takeLock(folder);
      if (outcome.lock) outcome.lock.onGuest = () => {};
      return outcome;
    }),
  );
  expect(outcomes.filter(({ lock }) => lock)).toHaveLength(1);
  expect(fs.statSync(folder).mode & 0o777).toBe(0o700);
  for (const { lock, holder } of outcomes) {
    lock?.release();
    holder?.destroy();
  }
});

test('waiting for the one connection ends in an error, not a hang', async () => {
  const mutex = connectionMutex(5);
  await mutex.acquire();
  await expect(mutex.acquire()).rejects.toThrow('busy');
  mutex.release();
  await expect(mutex.acquire()).resolves.toBeDefined();
});

test('a guest that vanishes has its transaction rolled back', async () => {
  const settings = await emptyDatabase('embedded');
  const db = await open(settings);
  const { holder } = await takeLock(join(settings.dataFolder, 'lock'));
  for (const request of [
    'acquire',
    { sql: 'begin', parameters: [] },
    { sql: "insert into reviewers (name) values ('half')", parameters: [] },
  ]) {
    holder.send(request);
    expect(await holder.receive()).not.toHaveProperty('error');
  }
  holder.destroy();
  expect(await db.selectFrom('reviewers').selectAll().execute()).toEqual([]);
});

test('a guest takes the folder over when its holder leaves', async () => {
  const settings = await emptyDatabase('embedded');
  const holder = embeddedPool(settings.dataFolder, () => {});
  (await holder.connect()).release();
  const guest = await open(settings);
  await holder.end();
  expect(await guest.selectFrom('projects').select('name').execute()).toEqual([{ name: 'default' }]);
});

test('tables are analysed after a large write', async () => {
  const db = await open(await emptyDatabase('embedded'));
  await sql`insert into reviewers (name) select 'r' || n from generate_series(1, 3000) n`.execute(db);
  expect((await sql`select reltuples from pg_class where relname = 'reviewers'`.execute(db)).rows).toEqual([
    { reltuples: 3000 },
  ]);
});

test('maintenance takes the tables that changed, even in an earlier process, and leaves the others', async () => {
  const database = await emptyDatabase('embedded');
  const earlier = await openDurable(join(database.dataFolder, 'postgres'));
  await earlier.exec(`create table grown (n int); create table written (n int);
    create table unchanged as select 1 as n`);
  await earlier.exec('vacuum analyze');
  await earlier.exec('insert into grown select generate_series(1, 500)');
  await earlier.close();
  const db = await open(database);
  await sql`insert into written select generate_series(1, 3000)`.execute(db);
  const { rows } = await sql`select relname from pg_stat_user_tables
    where relname in ('grown', 'unchanged', 'written') and analyze_count > 0 order by 1`.execute(db);
  expect(rows).toEqual([{ relname: 'grown' }, { relname: 'written' }]);
});

test('what a server acknowledged is there after kill -9', async () => {
  const { env } = await emptyDatabase('embedded');
  const server = await serve(env);
  const { api } = requestsTo(server.url);
  await api('interactions', jsonLines([chat('a')]));
  expect((await (await api('labels', 'interaction,label\na,supported')).json()).created).toBe(1);
  await server.stop('SIGKILL');
  expect((await saydo(['labels', 'export', '--json'], env)).json).toMatchObject([{ interaction: 'a' }]);
});

test('a damaged folder is reported, and left as it is', async () => {
  const { env, dataFolder } = await emptyDatabase('embedded');
  fs.writeFileSync(join(dataFolder, 'postgres/global/pg_control'), 'junk');
  const { code, stderr } = await saydo(['export'], env);
  expect([code, stderr]).toEqual([3, expect.stringContaining(`The embedded database in ${dataFolder}`)]);
  expect(fs.readFileSync(join(dataFolder, 'postgres/global/pg_control'), 'utf8')).toBe('junk');
});
