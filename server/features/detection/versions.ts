import { isRemote, type Version } from '../../core/detector.js';
import { InputError, NotFoundError } from '../../core/errors.js';
import { versionName } from '../../core/names.js';
import { storable } from '../../core/text.js';
import { parseRule, RULE_KINDS, type Rule } from '../../detectors/engine/rule.js';
import { audit } from '../../platform/audit.js';
import { lockProject } from '../../platform/database/projects.js';
import { atomically, type Scope } from '../../platform/database/scope.js';
import type { LiveCause, LiveChange } from './live-change.js';
import { deleteRun, insertRun } from './queries/batches.js';
import { selectLiveChanges, updateLive } from './queries/live.js';
import { deleteQueued } from './queries/remote-queue.js';
import { insertVersion, selectVersions } from './queries/versions.js';
import { ensureQuestion, guidelineFor } from './questions.js';
import { freeze, gateOf, withGate } from './remote/freeze.js';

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
  return RULE_KINDS.some(({ kind, revision }) => kind === version.kind && revision === version.logicRevision);
}

const parsed = new Map<string, Rule>();

/** Returns undefined for a version that cannot run. */
export function ruleOf(version: Version): Rule | undefined {
  if (!canRun(version) || version.source === null) return undefined;
  if (!parsed.has(version.hash)) parsed.set(version.hash, parseRule(version.source));
  return parsed.get(version.hash);
}

/** The rule as a version would hold it now. */
export async function frozenRule(scope: Scope, rule: Rule): Promise<Rule> {
  return isRemote(rule.kind)
    ? freeze(rule, await listVersions(scope), await guidelineFor(scope, rule))
    : rule;
}

/** Makes the rule file its detector's next version, unless the newest version is this very rule. */
export function addDetector(
  scope: Scope,
  text: string,
  file?: string,
): Promise<{ version: Version; created: boolean }> {
  const given = parseRule(text, file);
  return atomically(scope, async (inner) => {
    await lockProject(inner.db, inner.project.id, 'detectors');
    const rule = await frozenRule(inner, given);
    const newest = (await listVersions(inner)).find(({ name }) => name === rule.name);
    if (newest?.hash === rule.hash && canRun(newest)) return { version: newest, created: false };
    requireSuccessor(newest, { question: rule.question, outside: false });
    await storeRule(inner, rule, newest || isRemote(rule.kind) ? undefined : 'added');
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
    const before = await listVersions(inner);
    if (pickVersion(before, versionName(version)).live) return;
    await setLive(inner, version, cause, note);
    await followGate(inner, before, version, { live: true, added: false });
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
    for (const { id } of versions) {
      await deleteRun(db, id);
      await deleteQueued(db, id);
    }
    await audit(inner, 'switched off', name);
    return live;
  });
}

/** Hold the project's lock on detectors. Workers then give the interactions so far the results that cost nothing. */
async function setLive(
  { db, project, actor }: Scope,
  version: Pick<Version, 'id' | 'name' | 'number'>,
  cause: LiveCause,
  note = '',
) {
  const previous = (await selectVersions(db, project.id)).find(
    ({ name, live }) => live && name === version.name,
  );
  if (previous) await deleteQueued(db, previous.id, { live: true });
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
  const before = await listVersions(scope);
  const stored = await insertVersion(
    scope.db,
    { project_id: scope.project.id, question_id: question.id, name: rule.name },
    { kind: kind.kind, logic_revision: kind.revision, source, hash, description: storable(rule.description) },
  );
  if (live) await setLive(scope, { ...stored, name: rule.name }, live);
  await followGate(
    scope,
    before,
    { ...stored, name: rule.name, kind: kind.kind },
    { live: Boolean(live), added: true },
  );
}

/**
 * Gives successors to the remote detectors whose `only_if` names the detector of `next`. Their newest version follows
 * its newest, and their live version its live one.
 */
async function followGate(
  scope: Scope,
  before: Version[],
  next: Pick<Version, 'name' | 'number' | 'kind'>,
  change: { live: boolean; added: boolean },
): Promise<void> {
  if (isRemote(next)) return;
  const follows = ({ source }: Version) => gateOf(parseRule(source ?? ''))?.split('@')[0] === next.name;
  const successorOf = ({ source }: Version) => withGate(parseRule(source ?? ''), next);
  async function add(rule: Rule): Promise<Version> {
    await storeRule(scope, rule);
    const added = await findVersion(scope, rule.name);
    await audit(scope, `followed ${versionName(next)} with`, versionName(added));
    return added;
  }
  for (const newest of newestOfEach(before).filter(isRemote)) {
    const live = before.find((one) => one.live && one.name === newest.name);
    const last = change.added && follows(newest) ? successorOf(newest) : parseRule(newest.source ?? '');
    if (live && change.live && follows(live)) {
      const rule = successorOf(live);
      const version = before.find((one) => one.hash === rule.hash && canRun(one)) ?? (await add(rule));
      if (version.id !== live.id) await setLive(scope, version, 'upgraded', `Follows ${versionName(next)}.`);
      if (live === newest) continue;
    }
    // A bare name must still mean the newest edit, also after the live version has got a successor.
    if ((await findVersion(scope, newest.name)).hash !== last.hash) await add(last);
  }
}
