// A sample as weighted units: the labelled set, or the population that the draws stand for.
import type { LabelValue } from '../../../core/label.js';
import type { Verdict } from '../../../core/result.js';
import { inclusion } from '../../../stats/design.js';
import type { Decision, Row, Weighted } from '../../../stats/sample.js';
import { shuffleKey } from '../draw.js';
import { labelsCounted, type Results, type Sample, type Scored } from '../sample.js';
import { verdictOf } from '../scored.js';

/** One interaction with a label that counts, or `count` similar interactions without one. */
export interface Unit {
  results: Results;
  label: LabelValue | null;
  /** Null: it had no chance of a label. */
  weight: number | null;
  count: number;
  row?: Scored;
  /** It has no label, and a remote version has not run on it. */
  notRun?: boolean;
}

export function labelledUnits(rows: Scored[]): Unit[] {
  return rows.map((row) => ({ results: row.results, label: row.label, weight: 1, count: 1, row }));
}

/** The rows, ignoring labels that were given with the verdict in view. */
export function blindRows(rows: Scored[]): Scored[] {
  return rows
    .filter(({ blind }) => blind !== null)
    .map((row) => (row.blind ? { ...row, ...row.blind } : row));
}

/** A stratum whose members are all excluded or erased can never get a label, so it is removed from the frame. */
function liveStrata({ strata }: Sample['draws'][number]): Set<string> {
  return new Set(
    strata.filter(({ size, excluded, erased }) => excluded + erased < size).map(({ name }) => name),
  );
}

interface Population {
  /** What the figures cover. Empty if no drawn label counts. */
  units: Unit[];
  /** `units`, plus the interactions that are left out until their draw has more labels. */
  framed: Unit[];
}

/**
 * The population is the frames of the draws in which every interaction had a chance of a label. So a queue that has
 * just begun, or one of flags only, does not make an existing figure undefined. If there is no such draw, it is the
 * frames of the draws that have begun, and some figures are undefined. Without `uses`, it also has the interactions
 * outside every frame, if those are labelled in full.
 */
export function populationOf(
  sample: Pick<Sample, 'draws' | 'frame' | 'rows' | 'not_run'>,
  uses?: (draw: Sample['draws'][number]) => boolean,
): Population {
  const draws = sample.draws.flatMap((draw, index) =>
    (uses?.(draw) ?? true) && draw.strata.some(labelsCounted)
      ? [{ ...draw, index, key: shuffleKey(draw), live: liveStrata(draw) }]
      : [],
  );
  const weightOf = (strata: (string | null)[], label: Unit['label']) => {
    // Draws with the same order pick the same items first, so only the one with the largest labelled share counts.
    const chances = new Map<string, number>();
    for (const { index, key, strata: all } of draws) {
      const stratum = all.find(({ name }) => name === strata[index]);
      if (!stratum) continue;
      // What a fully labelled stratum still lacks may be the hardest cases, so the intervals give it the drawn weight.
      const counted = !label && stratum.others ? stratum.counted || 1 : labelsCounted(stratum);
      chances.set(key, Math.max(chances.get(key) ?? 0, counted / stratum.size));
    }
    const chance = inclusion([...chances.values()]);
    return chance ? 1 / chance : null;
  };
  const members = [
    ...sample.frame.map((cell) => ({ ...cell, label: null })),
    ...blindRows(sample.rows).flatMap((row) => {
      if (!row.drawn) return [];
      const { strata, counted_in } = row.drawn;
      const counted = draws.some(({ index }) => counted_in.includes(index));
      return [{ strata, results: row.results, count: 1, label: counted ? row.label : null, row }];
    }),
  ].map((member) => ({
    weight: weightOf(member.strata, member.label),
    notRun: Boolean(sample.not_run?.sampled_from) && !member.label && member.results.includes(null),
    // Last, because Node is slow to add keys after a spread.
    ...member,
  }));

  const within = (some: typeof draws) =>
    members.filter(({ strata }) => some.some(({ index, live }) => live.has(strata[index] ?? '')));
  const complete = draws.filter((draw) => within([draw]).every(({ weight }) => weight !== null));
  const outside = blindRows(sample.rows).filter(
    ({ drawn }) => drawn?.counted_in.length === 0 && drawn.strata.every((name) => name === null),
  );
  const newer = draws.length && !uses ? labelledUnits(outside) : [];
  const framed = [...within(draws), ...newer];
  return { units: complete.length ? [...within(complete), ...newer] : framed, framed };
}

export const sizeOf = (units: readonly { count?: number }[]): number =>
  units.reduce((sum, { count = 1 }) => sum + count, 0);

export function weighted({ label, weight, count }: Unit): Weighted {
  return { label: label === 'insufficient_evidence' ? 'insufficient' : label, weight, count };
}

// An error counts as an abstention and an overlooked claim as a pass, so that neither can raise recall.
const DECISIONS: Record<Verdict, Decision> = {
  unsupported: 'flag',
  supported: 'pass',
  no_claim: 'pass',
  insufficient_evidence: 'abstain',
  error: 'abstain',
};

/** Which version of the sample is measured, and at what threshold if not by its own verdicts. */
export interface Reading {
  index: number;
  threshold?: number;
}

type Judged = Pick<Unit, 'results'>;

export function decide(unit: Judged, { index, threshold }: Reading): Pick<Row, 'decision' | 'score'> {
  return { decision: DECISIONS[verdictOf(unit, index, threshold)], score: unit.results[index]?.score ?? 0 };
}

/** Like `decide`, but an interaction without a claim is not eligible. Strata and rates use this. */
export function decideClaim(unit: Judged, reading: Reading): Pick<Row, 'decision' | 'score'> {
  const claimless = unit.results[reading.index]?.verdict === 'no_claim';
  return claimless ? { decision: 'notEligible', score: 0 } : decide(unit, reading);
}

const EITHER: Results = [
  { verdict: 'unsupported', score: 1 },
  { verdict: 'supported', score: 0 },
];

/**
 * A unit that is not run, once for each way that it could be judged. Having no label, it moves no estimate, and so
 * only makes the intervals allow for it on every side.
 */
export function possibilities(unit: Unit): Unit[] {
  const at = unit.notRun ? unit.results.indexOf(null) : -1;
  if (at === -1) return [unit];
  return EITHER.flatMap((result) => possibilities({ ...unit, results: unit.results.with(at, result) }));
}

/** Units that the statistics cannot tell apart become one row. */
export function toRows(units: readonly Unit[], reading: Reading, read = decide): Row[] {
  const rows = new Map<string, Row>();
  for (const unit of units.flatMap(possibilities)) {
    const { decision, score } = read(unit, reading);
    const key = `${decision} ${score} ${unit.label} ${unit.weight}`;
    const alike = rows.get(key);
    if (alike) alike.count = (alike.count ?? 1) + unit.count;
    else rows.set(key, { decision, score, ...weighted(unit) });
  }
  return [...rows.values()];
}
