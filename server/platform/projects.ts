import { roleIn, type Caller } from '../core/access.js';
import { NotFoundError } from '../core/errors.js';
import type { Project } from '../core/project.js';
import { storable } from '../core/text.js';
import type { Db } from './database/database.js';
import { selectProject, selectProjects } from './database/projects.js';
import type { Scope } from './database/scope.js';
import { reportFailure } from './repeat.js';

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

/** A failure in one project does not hold up the others. */
export async function forEachProject(db: Db, run: (scope: Scope) => Promise<unknown>): Promise<void> {
  for (const project of await selectProjects(db)) await run({ db, project }).catch(reportFailure);
}
