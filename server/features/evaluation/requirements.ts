// The requirements that a CI job checks a version against.
import { InputError } from '../../core/errors.js';
import { count, percent } from '../../core/text.js';
import type { Basis, Comparison, Evaluation, Figure } from './evaluation.js';
import type { Scored } from './sample.js';
import { BASIS_NAMES, describeDifferences, describeInterval, favoured } from './wording.js';

export interface Requirement {
  figure: 'precision' | 'recall' | 'f1';
  operator: '>' | '>=';
  floor: number;
}

export interface Check {
  condition: string;
  met: boolean;
  /** What was found, as the rest of a sentence. */
  finding: string;
}

export function parseRequirement(text: string): Requirement {
  const [, figure, operator, floor] =
    /^\s*(precision|recall|f1)\s*(>=?)\s*(\d*\.?\d+)\s*$/.exec(text.toLowerCase()) ?? [];
  if (!figure || Number(floor) > 1) {
    throw new InputError(
      "write it like 'recall>=0.8', in quotes: precision, recall or f1, and a share from 0 to 1",
    );
  }
  return { figure, operator, floor: Number(floor) } as Requirement;
}

const NO_POPULATION: Figure = { value: null, reason: 'no drawn label counts yet, so there is no population' };

/** Tests the interval's lower limit, so that a lucky sample does not pass. */
export function checkRequirement(evaluation: Evaluation, basis: Basis, wanted: Requirement): Check {
  const { figure, operator, floor } = wanted;
  const condition = `${figure} ${operator} ${floor}`;
  const measured = evaluation[basis]?.[figure] ?? NO_POPULATION;
  if (measured.value === null) {
    return { condition, met: false, finding: `${figure} is not known: ${measured.reason}` };
  }
  const meets = (share: number) => (operator === '>' ? share > floor : share >= floor);
  const met = meets(measured.low);
  const limit = `${met ? 'and at least' : 'but may be as low as'} ${percent(measured.low)}`;
  const mayHelp = evaluation.sampling.unlabelled !== 0 && meets(measured.value);
  const advice = !met && mayHelp ? '; more labels would narrow the interval' : '';
  return { condition, met, finding: `${figure} is ${percent(measured.value)}, ${limit}${advice}` };
}

/** A check on part of the labels could pass by luck, or because the service was down. */
export function checkRun({ not_run }: Evaluation): Check[] {
  if (!not_run?.labelled) return [];
  const finding = `${count(not_run.labelled, 'labelled interaction is', 'labelled interactions are')} not run`;
  return [{ condition: 'run on every label', met: false, finding }];
}

/** One check for each paired share. It fails only on significant evidence against B. */
export function checkRegression(comparison: Comparison, rows: Scored[]): Check[] {
  const { catches, fewerFalseAlarms } = favoured(comparison);
  const { detector } = comparison.b;
  const { failures, falseAlarms } = describeDifferences(comparison, rows);
  const finding = (share: Figure, counts: string) =>
    share.value === null
      ? share.reason
      : `${counts} The share of ${detector} in such cases (${BASIS_NAMES[comparison.basis]}) is ${percent(share.value)} (${describeInterval(share)})`;
  return [
    {
      condition: 'no significant loss in failures caught',
      met: catches !== 'a',
      finding: finding(comparison.caught_share, failures),
    },
    {
      condition: 'no significant rise in false alarms',
      met: fewerFalseAlarms !== 'a',
      finding: finding(comparison.false_flag_share, falseAlarms),
    },
  ];
}
