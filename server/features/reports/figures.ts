// What follows from a report's rows. Pure, and the same for freezing a report and for verifying one.
import { sha256 } from '../../core/hash.js';
import { isJsonObject, stringifyJson } from '../../core/json.js';
import type { Report, StoredReport } from './report.js';
import { labelledSample } from '../evaluation/sample.js';
import { describeComparison, describeEvaluation } from '../evaluation/wording.js';
import { measureAgreement } from '../review/agreement.js';
import { populationOf } from '../evaluation/figures/units.js';
import { measureChange } from '../evaluation/measure-change.js';
import { measure } from '../evaluation/measure.js';

export type Figures = Pick<Report, 'conclusion' | 'evaluations' | 'comparison' | 'agreement'>;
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
    conclusion: describeComparison({ a, b, ...comparison }),
    evaluations: [a, b],
    comparison,
    agreement,
  };
}

export function inputsOf(stored: StoredReport): Inputs {
  if (stored.format === 2) return stored;
  const { question, rows, evaluations } = stored;
  return {
    ...stored,
    ...labelledSample(question, [], rows),
    format: 2,
    release: null,
    versions: stored.versions.map((version) => ({ ...version, created_at: null })),
    guideline: null,
    settings: {
      threshold: evaluations[0]?.threshold ?? null,
      min_precision: null,
      miss_cost: null,
      basis: null,
    },
    draws: [],
    opinions: [],
  };
}

/** An older report keeps the figures that it froze, and gets those that it lacks from its rows. */
export function inCurrentFormat(stored: StoredReport): Report {
  if (stored.format === 2) return stored;
  const inputs = inputsOf(stored);
  const computed = figuresOf(inputs);
  return {
    ...inputs,
    conclusion: computed.conclusion,
    evaluations: computed.evaluations.map((one, index) => overlay(one, stored.evaluations[index])),
    comparison: overlay(computed.comparison, stored.comparison),
    agreement: null,
  };
}

function overlay<T>(under: T, over: unknown): T {
  if (!isJsonObject(under) || !isJsonObject(over)) return (over === undefined ? under : over) as T;
  const kept = Object.entries(over).map(([key, value]) => [key, overlay(under[key], value)]);
  return { ...under, ...Object.fromEntries(kept) } as T;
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
