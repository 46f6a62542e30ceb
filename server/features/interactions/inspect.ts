import type { Version } from '../../core/detector.js';
import { versionName } from '../../core/names.js';
import { verdictAt, type Result } from '../../core/result.js';
import type { Scope } from '../../platform/database/scope.js';
import {
  findQuestion,
  listVersions,
  liveAndNewest,
  ruleOf,
  runDetector,
  selectResults,
  selectStandIns,
  shownVersion,
  trustOf,
  tryRules,
} from '../detection/index.js';
import { changesSinceLabel, selectLabelledSet, selectLabels } from '../labels/index.js';
import { findRevision, splitBySize } from '../revisions/index.js';
import { markFindings } from './finding-marks.js';
import { withHints } from './hints.js';

export interface VersionResult {
  version: Version;
  result: Result;
}

function tried({ version, result }: VersionResult, threshold?: number): VersionResult {
  const verdict = verdictAt(result, threshold);
  const findings = verdict === 'supported' ? [] : result.findings;
  return { version, result: { ...result, verdict, findings } };
}

/**
 * One revision with the results of each detector's live and newest version, and the interaction's labels.
 * `detector` adds that version, and makes its question the one asked unless `question` names another.
 * `threshold` is tried on that version, and leaves the trust score as it is.
 */
export async function inspectInteraction(
  scope: Scope,
  id: string,
  which: { revision?: number; detector?: string; question?: string; threshold?: number } = {},
) {
  const revision = await findRevision(scope, id, which.revision);
  const versions = await listVersions(scope);
  const focus = shownVersion(versions, which.detector, which.question);
  const question = await findQuestion(scope, which.question ?? focus.question);
  // On an erased interaction, the version that was live then speaks for a later one.
  const live = versions.filter((version) => version.live);
  const standIns =
    revision.erased &&
    (await selectStandIns(
      scope.db,
      live.map((version) => version.id),
      revision.id,
      revision.erased.at,
    ));
  const speakingFor = new Map(live.map((version) => [standIns?.get(version.id) ?? version.id, version]));
  const wanted = new Set([focus, ...liveAndNewest(versions)]);
  const shown = versions.filter((version) => wanted.has(version) || speakingFor.has(version.id));

  // The page of a large record does not wait for every detector. Workers supply the other results.
  const { large } = await splitBySize(scope.db, [revision.id]);
  if (!focus.off) await runDetector(scope, focus, { revisions: large });
  const stored = await selectResults(
    scope.db,
    revision.id,
    shown.map((version) => version.id),
  );
  const lacking = shown.filter((version) => !stored.has(version.id) && !version.off);
  const computed = await tryRules(revision.erased || large.length ? [] : lacking, revision.document);
  const own = shown.flatMap((version): VersionResult[] => {
    const result = stored.get(version.id) ?? computed.get(version.id);
    return result ? [{ version, result }] : [];
  });
  const trust = trustOf(
    own.flatMap(({ version, result }) => {
      const current = speakingFor.get(version.id);
      const severity = current && ruleOf(current)?.severity;
      return severity ? [{ detector: versionName(version), severity, result }] : [];
    }),
  );

  const results = own.map((one) => (one.version === focus ? tried(one, which.threshold) : one));

  // Findings are marked for one version of each detector: the one asked for, else the live one.
  const marked = results.filter(({ version }) =>
    version.name === focus.name ? version.id === focus.id : version.live,
  );
  const marks = markFindings(
    marked.map(({ version, result }) => ({ detector: versionName(version), result })),
  );

  const labels = await selectLabels(scope.db, scope.project.id, { family: revision.interaction_id });
  const [inForce] = await selectLabelledSet(scope.db, question.id, revision.interaction_id);
  const { source } = withHints(revision.document, versions, versionName(focus));
  const changes =
    inForce && (await changesSinceLabel(scope, question, revision, Math.max(...inForce.label_ids)));
  return { changes, revision, focus, question, source, results, marks, trust, labels, inForce };
}

export type Inspection = Awaited<ReturnType<typeof inspectInteraction>>;
