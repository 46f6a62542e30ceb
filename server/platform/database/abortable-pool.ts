import { InterruptedError } from '../../core/errors.js';
import { withConnectionSetup, type Pool } from './pool.js';

/** The same pool, but after `signal` it rejects every query except a rollback. */
export function abortablePool(pool: Pool, signal: AbortSignal): Pool {
  return withConnectionSetup(pool, async (connection) => ({
    ...connection,
    query: (sql, ...rest) =>
      signal.aborted && !sql.startsWith('rollback')
        ? Promise.reject(new InterruptedError('Saydo is shutting down.'))
        : connection.query(sql, ...rest),
  }));
}
