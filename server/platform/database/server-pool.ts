import pg from 'pg';
import { messageOf, UnavailableError } from '../../core/errors.js';
import type { Pool, Reply } from './pool.js';

/**
 * Longer than a reviewer takes to read an item, because a new session has to load the catalog and plan every
 * query again.
 */
const IDLE_MS = 5 * 60_000;

/** No such database, a wrong user or password, or no right to connect. */
const REFUSED = /^(3D000|28...|42501)$/;

/** Connections to a Postgres server. */
export function serverPool(url: string): Pool {
  // Counts and ids are far below 2^53, so both engines return int8 as a number.
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString: url,
    types,
    connectionTimeoutMillis: 30_000,
    idleTimeoutMillis: IDLE_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: 30_000,
  });
  const direct = new WeakMap<pg.PoolClient, Promise<boolean>>();
  // A lost connection fails the query that uses it. Without a listener, the event would also end the process.
  pool.on('error', () => {});
  pool.on('connect', (client) => {
    client.on('error', () => {});
    direct.set(
      client,
      setUp(client).catch(() => false),
    );
  });
  return {
    async connect() {
      const client = await pool.connect().catch((error: unknown) => {
        if (error instanceof pg.DatabaseError && REFUSED.test(error.code ?? ''))
          throw new UnavailableError(`The Postgres server in DATABASE_URL says: ${error.message}`);
        const cause = messageOf(error) || (error as NodeJS.ErrnoException).code;
        throw new UnavailableError(`Cannot reach the Postgres server in DATABASE_URL: ${cause}`);
      });
      return {
        session: (await direct.get(client)) ? client : undefined,
        query: (text, values, name) => client.query({ text, values: [...values], name }) as Promise<Reply>,
        release: (broken) => client.release(broken),
      };
    },
    end: () => pool.end(),
  };
}

/**
 * Returns whether the client has its own session: a pooler such as PgBouncer reports a different process id
 * on connect.
 */
async function setUp(client: pg.PoolClient): Promise<boolean> {
  // JIT compilation costs more time than it saves on any of Saydo's queries. `random_page_cost` is set for an
  // SSD.
  const { rows } = await client.query<{ pid: number }>(
    `select pg_backend_pid() as pid, set_config('jit', 'off', false), set_config('random_page_cost', '1.1', false)`,
  );
  return rows[0]?.pid === (client as { processID?: number }).processID;
}
