// Saving a label takes about two dozen small queries, and planning them takes longer than running them.
import { sha256 } from '../../core/hash.js';
import { withConnectionSetup, type Pool } from './pool.js';

/**
 * A plan made for a small table must be dropped when the table grows. This value changes whenever one of the
 * large tables doubles in size.
 */
const SIZES = `select concat_ws(' ', ${['interactions', 'revisions', 'twins', 'labels', 'queue_items']
  .map((table) => `floor(ln(pg_relation_size('${table}') + 1) / ln(2))`)
  .join(', ')}) as sizes`;

/** Limits a session's memory, in case the text of some query varies with its input. */
const MAX_CACHED = 200;

const names = new Map<string, string>();
/** By session: the sizes that its plans were made for, and whether it is set to use them. */
const plannedAt = new WeakMap<object, string>();
const caching = new WeakSet<object>();

function nameOf(sql: string): string | undefined {
  if (!names.has(sql) && names.size < MAX_CACHED) names.set(sql, sha256(sql).slice(0, 32));
  return names.get(sql);
}

/** The same pool, on which each query is planned for its own parameters. */
export function withoutPlanCache(pool: Pool): Pool {
  return withConnectionSetup(pool, async (connection) => {
    const { session } = connection;
    if (session && (caching.has(session) || connection.handedOver)) {
      await connection.query('reset plan_cache_mode', []);
      caching.delete(session);
    }
    return connection;
  });
}

/** The same pool, for one request. Its sessions keep their plans while the tables have about their present size. */
export function withPlanCache(pool: Pool): Pool {
  let sizes: string | undefined;
  return withConnectionSetup(pool, async (connection) => {
    const { session } = connection;
    if (!session) return connection;
    const query = (sql: string, parameters: readonly unknown[] = []) =>
      connection.query(sql, parameters, nameOf(sql));
    if (!caching.has(session) || connection.handedOver) {
      // By default, Postgres compares with the costs of plans from before the tables grew, and so plans every
      // query again.
      await query('set plan_cache_mode = force_generic_plan');
      caching.add(session);
    }
    sizes ??= ((await query(SIZES)).rows[0] as { sizes: string }).sizes;
    if (plannedAt.get(session) !== sizes) {
      await query('discard plans');
      plannedAt.set(session, sizes);
    }
    return { ...connection, query };
  });
}
