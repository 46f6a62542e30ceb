import { Kysely, PostgresDialect, sql, type PostgresPool } from 'kysely';
import { embeddedPool } from './embedded/pool.js';
import { abortablePool } from './abortable-pool.js';
import { withoutPlanCache, withPlanCache } from './cached-plans.js';
import { migrate } from './migrate.js';
import { withOutageMessages } from './outages.js';
import type { Pool } from './pool.js';
import { serverPool } from './server-pool.js';
import type { Tables } from './tables.js';

/** The database, or a transaction on it. */
export type Db = Kysely<Tables>;

export interface DatabaseSettings {
  /** A Postgres server. Without it, the embedded engine runs in `dataFolder`. */
  url?: string;
  dataFolder: string;
}

/** With `alone`, it fails if another process is running the embedded database. */
export function connect(
  settings: DatabaseSettings,
  notify: (message: string) => void,
  { alone = false } = {},
): Db {
  const pool = settings.url ? serverPool(settings.url) : embeddedPool(settings.dataFolder, notify, alone);
  return createDb(withOutageMessages(pool), withoutPlanCache);
}

const pools = new WeakMap<Db, Pool>();

function createDb(pool: Pool, wrap: (pool: Pool) => Pool): Db {
  const db = new Kysely<Tables>({
    dialect: new PostgresDialect({ pool: wrap(pool) as unknown as PostgresPool }),
  });
  pools.set(db, pool);
  return db;
}

/** The same database with cached query plans, for one request of a frequent kind whose queries look up by key. */
export function withCachedPlans(db: Db): Db {
  const pool = pools.get(db);
  return pool ? createDb(pool, withPlanCache) : db;
}

/** The same database, which refuses queries from `signal` on. A transaction under way is rolled back. */
export function abortable(db: Db, signal: AbortSignal): Db {
  const pool = pools.get(db);
  return pool ? createDb(pool, (same) => abortablePool(withoutPlanCache(same), signal)) : db;
}

/** An object that is the same for every handle on one database. For a transaction, it is the transaction itself. */
export function identityOf(db: Db): object {
  return pools.get(db) ?? db;
}

/** Connects and migrates. */
export async function openDatabase(
  settings: DatabaseSettings,
  notify: (message: string) => void,
): Promise<Db> {
  const db = connect(settings, notify);
  try {
    await migrate(db);
    return db;
  } catch (error) {
    await db.destroy();
    throw error;
  }
}

export async function ping(db: Db): Promise<void> {
  await sql`select 1`.execute(db);
}
