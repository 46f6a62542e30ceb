// Computes a report's figures from its rows. It is pure, and both freezing and verifying use it.
import { sha256 } from '../../core/hash.js';
import { stringifyJson } from '../../core/json.js';
import {
  describeComparison,
  describeEvaluation,
  measure,
  measureChange,
  populationOf,
} from '../evaluation/index.js';
import { measureAgreement } from '../review/index.js';
import type { Report } from './format-2.js';

type Figures = Pick<Report, 'conclusion' | 'evaluations' | 'comparison' | 'agreement'>;
export type Inputs = Omit<Report, keyof Figures>;

export function figuresOf(inputs: Omit<Inputs, 'number' | 'created_at'>): Figures {
  const { threshold, min_precision, miss_cost, basis } = inputs.settings;
  const options = {
    threshold: threshold ?? undefined,
    minPrecision: min_precision ?? undefined,
    missCost: miss_cost ?? undefined,
    basis: basis ?? undefined,
  };
  const a = measure(inputs, 0, options);
  const agreement = measureAgreement(inputs.opinions);
  if (inputs.versions.length === 1) {
    return { conclusion: describeEvaluation(a), evaluations: [a], comparison: null, agreement };
  }
  const [b, comparison] = [measure(inputs, 1, options), measureChange(inputs, options.basis)];
  return {
    conclusion: describeComparison({ a, b, ...comparison }, inputs.rows),
    evaluations: [a, b],
    comparison,
    agreement,
  };
}

/** The same however the JSON is indented or its keys are ordered. */
export function fingerprintOf(document: unknown): string {
  return sha256(stringifyJson(document, { sortKeys: true }));
}

export function weightsOf(report: Report): Map<string, number> {
  const { units } = populationOf(report);
  return new Map(
    units.flatMap(({ row, label, weight }) => (row && label && weight ? [[row.interaction, weight]] : [])),
  );
}
