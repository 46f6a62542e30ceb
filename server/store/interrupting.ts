import { InterruptedError } from '../model/errors.js';
import type { Pool } from './pool.js';

/** The same pool, which takes nothing but rollbacks from `signal` on. */
export function interrupting(pool: Pool, signal: AbortSignal): Pool {
  return {
    ...pool,
    async connect() {
      const connection = await pool.connect();
      return {
        ...connection,
        query: (sql, ...rest) =>
          signal.aborted && !sql.startsWith('rollback')
            ? Promise.reject(new InterruptedError('Saydo is shutting down.'))
            : connection.query(sql, ...rest),
      };
    },
  };
}
