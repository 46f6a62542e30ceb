import type { Version } from '../../core/detector.js';
import { InputError, NotFoundError } from '../../core/errors.js';
import { versionName } from '../../core/names.js';
import { storable } from '../../core/text.js';
import { compileRule, type Judge } from '../../detectors/engine/judge.js';
import { parseRule, type Rule } from '../../detectors/engine/rule.js';
import { KINDS } from '../../detectors/index.js';
import { audit } from '../../platform/audit.js';
import { lockProject } from '../../platform/database/projects.js';
import { atomically, type Scope } from '../../platform/database/scope.js';
import type { LiveCause, LiveChange } from './live-change.js';
import { deleteRun, insertRun } from './queries/batches.js';
import { selectLiveChanges, updateLive } from './queries/live.js';
import { insertVersion, selectVersions } from './queries/versions.js';
import { ensureQuestion } from './questions.js';

/** By detector, and then newest first. */
export function listVersions({ db, project }: Scope): Promise<Version[]> {
  return selectVersions(db, project.id);
}

export async function findVersion(scope: Scope, reference: string): Promise<Version> {
  return pickVersion(await listVersions(scope), reference);
}

/** `reference` is `name@N`, or a bare name for the newest version. */
export function pickVersion(versions: Version[], reference: string): Version {
  const found = versions.find((version) => [version.name, versionName(version)].includes(reference));
  if (found) return found;
  const known = newestOfEach(versions).map(versionName).join(', ');
  throw new NotFoundError(`There is no detector "${reference}". The newest versions are: ${known}.`);
}

export function newestOfEach(versions: Version[]): Version[] {
  return versions.filter((version, index) => versions[index - 1]?.name !== version.name);
}

/** The live versions first, and then each detector's newest if that is another. */
export function liveAndNewest(versions: Version[]): Version[] {
  return [...new Set([...versions.filter(({ live }) => live), ...newestOfEach(versions)])];
}

/**
 * A release contains only the current built-in logic, so a version made on older logic cannot run on new
 * interactions.
 */
export function canRun(version: Version): boolean {
  return KINDS.some(({ kind, revision }) => kind === version.kind && revision === version.logicRevision);
}

const compiled = new Map<string, { rule: Rule; judge: Judge }>();

/** Returns undefined for a version that cannot run. */
export function loadVersion(version: Version): { rule: Rule; judge: Judge } | undefined {
  if (!canRun(version) || version.source === null) return undefined;
  if (!compiled.has(version.hash)) {
    const rule = parseRule(version.source);
    compiled.set(version.hash, { rule, judge: compileRule(rule) });
  }
  return compiled.get(version.hash);
}

export function judgeOf(version: Version): Judge | undefined {
  return loadVersion(version)?.judge;
}

/** Makes the rule file its detector's next version, unless the newest version is this very rule. */
export function addDetector(
  scope: Scope,
  text: string,
  file?: string,
): Promise<{ version: Version; created: boolean }> {
  const rule = parseRule(text, file);
  return atomically(scope, async (inner) => {
    await lockProject(inner.db, inner.project.id, 'detectors');
    const newest = (await listVersions(inner)).find(({ name }) => name === rule.name);
    if (newest?.hash === rule.hash && canRun(newest)) return { version: newest, created: false };
    requireSuccessor(newest, { question: rule.question, outside: false });
    await storeRule(inner, rule, newest ? undefined : 'added');
    const version = await findVersion(inner, rule.name);
    await audit(inner, version.live ? 'added and made live' : 'added', versionName(version));
    return { version, created: true };
  });
}

export async function makeLive(
  scope: Scope,
  version: Version,
  cause: LiveCause = 'promoted',
  note = '',
): Promise<void> {
  if (!canRun(version))
    throw new InputError(`${versionName(version)} cannot run on new interactions, so it cannot be live.`);
  await atomically(scope, async (inner) => {
    await lockProject(inner.db, inner.project.id, 'detectors');
    if ((await findVersion(inner, versionName(version))).live) return;
    await setLive(inner, version, cause, note);
    await audit(inner, cause === 'rolled back' ? 'rolled back to' : 'made live', versionName(version));
  });
}

/** Leaves the detector without a live version, and cancels its runs. Returns the version that was live. */
export function switchOff(scope: Scope, reference: string): Promise<Version | undefined> {
  return atomically(scope, async (inner) => {
    const { db, project, actor = null } = inner;
    await lockProject(db, project.id, 'detectors');
    const all = await listVersions(inner);
    const { name } = pickVersion(all, reference);
    const versions = all.filter((version) => version.name === name);
    const live = versions.find((version) => version.live);
    if (!live) return undefined;
    await updateLive(db, project.id, live, { cause: 'switched off', actor, note: '' });
    for (const { id } of versions) await deleteRun(db, id);
    await audit(inner, 'switched off', name);
    return live;
  });
}

/** Hold the project's lock on detectors. Workers then run the version on the interactions so far. */
async function setLive(
  { db, project, actor }: Scope,
  version: Pick<Version, 'id' | 'name' | 'number'>,
  cause: LiveCause,
  note = '',
) {
  await updateLive(db, project.id, version, { cause, actor: actor ?? null, note });
  await insertRun(db, project.id, version.id);
}

/** Oldest first. */
export function listLiveChanges({ db, project }: Scope, detector: string): Promise<LiveChange[]> {
  return selectLiveChanges(db, project.id, detector);
}

/**
 * A bare name can mean any version of a detector, so all versions must answer the same question, and be
 * either all rules or all imported results.
 */
export function requireSuccessor(
  earlier: Version | undefined,
  next: { question: string; outside: boolean },
): void {
  if (!earlier) return;
  if (next.outside !== (earlier.kind === null)) {
    const nature = next.outside ? 'computes its own results' : 'is an outside detector';
    throw new InputError(`${earlier.name} ${nature}. Choose another name.`);
  }
  if (earlier.question !== next.question) {
    throw new InputError(
      `${earlier.name} answers the question "${earlier.question}", not "${next.question}".`,
    );
  }
}

/** Hold the project's lock on detectors. A question that is new starts with the guideline of the rule's kind. */
export async function storeRule(scope: Scope, rule: Rule, live?: LiveCause): Promise<void> {
  const question = await ensureQuestion(scope, rule);
  const { kind, source, hash } = rule;
  const stored = await insertVersion(
    scope.db,
    { project_id: scope.project.id, question_id: question.id, name: rule.name },
    { kind: kind.kind, logic_revision: kind.revision, source, hash, description: storable(rule.description) },
  );
  if (live) await setLive(scope, { ...stored, name: rule.name }, live);
}
