import { z } from 'zod';
import type { Version } from '../../core/detector.js';
import { groupBy } from '../../core/lists.js';
import { byName, excerpt } from '../../core/text.js';
import type { Scope } from '../../platform/database/scope.js';
import { listVersions, selectResults, shownVersion, type RunOptions } from '../detection/index.js';
import { readPassage } from '../evaluation/index.js';
import { findRevision } from '../revisions/index.js';
import type { ReleaseComparison, ReleaseExample, ReleaseVerdict } from './comparison.js';
import { intentOf, referenceTo, taskOf, type Labelled } from './groups.js';
import { loadReleaseSample } from './load-sample.js';
import { measureReleases } from './measure.js';
import type { Both, Reference, ReleaseSample } from './sample.js';
import { describeReleases } from './wording.js';

const EXAMPLES = 3;

export const releaseRequestSchema = z.object({
  a: z.string().describe('The earlier release'),
  b: z.string().describe('The release to judge'),
  detector: z.string().optional().describe('By default the live completion'),
  pair_by: z.string().optional().describe('An attribute that names the task, to list those that changed'),
});

export type ReleaseRequest = z.infer<typeof releaseRequestSchema>;

/** What a report keeps. It holds references in place of words. */
export interface Compared {
  sample: ReleaseSample;
  comparison: ReleaseComparison;
  examples: ReleaseExample[];
}

export async function compareReleases(scope: Scope, request: ReleaseRequest, run?: RunOptions) {
  const version = shownVersion(await listVersions(scope), request.detector);
  const { sample, members } = await loadReleaseSample(
    scope,
    version,
    [request.a, request.b],
    request.pair_by,
    run,
  );
  const comparison = measureReleases(sample);
  const compared: Compared = { sample, comparison, examples: pickExamples(comparison, members) };
  return { ...compared, verdict: await withWords(scope, version, compared) };
}

/** Failures of the release that fails more: one of each kind in turn, from the kind that it has most in excess. */
function pickExamples({ basis, difference, kinds, a, b }: ReleaseComparison, members: Both<Labelled[]>) {
  const ofA = (difference?.value ?? 0) < 0;
  const failures = members[ofA ? 0 : 1].flatMap(({ row, ...member }) => {
    const label = row && !row.stale ? row.label : undefined;
    // A flag that a reviewer has cleared is no example of a failure.
    const failed =
      (basis === 'labels' ? label : (member.verdict === 'unsupported' && label) || member.verdict) ===
      'unsupported';
    const reason = (basis === 'labels' && row?.reason) || member.reason;
    return failed && !member.erased ? { ...referenceTo(member), release: (ofA ? a : b).release, reason } : [];
  });
  const byKind = groupBy(failures, ({ reason }) => reason);
  const ordered = (ofA ? kinds.toReversed() : kinds).map(({ reason }) => byKind.get(reason) ?? []);
  return Array.from({ length: EXAMPLES }, (_, turn) => ordered.flatMap((own) => own[turn] ?? []))
    .flat()
    .slice(0, EXAMPLES);
}

/** Looks up the intents, tasks and quotes that the comparison refers to. What has been erased since is null. */
export async function withWords(
  scope: Scope,
  version: Version,
  { comparison, examples }: Omit<Compared, 'sample'>,
): Promise<ReleaseVerdict> {
  const read = ({ interaction, revision }: Reference) => findRevision(scope, interaction, revision);
  const { intents, pairs } = structuredClone(comparison);
  for (const group of intents.groups)
    group.intent = (group.of && intentOf((await read(group.of)).interaction)) ?? null;
  for (const tasks of pairs ? [pairs.better, pairs.worse] : []) {
    for (const one of tasks)
      one.task = taskOf((await read(one.b)).interaction, pairs?.attribute ?? '') ?? null;
    tasks.sort((x, y) => byName(x.task ?? '', y.task ?? ''));
  }
  const quoted: ReleaseExample[] = [];
  for (const example of examples) {
    const { id, interaction, erased } = await read(example);
    const result = erased ? undefined : (await selectResults(scope.db, id, [version.id])).get(version.id);
    const { words } = readPassage(interaction.events, result ?? { findings: [], claims: [] });
    const finding = result?.verdict === 'unsupported' ? result.findings[0]?.message : undefined;
    quoted.push({ ...example, quote: erased ? null : excerpt(words?.quote ?? '', 200), finding });
  }
  return { summary: describeReleases(comparison), ...comparison, intents, pairs, examples: quoted };
}
