import { NO_CLAIM } from '../../../core/label.js';
import { precisionOf, recallOf } from '../../../stats/metrics.js';
import type { Row } from '../../../stats/sample.js';
import {
  DIMENSIONS,
  type Basis,
  type Dimension,
  type Evaluation,
  type Group,
  type Summary,
} from '../evaluation.js';
import type { Scored } from '../sample.js';
import { flags, verdictOf } from '../scored.js';
import { figure, wordsForEmptyFigure, summarise } from './block.js';
import { decide, possibilities, toRows, type Reading, type Unit } from './units.js';

const MAX_GROUPS = 30;

/** The groups that a row belongs to. Null stands for having no release, tool, tenant or reason. */
const GROUPS: Record<Dimension, (row: Scored, reading: Reading) => (string | null)[]> = {
  release: ({ release }) => [release],
  tool: ({ tools }) => (tools?.length ? tools : [null]),
  tenant: ({ tenant }) => [tenant],
  reason: ({ label, reason }) => (label === 'unsupported' ? [reason] : []),
  finding: (row, { index, threshold }) =>
    flags(row, index, threshold) ? [row.results[index]?.reason ?? null] : [],
};

// Only failures have a label's reason and only flags a finding, so the other figure would always be 100%.
const MEANINGLESS: Partial<Record<Dimension, Partial<Group>>> = {
  reason: { precision: { value: null, reason: 'every label here is a failure' } },
  finding: { recall: { value: null, reason: 'everything here is flagged' } },
};

export function breakdownsOf(units: Unit[], reading: Reading, basis: Basis): Evaluation['breakdowns'] {
  // Any unlabelled interaction may belong to any group, so every group's intervals allow for all of them.
  const unlabelled = toRows(
    units.filter(({ label }) => !label),
    reading,
    (unit) => ({ ...decide(unit, reading), score: 0 }),
  );
  const breakdown = (dimension: Dimension): Group[] => {
    const groups = new Map<string | null, Unit[]>();
    for (const unit of units) {
      for (const group of unit.label && unit.row ? GROUPS[dimension](unit.row, reading) : []) {
        if (!groups.get(group)?.push(unit)) groups.set(group, [unit]);
      }
    }
    if (groups.size === 1 && groups.has(null)) return [];
    return [...groups]
      .sort(([, a], [, b]) => b.length - a.length)
      .slice(0, MAX_GROUPS)
      .map(([group, members]) => {
        const having = (flagged: boolean, label: Unit['label']) =>
          members.filter(
            (unit) => unit.label === label && (decide(unit, reading).decision === 'flag') === flagged,
          ).length;
        return {
          group,
          ...summarise([...toRows(members, reading), ...unlabelled], basis),
          ...MEANINGLESS[dimension],
          caught: having(true, 'unsupported'),
          missed: having(false, 'unsupported'),
          false_alarms: having(true, 'supported'),
        };
      });
  };
  return Object.fromEntries(DIMENSIONS.map((name) => [name, breakdown(name)])) as Evaluation['breakdowns'];
}

/** Measures "there is a claim here" as if it were the flag. A crash finds no claim. */
export function claimExtractionOf(units: Unit[], index: number, basis: Basis): Summary {
  const words = wordsForEmptyFigure(basis);
  const rows = units.flatMap(possibilities).map((unit): Row => {
    const found = !['no_claim', 'error'].includes(verdictOf(unit, index));
    const claims = unit.label !== 'supported' || unit.row?.reason !== NO_CLAIM;
    const label = unit.label && (claims ? 'unsupported' : 'supported');
    return { decision: found ? 'flag' : 'pass', score: 0, label, weight: unit.weight, count: unit.count };
  });
  const n = rows.filter(({ label }) => label).length;
  // If no label has the reason no_claim, "supported" does not say whether anything was claimed.
  if (!rows.some(({ label }) => label === 'supported')) {
    const unknown = figure(null, `no ${words.label} has the reason ${NO_CLAIM}`);
    return { n, precision: unknown, recall: unknown };
  }
  return {
    n,
    precision: figure(precisionOf(rows), `it finds no claim in anything ${words.labelled}`, rows),
    recall: figure(recallOf(rows), `nothing ${words.labelled} makes a claim`, rows),
  };
}
