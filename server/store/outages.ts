import type { PostgresPool, PostgresPoolClient } from 'kysely';
import { messageOf, UnavailableError } from '../model/errors.js';

const DISK_FULL = '53100';
/** Postgres's codes for a connection that failed or was ended by a shutdown, and the system's for a broken one. */
const CONNECTION_LOST = /^(08...|57P0[123]|ECONNRESET|EPIPE|ETIMEDOUT)$/;
/** The driver gives these no code. */
const DRIVER_LOST = /^Connection terminated|is not queryable$/;

function isLost(error: unknown): boolean {
  const { code } = error as { code?: string };
  return code ? CONNECTION_LOST.test(code) : DRIVER_LOST.test(messageOf(error));
}

function explained(error: unknown): unknown {
  if (isLost(error))
    return new UnavailableError('The connection to the database was lost. Try again in a moment.');
  const isFull = (error as { code?: string }).code === DISK_FULL;
  return isFull
    ? new UnavailableError("The database's disk is full. Free some space, and try again.")
    : error;
}

/** The same pool, whose queries say so in plain words when the database itself is in trouble. */
export function explainingOutages(pool: PostgresPool): PostgresPool {
  return {
    async connect() {
      const client = await pool.connect();
      let lost = false;
      const query = (sql: string, parameters: readonly unknown[]) =>
        client.query(sql, parameters).catch((error: unknown) => {
          lost ||= isLost(error);
          throw explained(error);
        });
      // The server's goodbye comes before its socket closes, and pg would lend the connection out again meanwhile.
      const release = () => (client as { release(destroy: boolean): void }).release(lost);
      return { query, release } as PostgresPoolClient;
    },
    end: () => pool.end(),
  };
}
