import { CompiledQuery, sql } from 'kysely';
import type PgBoss from 'pg-boss';
import { messageOf, UnavailableError } from '../../core/errors.js';
import { sha256 } from '../../core/hash.js';
import type { Db } from './database.js';
import { HISTORY } from './migrate.js';

export type Jobs = PgBoss;
export type QueueSettings = PgBoss.Queue;

/**
 * pg-boss, on Saydo's own connections. Its schema holds nothing that cannot be made again: it may be left out of
 * a backup, and only processes that do background work load it.
 */
export async function openJobs(
  db: Db,
  queues: QueueSettings[],
  onError: (error: unknown) => void,
): Promise<Jobs> {
  const { default: Boss } = await import('pg-boss');
  const schema = await schemaOf(db);
  const bossOn = (connection: Db, options: PgBoss.ConstructorOptions) =>
    new Boss({
      ...options,
      db: {
        executeSql: (text, values) => connection.executeQuery(CompiledQuery.raw(oneStatement(text), values)),
      },
      schema,
      schedule: false,
    }).on('error', onError);

  try {
    await db.transaction().execute(async (inner) => {
      // Two processes that create queues at once would deadlock.
      await sql`lock table ${sql.table(HISTORY)} in exclusive mode`.execute(inner);
      const installer = await bossOn(inner, { supervise: false }).start();
      for (const queue of queues) await installer.createQueue(queue.name, queue);
    });
  } catch (error) {
    // On a full disk, the queues of the last start will do.
    if (!(error instanceof UnavailableError))
      throw new UnavailableError(`Cannot set up the job queue in the schema ${schema}: ${messageOf(error)}`);
  }
  return bossOn(db, {
    migrate: false,
    // This is what notices a dead worker.
    maintenanceIntervalSeconds: 5,
    // Longer than the period of any scheduled job. Once a job has left the queue, unfinished work is queued
    // again.
    archiveCompletedAfterSeconds: 660,
    deleteAfterMinutes: 1,
  }).start();
}

/** Installations that share a database, each in a schema of its own, must not take each other's jobs. */
async function schemaOf(db: Db): Promise<string> {
  const { rows } = await sql<{ name: string }>`select current_schema() as name`.execute(db);
  const name = rows[0]?.name ?? 'public';
  return name === 'public' ? 'saydo_jobs' : `saydo_jobs_${sha256(name).slice(0, 8)}`;
}

/**
 * pg-boss sends a transaction as one script. The embedded engine takes single statements only, and on a server a
 * script that failed would leave its pooled connection inside the transaction.
 */
function oneStatement(text: string): string {
  const script = /^\s*BEGIN;([^]*)COMMIT;\s*$/.exec(text)?.[1];
  return script ? `do $block$ begin execute $script$ ${script} $script$; end $block$` : text;
}
