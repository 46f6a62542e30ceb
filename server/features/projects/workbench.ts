import { DEFAULT_PROJECT } from '../../core/names.js';
import { openDatabase, type DatabaseSettings, type Db } from '../../platform/database/database.js';
import { selectProjects } from '../../platform/database/projects.js';
import { updateBuiltIns } from '../detection/built-ins.js';
import { ensureProject } from '../../platform/projects.js';

export { ping } from '../../platform/database/database.js';
export type { DatabaseSettings };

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
