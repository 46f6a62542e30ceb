// Figures take a while with many labels, and people go back and forth between the pages that show them.
import { isRemote, type Version } from '../../core/detector.js';
import { identityOf } from '../../platform/database/database.js';
import type { Scope } from '../../platform/database/scope.js';
import { canRun, countResults, listVersions } from '../detection/index.js';
import { selectStamp } from './queries/stamp.js';

const MOST_KEPT = 6;

const kept = new WeakMap<object, Map<string, unknown>>();

/** What `compute` last gave for this version and options, if it was final and nothing has changed since. */
export async function remembered<T>(
  scope: Scope,
  version: Version,
  options: object,
  compute: () => Promise<{ value: T; isFinal: boolean }>,
): Promise<T> {
  const { db, project } = scope;
  // A rule's missing results are computed. Other versions have only those that they were given.
  const given = (isRemote(version) || !canRun(version)) && (await countResults(db, version.id));
  const stamp = await selectStamp(db, project.id, version.questionId);
  const key = JSON.stringify([version.id, options, given, stamp, await listVersions(scope)]);

  const known = kept.get(identityOf(db)) ?? new Map<string, unknown>();
  kept.set(identityOf(db), known);
  if (known.has(key)) return known.get(key) as T;
  const { value, isFinal } = await compute();
  if (isFinal) known.set(key, value);
  for (const old of [...known.keys()].slice(0, -MOST_KEPT)) known.delete(old);
  return value;
}
