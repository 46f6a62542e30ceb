// Computes figures from a sample. It is pure, so a report's figures can be computed again from the report alone.
import { unreachable, type Row } from '../../stats/sample.js';
import { bestF1, certifyPrecision, GRID, labelsToCertify, leastCost } from '../../stats/thresholds.js';
import { basisOf, DEFAULT_MISS_COST, detailBasisOf, type Basis, type Evaluation } from './evaluation.js';
import { blockOf, summarise } from './figures/block.js';
import { breakdownsOf, claimExtractionOf } from './figures/breakdowns.js';
import { keepPossible } from './figures/known-limits.js';
import { nextStep } from './figures/next-step.js';
import { blindRows, labelledUnits, populationOf, sizeOf, toRows, type Reading } from './figures/units.js';
import { methodOf, type Sample, type Scored } from './sample.js';

export interface MeasureOptions {
  /** Flags by score, in place of the version's own verdicts. */
  threshold?: number;
  minPrecision?: number;
  /** What a miss costs, in false alarms. */
  missCost?: number;
  /** What comes first, and what thresholds rest on. By default an estimate comes first, and they rest on the labels. */
  basis?: Basis;
  /** For a page: without `basis`, the thresholds rest on the same basis as its curve. */
  followCurve?: boolean;
}

/** Measures the sample's version at `index`. */
export function measure(sample: Sample, index: number, options: MeasureOptions = {}): Evaluation {
  const { threshold, minPrecision, missCost = DEFAULT_MISS_COST, followCurve } = options;
  const { rows, question, versions, draws, unlabelled, outlived, unjudged, not_run } = sample;
  const { detector = '', created_at: written = null } = versions[index] ?? {};
  const [method, reading] = [methodOf(sample), { index, threshold }];
  const [labelled, { units }] = [labelledUnits(rows), populationOf(sample)];
  const weighted = units.length ? blockOf(units, reading, 'population', method) : null;
  const population = weighted && method > 1 ? keepPossible(weighted, units, reading) : weighted;
  const lead = options.basis === 'labelled' && method > 1 ? 'labelled' : basisOf([{ population }]);
  const detailBasis = detailBasisOf([{ lead, population }]);
  const basis = options.basis ?? (followCurve ? detailBasis : 'labelled');
  const detailed = detailBasis === 'population' ? units : labelled;

  const tuning = toRows(basis === 'population' ? units : labelled, reading);
  const candidates = method > 1 ? undefined : GRID;
  const blind = basis === 'population' ? tuning : toRows(labelledUnits(blindRows(rows)), reading);
  const having = (test: (row: Scored) => unknown) => rows.filter(test).length;
  const framed = sample.frame.reduce(
    (sum, { count }) => sum + count,
    having(({ drawn }) => drawn),
  );
  const leftOut = sample.unframed + framed - sizeOf(units);
  const inSample = having((row) => isInSample(row, written));

  return {
    detector,
    question,
    threshold: threshold ?? null,
    lead,
    labelled: blockOf(labelled, reading, 'labelled', method),
    population,
    thresholds: {
      basis,
      best_f1: bestF1(tuning, candidates)?.threshold ?? null,
      min_cost: leastCost(tuning, { falseFlag: 1, miss: missCost }, candidates)?.threshold ?? null,
      miss_cost: missCost,
      ...certify(blind, minPrecision, basis),
    },
    labels: {
      person: having(({ source }) => source === 'person'),
      model: having(({ source }) => source === 'model'),
      disputed: having(({ disputed }) => disputed),
      stale: having(({ stale }) => stale),
      uncovered: having(({ results }) => !results[index]),
      in_sample: inSample,
      awaiting_blind: having((row) => row.blind !== undefined),
    },
    ...(not_run && { not_run }),
    since: written && inSample ? since(sample, reading, written) : null,
    sampling: {
      interactions: sizeOf(units),
      left_out: leftOut,
      unlabelled,
      ...(outlived && { outlived }),
      unjudged,
      draws,
    },
    claim_extraction: claimExtractionOf(detailed, index, detailBasis),
    breakdowns: breakdownsOf(detailed, reading, detailBasis),
    next: unjudged || not_run ? null : nextStep(sample, units, population, reading, leftOut),
  };
}

/** Times are ISO strings in UTC, which sort as text. */
function isInSample({ first_labelled_at: labelled }: Scored, written: string | null): boolean {
  return labelled !== undefined && written !== null && labelled < written;
}

function since(sample: Sample, reading: Reading, written: string): Evaluation['since'] {
  const fresh = labelledUnits(sample.rows.filter((row) => !isInSample(row, written)));
  const { units } = populationOf(sample, ({ created_at }) => created_at >= written);
  return {
    labelled: summarise(toRows(fresh, reading), 'labelled'),
    population: units.length ? summarise(toRows(units, reading), 'population') : null,
  };
}

function certify(
  rows: Row[],
  target: number | undefined,
  basis: Basis,
): Pick<Evaluation['thresholds'], 'min_precision' | 'certification'> {
  if (target === undefined) return { min_precision: null, certification: null };
  const { certified } = certifyPrecision(rows, target);
  const incomplete = unreachable(rows) || (basis === 'population' && !rows.length);
  const more = certified || incomplete ? null : labelsToCertify(rows, target);
  const refusal = incomplete ? 'incomplete_sample' : more ? 'too_few_labels' : 'too_imprecise';
  return {
    min_precision: certified?.threshold ?? null,
    certification: {
      target,
      outcome: certified ? 'certified' : refusal,
      recall: certified?.recall ?? null,
      more_labels: more,
    },
  };
}
