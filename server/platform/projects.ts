import { z } from 'zod';
import { roleIn, type Caller } from '../core/access.js';
import { InputError, NotFoundError } from '../core/errors.js';
import { nameSchema } from '../core/names.js';
import type { Project } from '../core/project.js';
import { storable } from '../core/text.js';
import { validate } from '../core/validate.js';
import { insertProject, selectProject, selectProjects } from './database/projects.js';
import { updateBuiltIns } from '../features/detection/built-ins.js';
import type { Db, Scope } from './database/scope.js';

export const listProjects = selectProjects;

/** The only projects whose names the caller may learn. */
export async function projectsOf(db: Db, caller: Caller): Promise<Project[]> {
  return (await selectProjects(db)).filter(({ id }) => roleIn(caller, id));
}

export async function findProject(db: Db, name: string): Promise<Scope> {
  const project = await selectProject(db, storable(name));
  if (project) return { db, project };
  const names = (await selectProjects(db)).map((known) => known.name);
  throw new NotFoundError(`There is no project "${name}". The projects are: ${names.join(', ')}.`);
}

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
    return true;
  });
}
