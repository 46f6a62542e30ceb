import { once } from 'node:events';
import { connect as connectSocket, createServer } from 'node:net';
import { sql } from 'kysely';
import { expect, onTestFinished, test } from 'vitest';
import { connect, withCachedPlans } from '../../server/platform/database/database.js';
import { emptyDatabase, open } from '../support/database.js';
import { SERVER_URL } from '../support/needs.js';

const one = async (db, query) => Object.values((await query.execute(db)).rows[0])[0];
const mode = (db) => one(db, sql`show plan_cache_mode`);
const timesReused = (db) =>
  one(db, sql`select max(generic_plans) from pg_prepared_statements where statement like 'select 1 + %'`);

test('a statement is planned once, and answers each time for its own parameters', async () => {
  const db = await open(await emptyDatabase());
  for (const n of [1, 2, 3]) expect(await one(withCachedPlans(db), sql`select 1 + ${n}::int`)).toBe(1 + n);
  expect(await timesReused(db)).toBe(3);
});

test('other queries are planned for their parameters, also after a kept transaction has failed', async () => {
  const db = await open(await emptyDatabase());
  const dividing = (by) =>
    withCachedPlans(db)
      .transaction()
      .execute((inner) => one(inner, sql`select 6 / ${by}::int`));
  await expect(dividing(0)).rejects.toThrow('division by zero');
  expect([await mode(withCachedPlans(db)), await mode(db)]).toEqual(['force_generic_plan', 'auto']);
  expect([await dividing(2), await mode(db)]).toEqual([3, 'auto']);
});

test('processes that share the embedded engine each get the planning that they ask for', async () => {
  const settings = await emptyDatabase('embedded');
  const [holder, guest] = [await open(settings), await open(settings)];
  const [kept, afresh] = ['force_generic_plan', 'auto'];
  for (const [first, second] of [
    [holder, guest],
    [guest, holder],
  ]) {
    const modes = [];
    for (const db of [withCachedPlans(first), second, withCachedPlans(first), first])
      modes.push(await mode(db));
    expect(modes).toEqual([kept, afresh, kept, afresh]);
  }
});

test('a statement that could not be prepared works once it can', async () => {
  const db = await open(await emptyDatabase());
  const counting = () => one(withCachedPlans(db), sql`select count(*) from later`);
  await expect(counting()).rejects.toThrow('does not exist');
  await sql`create table later ()`.execute(db);
  expect(await counting()).toBe(0);
});

test('plans are made again when a table has grown', async () => {
  const db = await open(await emptyDatabase());
  // The planner works out an immutable function, so this one tells when the plan was made.
  await sql`create function planned() returns float immutable language plpgsql as 'begin return random(); end'`.execute(
    db,
  );
  const planned = () => one(withCachedPlans(db), sql`select planned()`);
  const first = await planned();
  expect(await planned()).toBe(first);
  await sql`insert into interactions (project_id, external_id, revision, occurred_at) values (1, 'a', 1, now())`.execute(
    db,
  );
  expect(await planned()).not.toBe(first);
});

test('long texts and lists arrive as they were sent', async () => {
  const db = await open(await emptyDatabase());
  for (const text of ['', 'é\\"', 'aé€😀\\n"\n'.repeat(5000)]) {
    for (const on of [db, withCachedPlans(db)]) {
      const { rows } = await sql`select ${text}::text as one, ${[text, null]}::text[] as many`.execute(on);
      expect(rows).toEqual([{ one: text, many: [text, null] }]);
    }
  }
});

test.skipIf(!SERVER_URL)('behind a pooler nothing is kept in the session', async () => {
  const settings = await emptyDatabase('server');
  await open(settings);
  const { hostname, port } = new URL(settings.url);
  // Like a pooler, this greets with a process id that is not the session's.
  const pooler = createServer((client) => {
    const server = connectSocket(Number(port || 5432), hostname).on('error', () => {});
    client.on('error', () => {}).pipe(server);
    server.on('data', (chunk) => {
      const greeting = chunk.indexOf('K\0\0\0\x0c');
      if (greeting >= 0) chunk.writeInt32BE(1, greeting + 5);
      client.write(chunk);
    });
    server.on('end', () => client.end());
  });
  await once(pooler.listen(0, '127.0.0.1'), 'listening');
  const url = Object.assign(new URL(settings.url), { host: `127.0.0.1:${pooler.address().port}` }).href;
  const db = connect({ ...settings, url }, () => {});
  onTestFinished(() => db.destroy().then(() => void pooler.close()));

  expect(await one(withCachedPlans(db), sql`select 1 + ${1}::int`)).toBe(2);
  expect([await timesReused(db), await mode(withCachedPlans(db))]).toEqual([null, 'auto']);
});
