import { DEFAULT_PROJECT } from '../../core/names.js';
import { openDatabase, type DatabaseSettings, type Db } from '../../platform/database/database.js';
import { selectProjects } from '../../platform/database/projects.js';
import type { Scope } from '../../platform/database/scope.js';
import { findProject } from '../../platform/projects.js';
import { updateBuiltIns } from '../detection/index.js';
import { rebuildTraces } from '../ingest/index.js';
import { ensureProject } from './new-project.js';

/** Opens the database and brings it up to date. Close it with `destroy()`. */
export async function openWorkbench(
  settings: DatabaseSettings,
  notify: (message: string) => void,
): Promise<Db> {
  const db = await openDatabase(settings, notify);
  try {
    await ensureProject(db, DEFAULT_PROJECT);
    for (const project of await selectProjects(db)) await updateBuiltIns({ db, project }, notify);
    return db;
  } catch (error) {
    await db.destroy();
    throw error;
  }
}

/** A project with every span that it has received built into interactions. */
export async function openProject(db: Db, name: string, create: boolean): Promise<Scope> {
  const scope = await (create ? ensureProject : findProject)(db, name);
  await rebuildTraces(scope);
  return scope;
}
