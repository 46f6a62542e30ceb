import { existsSync } from 'node:fs';
import { InputError } from '../../core/errors.js';
import { DEFAULT_QUESTION } from '../../core/names.js';
import type { Checked } from '../../core/result.js';
import { count, excerpt } from '../../core/text.js';
import { compileRule } from '../../detectors/engine/judge.js';
import { BUILT_INS } from '../../detectors/index.js';
import { ReadingWarnings } from '../../importers/reading-warnings.js';
import type { Rejection } from '../../importers/upload.js';
import { EXIT, type Context } from '../../platform/cli/context.js';
import { openFile } from '../../platform/cli/files.js';
import { openLogs } from '../../platform/cli/folders.js';
import { note, noteRejections } from '../../platform/cli/output.js';
import { builtInJudge, checkFile } from './check.js';
import { withTimeLimit } from './time-limit.js';

async function findJudge(detector: string) {
  const builtIn = builtInJudge(detector);
  if (builtIn) return builtIn;
  if (existsSync(detector)) {
    const { readRule } = await import('./rule-file.js');
    return compileRule(await readRule(openFile(detector).bytes, detector));
  }
  throw new InputError(
    `"${detector}" is neither a rule file nor a built-in detector (${BUILT_INS.map(({ kind }) => kind).join(', ')}).`,
  );
}

function describe(results: Checked[]): string {
  const lines = results.flatMap(({ interaction, verdict, score, findings }) =>
    findings.length
      ? [
          `${interaction}: ${verdict} (score ${score})`,
          ...findings.map(({ reason, quote, message }) => `  ${reason}: “${excerpt(quote, 200)}” ${message}`),
        ]
      : [],
  );
  const flagged = results.filter(({ verdict }) => verdict === 'unsupported').length;
  return [...lines, `Flagged ${flagged} of ${count(results.length, 'interaction')}.`].join('\n');
}

export function defineCommands(context: Context): void {
  context.program
    .command('check')
    .description('judge interactions without a database; exit 1 if any is flagged')
    .argument('<file...>')
    .option('--detector <name|file>', 'a built-in detector or a rule file', DEFAULT_QUESTION)
    .action(async (paths: string[], { detector }: { detector: string }) => {
      const judge = withTimeLimit(await findJudge(detector));
      const results: Checked[] = [];
      const rejected: Rejection[] = [];
      const reading = new ReadingWarnings();
      const { files, warnings } = await openLogs(paths);
      for (const file of files) {
        for await (const outcome of checkFile(judge, file, reading)) {
          if ('message' in outcome) rejected.push(outcome);
          else results.push(outcome);
        }
      }
      if (!results.length && !rejected.length) throw new InputError(`${paths.join(', ')}: holds no records`);
      for (const warning of [...warnings, ...reading.warnings()]) note(warning);
      noteRejections(rejected);
      if (rejected.length) context.fail(EXIT.badInput);
      if (results.some(({ verdict }) => verdict === 'unsupported')) context.fail(EXIT.failedCheck);
      await context.answer(results, describe(results));
    });
}
