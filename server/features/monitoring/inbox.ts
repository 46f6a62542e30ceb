import { LOCAL, may } from '../../core/access.js';
import { ConflictError, InputError, NotFoundError } from '../../core/errors.js';
import { versionName } from '../../core/names.js';
import type { Finding, Result } from '../../core/result.js';
import { storable } from '../../core/text.js';
import { audit } from '../../platform/audit.js';
import { atomically, chunks, type Scope } from '../../platform/database/scope.js';
import { hasAccounts, selectPeople } from '../accounts/index.js';
import {
  findQuestion,
  findVersion,
  liveVersions,
  selectResults,
  selectResultsOf,
  type LiveVersion,
} from '../detection/index.js';
import { giveLabel } from '../labels/index.js';
import { noteMasker } from '../privacy/index.js';
import { findRevision, selectInteractions } from '../revisions/index.js';
import { checkTemplate, helpDeskLink } from './help-desk.js';
import { FINDINGS_PER_PAGE, GROUPS_PER_PAGE, type FindingGroup, type InboxFilter } from './inbox-filter.js';
import { selectHelpDesk, upsertHelpDesk } from './queries/help-desks.js';
import {
  byPrecedence,
  selectFindingGroups,
  selectFlags,
  selectRevisionIdsInRange,
  upsertFollowUps,
  type FollowUp,
  type RevisionIdRange,
} from './queries/inbox.js';

const MASKED_AT_ONCE = 200;

/** The live versions' findings in groups, the most severe and the largest amounts first. */
export async function readInbox(scope: Scope, filter: InboxFilter) {
  const live = await liveVersions(scope);
  const rows = live.length ? await selectFindingGroups(scope.db, live, filter) : [];
  const { groups = 0, findings = 0 } = rows[0] ?? {};
  return {
    detectors: live.map(({ name }) => name),
    groups: rows.map((row) => ({
      ...row,
      version: live.find(({ id }) => id === row.version_id) as LiveVersion,
    })),
    totals: { groups, findings },
    pages: Math.ceil(groups / GROUPS_PER_PAGE),
  };
}

async function findLive(scope: Scope, name: string) {
  const live = await liveVersions(scope);
  const version = live.find((one) => one.name === name);
  if (!version) throw new NotFoundError(`There is no live detector "${name}".`);
  return { live, version };
}

/** Findings begin with one for each unsupported claim. */
function flagsIn(result?: Result): Finding[] {
  return (
    result?.findings.slice(0, result.claims.filter(({ verdict }) => verdict === 'unsupported').length) ?? []
  );
}

/**
 * Each item has all of the detector's flags on its interaction, because one label applies to them all. Each flag
 * has what other detectors say about the same words.
 */
export async function readFindings(scope: Scope, group: FindingGroup) {
  const { live, version } = await findLive(scope, group.detector);
  const rows = await selectFlags(scope.db, live, group);
  const ids = rows.map(({ revision_id }) => revision_id);
  const sharing = byPrecedence(live).includes(version) ? byPrecedence(live) : [version];
  const results = new Map<LiveVersion, Map<number, Result>>();
  for (const one of sharing) results.set(one, await selectResultsOf(scope.db, one.id, ids));
  const [template, interactions] = [
    await helpDeskOf(scope),
    new Map(await selectInteractions(scope.db, ids)),
  ];
  const items = rows.map((row) => {
    const interaction = interactions.get(row.revision_id);
    const flagsOf = (one: LiveVersion) => flagsIn(results.get(one)?.get(row.revision_id));
    const sameAs = ({ event, quote }: Finding, versions: LiveVersion[]) =>
      versions.flatMap((one) => {
        const same = quote && flagsOf(one).find((other) => other.event === event && other.quote === quote);
        return same ? { detector: one.name, reason: same.reason } : [];
      });
    const [findings, place] = [flagsOf(version), sharing.indexOf(version)];
    return {
      ...row,
      tenant: interaction?.tenant,
      findings: [...findings.splice(row.position, 1), ...findings]
        .filter((finding) => !sameAs(finding, sharing.slice(0, place)).length)
        .map((finding) => ({ ...finding, also: sameAs(finding, sharing.slice(place + 1)) })),
      helpDesk: template && interaction ? helpDeskLink(template, interaction) : undefined,
    };
  });
  const { total = 0, newest = 0 } = rows[0] ?? {};
  const { guideline } = await findQuestion(scope, version.question);
  return { version, guideline, items, total, newest, pages: Math.ceil(total / FINDINGS_PER_PAGE) };
}

export type Inbox = Awaited<ReturnType<typeof readInbox>>;
export type Findings = Awaited<ReturnType<typeof readFindings>>;

/** A finding as a page showed it. */
interface SeenFinding {
  id: string;
  revision: number;
  version: string;
  position: number;
  guideline: number;
}

/** Confirms or dismisses a finding. That is a hand-picked label, given with the verdict in view. */
export async function judgeFinding(scope: Scope, reviewer: string, seen: SeenFinding, confirmed: boolean) {
  const [version, revision] = [
    await findVersion(scope, seen.version),
    await findRevision(scope, seen.id, seen.revision),
  ];
  const result = (await selectResults(scope.db, revision.id, [version.id])).get(version.id);
  const { reason, event } = result?.findings[seen.position] ?? {};
  const names = [versionName(version)];
  return giveLabel(
    scope,
    revision,
    confirmed ? { label: 'unsupported', reason, event: event ?? undefined } : { label: 'supported' },
    {
      reviewer,
      question: await findQuestion(scope, version.question),
      guideline: seen.guideline,
      routedBy: names,
      onScreen: names,
      verdictShown: true,
    },
  );
}

/** Those who can act on a finding. */
export async function listAssignees(scope: Scope): Promise<string[]> {
  if (!(await hasAccounts(scope.db))) return [LOCAL.name];
  const people = await selectPeople(scope.db);
  return people.filter((person) => may(person, scope.project.id, 'manage')).map(({ name }) => name);
}

async function updateFollowUps(
  scope: Scope,
  group: FindingGroup,
  range: RevisionIdRange,
  change: FollowUp,
): Promise<number> {
  const { live } = await findLive(scope, group.detector);
  const changed = await upsertFollowUps(scope.db, live, group, range, change);
  if (!changed) throw new ConflictError('This has changed since the page was loaded. Load it again.');
  return changed;
}

/** Without a name, it removes the assignee. This and the next two functions return how many findings they changed. */
export async function assignFindings(
  scope: Scope,
  group: FindingGroup,
  range: RevisionIdRange,
  name?: string,
) {
  if (name && !(await listAssignees(scope)).includes(name)) {
    throw new InputError(`"${name}" is not an admin of this project, and so could not act on a finding.`);
  }
  return updateFollowUps(scope, group, range, { assignee: name ?? null });
}

export async function resolveFindings(
  scope: Scope,
  group: FindingGroup,
  range: RevisionIdRange,
  by: string,
  text?: string,
) {
  let note = storable(text?.trim() ?? '');
  if (!note) throw new InputError('Say in a note how it was resolved.');
  // All get the same note, so it must hide what is private in any of them.
  const { live } = await findLive(scope, group.detector);
  const ids = await selectRevisionIdsInRange(scope.db, live, group, range);
  for (const batch of chunks(ids, MASKED_AT_ONCE)) {
    const mask = await noteMasker(scope, batch);
    note = batch.reduce((sofar, id) => mask(id, sofar), note);
  }
  return updateFollowUps(scope, group, range, { resolvedBy: by, note });
}

export function reopenFindings(scope: Scope, group: FindingGroup, range: RevisionIdRange) {
  return updateFollowUps(scope, group, range, { reopen: true });
}

export function helpDeskOf({ db, project }: Scope): Promise<string | undefined> {
  return selectHelpDesk(db, project.id);
}

/** An empty template removes the links. */
export async function setHelpDesk(scope: Scope, typed: string): Promise<void> {
  const template = typed.trim();
  if (template) checkTemplate(template);
  await atomically(scope, async (inner) => {
    if (template === ((await helpDeskOf(inner)) ?? '')) return;
    await upsertHelpDesk(inner.db, inner.project.id, template);
    await audit(inner, 'set the help desk to', template || 'none');
  });
}
