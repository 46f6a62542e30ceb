import type { Project } from '../../core/project.js';
import type { Db } from './database.js';

/** The database and the project that an operation works on. */
export interface Scope {
  db: Db;
  project: Project;
  /** Who is acting, for the audit log. Absent for what Saydo does by itself. */
  actor?: string;
}

/** Runs `work` in one transaction, or in the one that `scope` is already in. */
export function atomically<T>(scope: Scope, work: (scope: Scope) => Promise<T>): Promise<T> {
  if (scope.db.isTransaction) return work(scope);
  return scope.db.transaction().execute((db) => work({ ...scope, db }));
}

export function* chunks<T>(items: readonly T[], size: number): Generator<T[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}
