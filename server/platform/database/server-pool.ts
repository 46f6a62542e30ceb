import pg from 'pg';
import { connectionError } from './connection-error.js';
import type { Pool, Reply } from './pool.js';

/**
 * Longer than a reviewer takes to read an item, because a new session has to load the catalog and plan every
 * query again.
 */
const IDLE_MS = 5 * 60_000;

/** Connections to a Postgres server. */
export function serverPool(url: string): Pool {
  // Counts and ids are far below 2^53, so both engines return int8 as a number.
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString: withFullVerification(url),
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
      let client: pg.PoolClient;
      try {
        // It throws at once for a faulty address or a missing certificate file.
        client = await pool.connect();
      } catch (error) {
        throw connectionError(error);
      }
      return {
        session: (await direct.get(client)) ? client : undefined,
        query: (text, values, name) => client.query({ text, values: [...values], name }) as Promise<Reply>,
        release: (broken) => client.release(broken),
      };
    },
    end: () => pool.end(),
  };
}

/** The driver reads these modes as `verify-full` too, but warns that a later release will verify less. */
function withFullVerification(url: string): string {
  if (/[?&]uselibpqcompat=true(&|$)/.test(url)) return url;
  return url.replace(/(?<=[?&]sslmode=)(prefer|require|verify-ca)(?=&|$)/g, 'verify-full');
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
