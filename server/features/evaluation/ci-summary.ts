// The outcome of CI checks, short enough for a pull request. It names interactions, but quotes none.
import type { DiffLine } from '../../core/detector.js';
import { describeCaveats } from './advice.js';
import type { Basis, Comparison, Evaluation } from './evaluation.js';
import { diffBlock, document, figureTable, headlineBlocks, list, plain, table } from './markdown.js';
import type { Check } from './requirements.js';
import type { Scored } from './sample.js';
import { BASIS_NAMES, describeComparison, describeEvaluation } from './wording.js';

const MAX_IDS = 20;

function heading(subject: string, checks: Check[]): string {
  const outcome = checks.every(({ met }) => met) ? '✅ Passed: ' : '❌ Failed: ';
  return `### ${checks.length ? outcome : ''}${plain(subject)}`;
}

function checkTable(checks: Check[], basis: Basis): string | false {
  const rows = checks.map(({ condition, met, finding }) => [condition, met ? 'Met' : 'Not met', finding]);
  return rows.length > 0 && table([`Condition (${BASIS_NAMES[basis]})`, 'Outcome', 'Why'], rows);
}

const folded = (title: string, ...blocks: string[]) =>
  [`<details><summary>${title}</summary>`, ...blocks, '</details>'].join('\n\n');

const allFigures = (evaluations: Evaluation[]) =>
  folded('All figures, and what they rest on', figureTable(evaluations), list(describeCaveats(evaluations)));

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
    ...headlineBlocks([evaluation]),
    allFigures([evaluation]),
  ]);
}

export function comparisonSummary(
  comparison: Comparison,
  rows: Scored[],
  checks: Check[],
  diff?: DiffLine[],
): string {
  const { a, b, fixed, broken, basis } = comparison;
  return document([
    heading(`${b.detector} against ${a.detector}`, checks),
    plain(describeComparison(comparison, rows)),
    checkTable(checks, basis),
    ...headlineBlocks([a, b]),
    idList('Broken', broken),
    idList('Fixed', fixed),
    allFigures([a, b]),
    diff && folded('Changes to the rule', diffBlock(diff)),
  ]);
}
