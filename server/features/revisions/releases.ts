import { InputError } from '../../core/errors.js';
import { excerpt } from '../../core/text.js';
import type { Scope } from '../../platform/database/scope.js';
import { selectReleases } from './queries/releases.js';

const MAX_NAMED = 10;

/** Refuses names that are not two different releases of the project. */
export async function requireTwoReleases({ db, project }: Scope, names: string[]): Promise<void> {
  if (names.length !== 2 || names[0] === names[1]) throw new InputError('Name two different releases.');
  const known = (await selectReleases(db, project.id)).map(({ release }) => release);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const newest = known.slice(-MAX_NAMED).map((name) => `"${excerpt(name, 80)}"`);
  const others = known.length
    ? `The newest are ${newest.join(', ')}. A record that is imported again under the same id leaves its earlier release, so give each run ids of its own.`
    : 'None names a release: give records a "release", or import them with --release.';
  throw new InputError(`No interaction has the release "${excerpt(unknown, 80)}". ${others}`);
}
