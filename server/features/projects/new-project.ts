import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import { nameSchema } from '../../core/names.js';
import { storable } from '../../core/text.js';
import { validate } from '../../core/validate.js';
import type { Db } from '../../platform/database/database.js';
import { insertProject, selectProject } from '../../platform/database/projects.js';
import type { Scope } from '../../platform/database/scope.js';
import { findProject } from '../../platform/projects.js';
import { updateBuiltIns } from '../detection/index.js';
import { setUpPrivacy } from '../privacy/index.js';

export async function createProject(db: Db, name: string): Promise<Scope> {
  if (!(await setUp(db, name))) throw new InputError(`A project called "${name}" already exists.`);
  return findProject(db, name);
}

export async function ensureProject(db: Db, name: string): Promise<Scope> {
  if (!(await selectProject(db, storable(name)))) await setUp(db, name);
  return findProject(db, name);
}

/** A project starts with the built-in detectors and their questions. False if the name is taken. */
function setUp(root: Db, name: string): Promise<boolean> {
  validate(z.object({ project: nameSchema }), { project: name });
  return root.transaction().execute(async (db) => {
    const project = await insertProject(db, name);
    if (!project) return false;
    await updateBuiltIns({ db, project });
    await setUpPrivacy({ db, project });
    return true;
  });
}
