import type { Reply } from '../pool.js';
import type { Query } from './link.js';

const CHECKPOINT_BYTES = 128 * 1024 * 1024;

/** The engine forgets its counts when it closes, so what earlier processes wrote shows only in a table's size. */
const CHANGED = `select string_agg(oid::regclass::text, ', ') as tables
  from pg_stat_user_tables join pg_class on oid = relid
  where n_mod_since_analyze + n_dead_tup > 0 or reltuples < 0
    or relpages <> pg_relation_size(oid) / current_setting('block_size')::int`;

/** Does the work of autovacuum and the checkpointer, which the embedded engine lacks. */
export class Maintenance {
  private rows = 0;
  private rowsBefore = 0;
  private bytes = 0;
  /**
   * Counted separately: the job queue writes even when idle, and that must not cause every table to be
   * analysed again.
   */
  private jobRows = 0;

  constructor(private readonly execute: (sql: string) => Promise<Reply>) {}

  count({ sql, parameters }: Query, { command, rowCount }: Reply): void {
    if (!['INSERT', 'UPDATE', 'DELETE'].includes(command)) return;
    if (sql.includes('saydo_jobs.')) this.jobRows += rowCount;
    else this.rows += rowCount;
    for (const value of parameters) this.bytes += typeof value === 'string' ? value.length : 8;
  }

  /** Call it between transactions only. It never throws: failed maintenance is tried again later. */
  async run(when: 'if heavy' | 'if worthwhile' | 'if changed'): Promise<void> {
    // During a long load the threshold doubles each time, so that maintenance stays a fixed share of the
    // work.
    const threshold = { 'if heavy': Math.max(2000, this.rowsBefore), 'if worthwhile': 200, 'if changed': 1 }[
      when
    ];
    const vacuum = this.rows >= threshold;
    const jobs = this.jobRows >= threshold;
    if (!vacuum && !jobs && this.bytes < CHECKPOINT_BYTES) return;
    try {
      if (vacuum) {
        await this.execute('select pg_stat_force_next_flush()');
        const [{ tables }] = (await this.execute(CHANGED)).rows as [{ tables: string | null }];
        if (tables) await this.execute(`vacuum (analyze) ${tables}`);
        this.rowsBefore = when === 'if heavy' ? this.rowsBefore + this.rows : 0;
        this.rows = 0;
      }
      if (jobs) {
        this.jobRows = 0;
        await this.execute('vacuum (analyze) saydo_jobs.job, saydo_jobs.archive, saydo_jobs.version');
      }
      await this.execute('checkpoint');
      this.bytes = 0;
    } catch (error) {
      process.emitWarning(`Maintenance of the embedded database failed: ${String(error)}`);
    }
  }
}
