import { messageOf, UnavailableError } from '../../core/errors.js';
import type { Pool } from './pool.js';

export const DISK_FULL = '53100';
/** Postgres's codes for a connection that failed or was ended by a shutdown, and the system's for a broken one. */
const CONNECTION_LOST = /^(08...|57P0[123]|ECONNRESET|EPIPE|ETIMEDOUT)$/;
/** The driver gives these no code. */
const DRIVER_LOST = /^Connection terminated|is not queryable$/;

function isLost(error: unknown): boolean {
  const { code } = error as { code?: string };
  return code ? CONNECTION_LOST.test(code) : DRIVER_LOST.test(messageOf(error));
}

function isFull(error: unknown): boolean {
  return (error as { code?: string }).code === DISK_FULL;
}

function explained(error: unknown): unknown {
  if (isLost(error))
    return new UnavailableError('The connection to the database was lost. Try again in a moment.');
  return isFull(error)
    ? new UnavailableError("The database's disk is full. Free some space, and try again.")
    : error;
}

/** The same pool, with plain error messages for a lost connection and a full disk. */
export function withOutageMessages(pool: Pool): Pool {
  return {
    ...pool,
    async connect() {
      const connection = await pool.connect().catch((error: unknown) => {
        throw explained(error);
      });
      let lost = false;
      let full: unknown;
      return {
        ...connection,
        query: (...query) =>
          connection.query(...query).catch((error: unknown) => {
            lost ||= isLost(error);
            if (isFull(error)) full = error;
            // A full disk can end the session too. The rollback that then fails must not hide the cause.
            throw explained(full && (lost || error instanceof UnavailableError) ? full : error);
          }),
        // The server reports the end of a session before its socket closes, and pg would reuse the connection
        // meanwhile.
        release: () => connection.release(lost),
      };
    },
  };
}
