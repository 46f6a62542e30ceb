import { Kysely, PostgresDialect, sql, type PostgresPool } from 'kysely';
import pg from 'pg';
import { messageOf, UnavailableError } from '../model/errors.js';
import { embeddedPool } from './embedded/pool.js';
import { migrate } from './migrate.js';
import { explainingOutages } from './outages.js';
import type { Tables } from './tables/index.js';

/** The database, or a transaction on it. */
export type Db = Kysely<Tables>;

export interface DatabaseSettings {
  /** A Postgres server. Without it, the embedded engine runs in `dataFolder`. */
  url?: string;
  dataFolder: string;
}

/** With `alone`, an embedded database that another process runs is refused. */
export function connect(
  settings: DatabaseSettings,
  notify: (message: string) => void,
  { alone = false } = {},
): Db {
  const pool = settings.url ? serverPool(settings.url) : embeddedPool(settings.dataFolder, notify, alone);
  return new Kysely<Tables>({ dialect: new PostgresDialect({ pool: explainingOutages(pool) }) });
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

function serverPool(url: string): PostgresPool {
  // Counts and ids are far below 2^53, so both engines return int8 as a number.
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({ connectionString: url, types, connectionTimeoutMillis: 30_000 });
  // A lost connection fails the query that uses it; unheard, the event would end the process.
  pool.on('error', () => {});
  pool.on('connect', (client) => {
    client.on('error', () => {});
    // Compiling a query takes longer than any of Saydo's saves by it. The cost of a read is that of an SSD.
    client.query('set jit = off; set random_page_cost = 1.1').catch(() => {});
  });
  return {
    async connect() {
      try {
        return await pool.connect();
      } catch (error) {
        const cause = messageOf(error) || (error as NodeJS.ErrnoException).code;
        throw new UnavailableError(`Cannot reach the Postgres server in DATABASE_URL: ${cause}`);
      }
    },
    end: () => pool.end(),
  };
}
