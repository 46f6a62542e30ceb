import type { Version } from '../../core/detector.js';
import { groupBy } from '../../core/lists.js';
import { versionName } from '../../core/names.js';
import type { Scope } from '../../platform/database/scope.js';
import { runDetector, type RunOptions } from '../detection/index.js';
import { loadParts } from '../evaluation/index.js';
import { requireTwoReleases } from '../revisions/index.js';
import { groupByIntent, groupByTask, type Labelled } from './groups.js';
import { selectMembers, type Member } from './queries/members.js';
import { both, type Both, type ReleasePart, type ReleaseSample } from './sample.js';

/** Computes the results that cost nothing, within the budget of `run`. */
export async function loadReleaseSample(
  scope: Scope,
  version: Version,
  releases: Both<string>,
  pairBy?: string,
  run?: RunOptions,
): Promise<{ sample: ReleaseSample; members: Both<Labelled[]> }> {
  await requireTwoReleases(scope, releases);
  const judged: Both<Member[]> = [
    await judgedMembers(scope, version, releases[0], run),
    await judgedMembers(scope, version, releases[1], run),
  ];
  const keys = judged.map((all) => all.map(({ key }) => key));
  const { draws, parts } = await loadParts(scope, version, keys);
  const members = both(judged, (all, index) =>
    all.map((member): Labelled => {
      const row = parts[index]?.rows.get(member.key);
      // The id was used again for a run of another release, so the label is about that release's work.
      return row?.stale && row.release !== releases[index] ? member : { ...member, row };
    }),
  );
  const { intents, placeOf } = await groupByIntent(scope, members);
  const sample = {
    question: version.question,
    detector: versionName(version),
    draws,
    intents,
    pairs: pairBy === undefined ? null : await groupByTask(scope, releases, members, pairBy),
    releases: both(members, (all, index) => ({
      release: releases[index],
      ...countResults(all),
      rows: all.flatMap(({ row, ...member }) =>
        row ? { ...row, results: [resultOf(member)], intent: placeOf(member) } : [],
      ),
      frame: parts[index]?.frame ?? [],
    })),
  };
  return { sample, members };
}

async function judgedMembers(scope: Scope, version: Version, release: string, run?: RunOptions) {
  const select = () => selectMembers(scope.db, scope.project.id, release, version.id);
  const members = await select();
  const revisions = members.flatMap(({ verdict, erased, revision_id }) =>
    verdict || erased ? [] : revision_id,
  );
  if (!revisions.length) return members;
  await runDetector(scope, version, { ...run, revisions });
  return select();
}

function resultOf({ verdict, score, reason }: Member): ReleasePart['rows'][number]['results'][number] {
  return verdict && { verdict, score: score ?? 0, ...(reason && { reason }) };
}

function countResults(members: Member[]): Omit<ReleasePart, 'release' | 'rows' | 'frame'> {
  const judged = members.filter(({ verdict }) => verdict && verdict !== 'error');
  const sum = (key: 'claims' | 'undecided_claims') => judged.reduce((all, one) => all + (one[key] ?? 0), 0);
  const flagged = judged.filter(({ verdict }) => verdict === 'unsupported');
  return {
    n: members.length,
    judged: judged.length,
    with_claim: judged.filter(({ verdict }) => verdict !== 'no_claim').length,
    claims: sum('claims'),
    undecided_claims: sum('undecided_claims'),
    flags: [...groupBy(flagged, ({ reason }) => reason)].map(([reason, { length }]) => ({
      reason,
      count: length,
    })),
  };
}
