import { SEVERITIES, type Version } from '../../core/detector.js';
import type { Scope } from '../../platform/database/scope.js';
import {
  ALL,
  byGroup,
  ratesOf,
  summarise,
  sumOf,
  trustOf,
  type FlagPattern,
  type Grouping,
  type Rate,
  type Span,
} from '../detection/index.js';
import { dayOf } from './periods.js';

/** Rates from stored results only. Without `by` there is one row, even with no claim. Groups are sorted by name. */
export async function rates(scope: Scope, version: Version, by?: Grouping, span: Span = {}): Promise<Rate[]> {
  if (!by) {
    const { byVersion } = await summarise(scope, span).results([version]);
    return [{ group: ALL, ...ratesOf(sumOf([byVersion(version)])) }];
  }
  const parts = await summarise(scope, span).tallies(version, by === 'release' ? 'day' : by);
  return byGroup(by === 'day' ? parts.map((part) => ({ ...part, group: dayOf(part.time) })) : parts).map(
    (tally) => ({ group: tally.group, ...ratesOf(tally) }),
  );
}

export interface MeanTrust {
  /** From 0 to 100, over the interactions that have a score. */
  mean: number | null;
  scored: number;
  /** How many of those a live version flags. */
  flagged: number;
}

/** `judged` is how many interactions the main detector has a result for. */
export function meanTrustOf(patterns: FlagPattern[], judged: number): MeanTrust {
  const result = { verdict: 'unsupported' as const, claims: [] };
  let [flagged, unscored, pointsDeducted] = [0, 0, 0];
  for (const { interactions, ...counts } of patterns) {
    const flags = SEVERITIES.flatMap((severity) =>
      Array.from({ length: counts[severity] }, () => ({ detector: '', severity, result })),
    );
    if (flags.length) flagged += interactions;
    else unscored += interactions;
    pointsDeducted += interactions * (100 - (trustOf(flags).score ?? 100));
  }
  // Another detector may have flagged what the main one has yet to judge.
  const scored = Math.max(judged - unscored, flagged);
  return { mean: scored ? 100 - pointsDeducted / scored : null, scored, flagged };
}
