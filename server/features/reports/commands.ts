import { extname } from 'node:path';
import { Option } from 'commander';
import { InputError } from '../../core/errors.js';
import { count, excerpt } from '../../core/text.js';
import { EXIT, type Context } from '../../platform/cli/context.js';
import { openFile } from '../../platform/cli/files.js';
import { note, print } from '../../platform/cli/output.js';
import { requireWritable, writeText } from '../../platform/cli/writing.js';
import type { Scope } from '../../platform/database/scope.js';
import { findAndRunVersion, showingProgress } from '../detection/index.js';
import { withMeasureOptions, type MeasureOptions } from '../evaluation/index.js';
import { compareReleases, printedReleases, regressionIn } from '../releases/index.js';
import { freezeReleases } from './release-reports.js';
import { REPORT_FORMATS, type ReportFormat, type Verification } from './report.js';
import { freezeReport, openReport } from './reports.js';
import { verifyReport } from './verify.js';

const MAX_DIFFERENCES_SHOWN = 20;

function describe({
  project,
  report,
  verified,
  checked,
  differences,
  conclusion,
  fingerprint,
}: Verification): string {
  const shown = (value: unknown) => excerpt(JSON.stringify(value), 200);
  const more = differences.length - MAX_DIFFERENCES_SHOWN;
  const subject = `Report ${report} of the project ${project}`;
  return [
    verified
      ? `${subject} is verified: all ${count(checked, 'value')} follow from its rows.`
      : `${subject} is NOT verified: ${count(differences.length, 'value does', 'values do')} not follow from its rows.`,
    ...differences
      .slice(0, MAX_DIFFERENCES_SHOWN)
      .map(({ path, stated, computed }) => `  ${path}: stated ${shown(stated)}, computed ${shown(computed)}`),
    ...(more > 0 ? [`  …and ${more.toLocaleString('en')} more.`] : []),
    `Its rows say: ${conclusion}`,
    `Fingerprint: ${fingerprint}`,
  ].join('\n');
}

/** The format that the file's ending names, else the one that suits the output. */
function formatOf(file: string | undefined, json?: boolean): ReportFormat {
  return (
    REPORT_FORMATS.find((name) => extname(file ?? '').toLowerCase() === `.${name}`) ?? (json ? 'json' : 'md')
  );
}

async function written(scope: Scope, number: number, format: ReportFormat): Promise<string> {
  const { writeReport } = await import('./formats/index.js');
  return writeReport(await openReport(scope, number), format);
}

function defineReleases(context: Context): void {
  context.program
    .command('releases')
    .description('compare releases of the agent')
    .command('compare')
    .description('say whether the release B fails more or less often than A')
    .argument('<a>')
    .argument('<b>')
    .option(
      '--detector <detector>',
      'whose question is asked, and whose flags count (default: the live completion)',
    )
    .option('--pair-by <attribute>', 'list the tasks that got better or worse, as this attribute names them')
    .option(
      '--fail-on-regression',
      'exit 1 if B fails significantly more often or, without labels, is flagged so',
    )
    .option('--out <file>', "also freeze a report, and write it in the format of the file's ending")
    .action(
      async (
        a: string,
        b: string,
        options: { detector?: string; pairBy?: string; failOnRegression?: boolean; out?: string },
      ) => {
        const [{ detector, pairBy, out }, { json, project }] = [options, context.options];
        if (out) requireWritable(out);
        const scope = await context.scope();
        const compared = await compareReleases(scope, { a, b, detector, pair_by: pairBy }, showingProgress());
        const { verdict } = compared;
        const frozen = out && { report: await freezeReleases(scope, compared), file: out };
        if (frozen) await writeText(out, await written(scope, frozen.report, formatOf(out, json)));
        await context.answer({ ...verdict, ...frozen }, printedReleases(verdict, project));
        if (frozen) note(`Wrote report ${frozen.report} to ${out}.`);
        const regression = options.failOnRegression && regressionIn(verdict);
        if (!regression) return;
        note(`The check fails. ${regression}`);
        context.fail(EXIT.failedCheck);
      },
    );
}

export function defineCommands(context: Context): void {
  defineReleases(context);
  const report = withMeasureOptions(context.program.command('report'))
    .description('freeze and export the evaluation of a version, or the comparison of two')
    .argument('<a>')
    .argument('[b]')
    .addOption(
      new Option('--format <format>', "by default the file's ending, else md").choices(REPORT_FORMATS),
    )
    .option('--out <file>', 'write to this file instead of stdout')
    .action(
      async (
        a: string,
        b: string | undefined,
        options: MeasureOptions & { format?: ReportFormat; out?: string },
      ) => {
        const [{ out }, { json }] = [options, context.options];
        const format = options.format ?? formatOf(out, json);
        if (json && !out && format !== 'json')
          throw new InputError(`With --json, a report in ${format} needs --out.`);
        if (out) requireWritable(out);

        const scope = await context.scope();
        const first = await findAndRunVersion(scope, a);
        const number = await freezeReport(
          scope,
          first,
          b ? await findAndRunVersion(scope, b) : undefined,
          options,
        );
        const text = await written(scope, number, format);
        if (!out) return print(text);
        await writeText(out, text);
        await context.answer({ report: number, file: out }, `Wrote report ${number} to ${out}.`);
      },
    );

  report
    .command('verify')
    .description("compute every figure of a report's JSON again, without a database")
    .argument('<file>')
    .action(async (path: string) => {
      const verification = await verifyReport(openFile(path));
      if (!verification.verified) context.fail(EXIT.failedCheck);
      await context.answer(verification, describe(verification));
    });
}
