import { InvalidArgumentError } from 'commander';
import { messageOf } from '../../core/errors.js';
import { EXIT, type Context } from '../../platform/cli/context.js';
import { note } from '../../platform/cli/output.js';
import { requireWritable, writeText } from '../../platform/cli/writing.js';
import { diffRules, findAndRunVersion } from '../detection/index.js';
import { comparisonSummary, evaluationSummary } from './ci-summary.js';
import { compare, evaluate } from './evaluate.js';
import { isExact, type Basis } from './evaluation.js';
import { basisOption, withMeasureOptions } from './measure-options.js';
import type { MeasureOptions } from './measure.js';
import { printedComparison, printedEvaluation } from './printed-figures.js';
import {
  checkRegression,
  checkRequirement,
  checkRun,
  parseRequirement,
  type Check,
  type Requirement,
} from './requirements.js';
import { hasTooFewLabels } from './wording.js';

function addRequirement(text: string, earlier: Requirement[] = []): Requirement[] {
  try {
    return [...earlier, parseRequirement(text)];
  } catch (error) {
    throw new InvalidArgumentError(`(${messageOf(error)})`);
  }
}

/** Sets the exit code at once, and returns the reasons, which are printed after the conclusion. */
function enforce(context: Context, checks: Check[], lead: string): string[] {
  const failed = checks.filter(({ met }) => !met);
  if (failed.length) context.fail(EXIT.failedCheck);
  return failed.map(({ condition, finding }) => `${lead} The condition “${condition}” fails: ${finding}.`);
}

const SUMMARY = ['--summary <file>', 'append a Markdown summary, fit for a pull request'] as const;

export function defineCommands(context: Context): void {
  withMeasureOptions(context.program.command('evaluate'))
    .description('measure a version against the labels')
    .argument('<detector>')
    .option(
      '--require <condition>',
      "exit 1 unless the interval's lower limit meets it: 'recall>=0.8'",
      addRequirement,
    )
    .option(...SUMMARY)
    .action(
      async (reference: string, options: MeasureOptions & { require?: Requirement[]; summary?: string }) => {
        const { basis = 'labelled', require = [], summary } = options;
        if (summary) requireWritable(summary);
        const scope = await context.scope();
        const version = await findAndRunVersion(scope, reference);
        const { evaluation } = await evaluate(scope, version, options);
        const checks = require.map((wanted) => checkRequirement(evaluation, basis, wanted));
        if (checks.length) checks.push(...checkRun(evaluation));
        const failures = enforce(context, checks, 'Requirement not met.');
        if (summary) await writeText(summary, `${evaluationSummary(evaluation, checks, basis)}\n`, 'a');
        await context.answer(evaluation, printedEvaluation(evaluation, version.source !== null));
        const used = checks.length > 0 || !hasTooFewLabels(evaluation);
        if (used && evaluation.population && !options.basis && !isExact(evaluation)) {
          note(
            'Requirements and thresholds use the labelled set, whose figures can be optimistic. There is an estimate for all traffic: use it with --basis population.',
          );
        }
        for (const failure of failures) note(failure);
      },
    );

  context.program
    .command('compare')
    .description('measure two versions against the same labels')
    .argument('<a>')
    .argument('<b>')
    .addOption(
      basisOption('the figures to lead with and to test (default: population, if the draws allow it)'),
    )
    .option('--fail-on-regression', 'exit 1 if A significantly catches more or raises fewer false alarms')
    .option(...SUMMARY)
    .action(
      async (
        first: string,
        second: string,
        options: { basis?: Basis; failOnRegression?: boolean; summary?: string },
      ) => {
        const { failOnRegression, summary } = options;
        if (summary) requireWritable(summary);
        const scope = await context.scope();
        const [a, b] = [await findAndRunVersion(scope, first), await findAndRunVersion(scope, second)];
        const { comparison, scored } = await compare(scope, a, b, options);
        const checks = failOnRegression
          ? [...checkRegression(comparison, scored), ...checkRun(comparison.b)]
          : [];
        const failures = enforce(context, checks, 'Regression.');
        if (summary) {
          await writeText(
            summary,
            `${comparisonSummary(comparison, scored, checks, diffRules(a.source, b.source))}\n`,
            'a',
          );
        }
        await context.answer(comparison, printedComparison(comparison, scored));
        if (failOnRegression && !comparison.b[comparison.basis]?.n) {
          note('No label counts, so --fail-on-regression has nothing to test.');
        }
        for (const failure of failures) note(failure);
      },
    );
}
