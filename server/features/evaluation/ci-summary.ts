// The outcome of CI checks, short enough for a pull request. It names interactions, but quotes none.
import type { DiffLine } from '../../core/detector.js';
import { basisOf, blockOn, type Basis, type Comparison, type Evaluation } from './evaluation.js';
import { diffBlock, document, figureTable, list, plain, table } from './markdown.js';
import type { Check } from './requirements.js';
import {
  BASIS_NAMES,
  describeComparison,
  describeEvaluation,
  describeLabels,
  figureCell,
  FIGURES,
} from './wording.js';

const MAX_IDS = 20;

function heading(subject: string, checks: Check[]): string {
  const outcome = checks.every(({ met }) => met) ? '✅ Passed: ' : '❌ Failed: ';
  return `### ${checks.length ? outcome : ''}${plain(subject)}`;
}

function checkTable(checks: Check[], basis: Basis): string | false {
  const rows = checks.map(({ condition, met, finding }) => [condition, met ? 'Met' : 'Not met', finding]);
  return rows.length > 0 && table([`Condition (${BASIS_NAMES[basis]})`, 'Outcome', 'Why'], rows);
}

/** The figures that lead, and then those that the checks rest on. */
function mainFigures(evaluations: Evaluation[], checked: Basis): string {
  const lead = basisOf(evaluations);
  const rows = [...new Set([lead, checked === 'labelled' ? checked : lead])].flatMap((basis) =>
    FIGURES.map(({ key, name }) => ({
      name: `${name}, ${BASIS_NAMES[basis]}`,
      values: evaluations.map((evaluation) => figureCell(blockOn(evaluation, basis)[key])),
    })),
  );
  return figureTable(evaluations, rows);
}

function idList(title: string, ids: string[]): string | false {
  const named = ids.slice(0, MAX_IDS).map((id) => plain(id, 80));
  if (ids.length > MAX_IDS) named.push(`and ${(ids.length - MAX_IDS).toLocaleString('en')} more`);
  return ids.length > 0 && `**${title}:** ${named.join(', ')}`;
}

export function evaluationSummary(evaluation: Evaluation, checks: Check[], basis: Basis): string {
  return document([
    heading(evaluation.detector, checks),
    plain(describeEvaluation(evaluation)),
    checkTable(checks, basis),
    mainFigures([evaluation], basis),
    list(describeLabels(evaluation)),
  ]);
}

export function comparisonSummary(comparison: Comparison, checks: Check[], diff?: DiffLine[]): string {
  const { a, b, fixed, broken, basis } = comparison;
  return document([
    heading(`${b.detector} against ${a.detector}`, checks),
    plain(describeComparison(comparison)),
    checkTable(checks, basis),
    mainFigures([a, b], basis),
    idList('Broken', broken),
    idList('Fixed', fixed),
    list(describeLabels(b)),
    diff && `<details><summary>Changes to the rule</summary>\n\n${diffBlock(diff)}\n\n</details>`,
  ]);
}
