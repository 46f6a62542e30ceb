// Postgres leaves removed text in its files, and in its log, until that space is used again.
import { messageOf, UnavailableError } from '../../core/errors.js';
import type { Db } from '../../platform/database/database.js';
import { clearLog, isEmbedded, rewriteTables, selectContentBytes } from './queries/files.js';

/** Rewriting this much takes a few seconds, and the embedded engine answers nobody meanwhile. */
const QUICK_BYTES = 100 * 1024 * 1024;

/** Writes the tables that hold content anew, in every project. They are locked meanwhile. */
export async function compact(db: Db): Promise<void> {
  const embedded = await isEmbedded(db);
  await rewriteTables(db, embedded);
  if (embedded) await clearLog(db);
}

/** Whether erasure and masking also clear the database's files. If not, that takes `compact`. */
export async function compactsByItself(db: Db): Promise<boolean> {
  return (await isEmbedded(db)) && (await selectContentBytes(db)) <= QUICK_BYTES;
}

export async function compactIfQuick(db: Db): Promise<void> {
  try {
    if (await compactsByItself(db)) await compact(db);
    else if (await isEmbedded(db)) await clearLog(db);
  } catch (error) {
    throw new UnavailableError(
      `The text was removed, but the database's files may still hold it: ${messageOf(error)}. Run "saydo privacy compact".`,
    );
  }
}
