// Computes a comparison of two releases from its sample. It is pure, so a report can be computed again from its rows.
import { difference, direction, shareOf } from '../../stats/difference.js';
import type { Estimate } from '../../stats/interval.js';
import { isFailure, isSound, isUndecided, type Weighted } from '../../stats/sample.js';
import { ratesOf } from '../detection/index.js';
import type { ReleaseComparison, ReleaseFigures } from './comparison.js';
import { asRows, intentsOf, kindsOf, pairsOf } from './figures/breakdowns.js';
import { nextLabels, openQueue } from './figures/next-labels.js';
import { weightedLabels, type Unit, type WeightedLabels } from './figures/weighted-labels.js';
import { both, type Both, type ReleasePart, type ReleaseSample } from './sample.js';

/** A detector that has run on only a part of a release, such as its labelled interactions, gives it no flagged rate. */
const JUDGED_ENOUGH = 0.95;

const CONCLUSIONS = ['b_better', 'unclear', 'a_better'] as const;

export function measureReleases(sample: ReleaseSample): ReleaseComparison {
  const weighted = both(sample.releases, (part) => weightedLabels(sample, part));
  const [inA, inB] = weighted;
  const labels: Both<Unit[]> | undefined = inA && inB ? [inA.units, inB.units] : undefined;
  const sides = both(sample.releases, (part, index) => figuresOf(part, weighted[index], Boolean(labels)));
  const [a, b] = sides;
  const flagsKnown = sides.every(({ flagged_rate }) => flagged_rate !== null);
  const seen = labels ? differenceOf(labels, isFailure) : flagDifference(sides);

  // A release must not win by losing its logs. If it lacks evidence more often, that counts as failing.
  const apparent = labels && seen ? direction(seen) : 0;
  const excess = apparent * ((a.insufficient_share ?? 0) - (b.insufficient_share ?? 0)) > 0;
  const decisive = labels && excess ? differenceOf(labels, (row) => !isSound(row)) : seen;
  const sign = decisive && direction(decisive) === apparent ? apparent : 0;
  // More labels cannot settle it if the missing evidence is as large as the lead.
  const hopeless = excess && apparent * (decisive?.value ?? 0) <= 0;
  return {
    basis: labels ? 'labels' : 'flags',
    conclusion: CONCLUSIONS[sign + 1] ?? 'unclear',
    detector: sample.detector,
    a,
    b,
    difference: seen,
    lost_evidence: sign !== apparent,
    next: sign || hopeless ? null : nextLabels(sample, sides, decisive?.value ?? 0),
    open_labels: openQueue(sample)?.size ?? 0,
    kinds: labels || flagsKnown ? kindsOf(sample, labels) : [],
    intents: intentsOf(sample, labels, flagsKnown),
    pairs: pairsOf(sample),
  };
}

/** B's flagged rate minus A's, if both are known. */
export function flagDifference(sides: Both<ReleaseFigures>): Estimate | null {
  if (sides.some(({ flagged_rate }) => flagged_rate === null)) return null;
  const flags = both(sides, ({ flagged, n, unjudged }) => asRows(flagged, n - unjudged - flagged, null));
  return differenceOf(flags, isFailure);
}

function differenceOf(rows: Both<Weighted[]>, counts: (row: Weighted) => boolean): Estimate | null {
  const [a, b] = both(rows, (own) => shareOf(own, counts));
  return a && b && difference(a, b);
}

/** The estimates are given only if `byLabels`, which needs labels on the other release too. */
function figuresOf(part: ReleasePart, weighted: WeightedLabels | null, byLabels: boolean): ReleaseFigures {
  const { release, n, judged, claims, undecided_claims: undecided } = part;
  const { units = [], samples = 0 } = weighted ?? {};
  const counted = units.filter(({ label }) => label);
  const flagged = part.flags.reduce((sum, { count }) => sum + count, 0);
  const [unjudged, known] = [n - judged, judged > 0 && judged >= JUDGED_ENOUGH * n];
  return {
    release,
    n,
    flagged,
    unjudged,
    flagged_rate: known ? flagged / judged : null,
    failed_share: byLabels ? shareOf(units, isFailure) : null,
    insufficient_share: byLabels ? (shareOf(units, isUndecided)?.value ?? null) : null,
    evidence_coverage: ratesOf({ claims, undecided, unsupported: 0, judged, unjudged }).evidence_coverage,
    claim_share: known ? part.with_claim / judged : null,
    labels: {
      counted: counted.length,
      failed: counted.filter(isFailure).length,
      by_models: counted.filter(({ row }) => row?.source === 'model').length,
      samples,
    },
    left_out: Math.max(0, n - units.reduce((sum, { count }) => sum + count, 0)),
  };
}
