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

/** What keeps the database from writing, if that is the error. Postgres has no code for EFBIG. */
function lackOfRoom(error: unknown): string | undefined {
  const { code } = error as { code?: string };
  if (code === DISK_FULL) return "The database's disk is full. Free some space, and try again.";
  const isInternal = code === 'XX000' || error instanceof UnavailableError;
  return isInternal && messageOf(error).endsWith('File too large')
    ? 'A file of the database has reached a file size limit. Raise the limit (ulimit -f, or that of the file system), and try again.'
    : undefined;
}

function explained(error: unknown): unknown {
  if (isLost(error))
    return new UnavailableError('The connection to the database was lost. Try again in a moment.');
  const problem = lackOfRoom(error);
  return problem ? new UnavailableError(problem) : error;
}

/** The same pool, with plain error messages for a lost connection, a full disk and a file size limit. */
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
            if (lackOfRoom(error)) full = error;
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

/** For a write that a read can do without, so that reading goes on while the disk is full. */
export function ignoreOutage(error: unknown): void {
  if (!(error instanceof UnavailableError)) throw error;
}
