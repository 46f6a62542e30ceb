import { isRemote } from '../../core/detector.js';
import { versionName } from '../../core/names.js';
import { count, describeCost } from '../../core/text.js';
import { EXIT, parsedBy, type Context } from '../../platform/cli/context.js';
import { openFile } from '../../platform/cli/files.js';
import { openLogs } from '../../platform/cli/folders.js';
import { columns, note, noteRejections } from '../../platform/cli/output.js';
import {
  addDetector,
  findVersion,
  noteOlderLogic,
  readRuleFile,
  showingProgress,
  switchOff,
} from '../detection/index.js';
import { describeComparison } from '../evaluation/index.js';
import { addMeaningOptions, importScores } from '../ingest/index.js';
import { describeMeasured, promote, rollBack, type PromotionPreview } from './promote.js';
import { maxCallsSchema, runVersion } from './run-version.js';
import { describeSuggestions, suggestionsToJson } from './suggestions/output.js';
import { suggestEdits } from './suggestions/suggest.js';
import { UNLABELLED_LIMIT } from './unlabelled.js';

export function defineCommands(context: Context): void {
  const detectors = context.program
    .command('detectors')
    .description('add detector versions, and choose the live one');

  detectors
    .command('add')
    .description('make a YAML rule file the next version of its detector, unless it is unchanged')
    .argument('<file>')
    .action(async (path: string) => {
      const text = await readRuleFile(openFile(path).bytes);
      const { version, created } = await addDetector(await context.scope({ create: true }), text, path);
      const detector = versionName(version);
      const next = ` It is not live, and has made no call. To measure it: saydo run ${detector} --labelled`;
      await context.answer(
        { detector },
        created ? `Added ${detector}.${isRemote(version) ? next : ''}` : `${detector} is already this rule.`,
      );
    });

  const importing = detectors
    .command('import')
    .description("make an outside detector's scores or verdicts its next version")
    .argument('<name>')
    .argument('<file...>')
    .option(
      '--question <name>',
      'the question that the detector answers (default: its earlier one, else "completion")',
    )
    .option('--append', 'fill gaps in the newest version, or in name@N, instead');
  const readMeanings = addMeaningOptions(importing);
  importing.action(
    async (name: string, paths: string[], options: { question?: string; append?: boolean }) => {
      const { files, warnings: skipped } = await openLogs(paths);
      const { version, stored, rejected, warnings } = await importScores(await context.scope(), files, {
        name,
        ...options,
        ...readMeanings(),
      });
      const detector = versionName(version);
      for (const warning of skipped) note(warning);
      for (const warning of warnings) note(`${paths.length > 1 ? name : paths[0]}: ${warning}`);
      noteRejections(rejected);
      if (rejected.length) context.fail(EXIT.badInput);
      await context.answer(
        { detector, ...(rejected.length > 0 && { rejected }), warnings: [...skipped, ...warnings] },
        `Stored ${count(stored, 'result')} as ${detector}${rejected.length ? `; ${count(rejected.length, 'row')} rejected` : ''}.`,
      );
    },
  );

  detectors
    .command('suggest')
    .description("propose edits of a version's rule, from its mistakes on the labels")
    .argument('<detector>')
    .action(async (reference: string) => {
      const scope = await context.scope();
      const version = await findVersion(scope, reference);
      const found = await suggestEdits(scope, version, { limit: UNLABELLED_LIMIT.command });
      if (context.options.json)
        for (const line of found.list.length ? found.warnings : [found.conclusion]) note(line);
      await context.answer(suggestionsToJson(found), describeSuggestions(found));
    });

  const printLiveVersion = ({ version, live, evaluation, comparison, calls }: PromotionPreview) => {
    const [detector, previous] = [versionName(version), live ? versionName(live) : null];
    const lines = [
      detector === previous ? `${detector} is live already.` : `${detector} is live.`,
      ...(calls ? [`Where a server runs with its settings, it ${calls}.`] : []),
      describeMeasured(evaluation),
      ...(comparison && evaluation.labelled.n ? [describeComparison(comparison)] : []),
    ];
    return context.answer({ detector, previous }, lines.join('\n'));
  };

  detectors
    .command('promote')
    .description('make a version live, and print what the labels say of it')
    .argument('<detector>')
    .action(async (reference: string) => {
      const scope = await context.scope();
      await printLiveVersion(await promote(scope, await findVersion(scope, reference), showingProgress()));
    });

  detectors
    .command('rollback')
    .description('go back to the version that was live before')
    .argument('<name>')
    .action(async (reference: string) => {
      const scope = await context.scope();
      await printLiveVersion(
        await rollBack(scope, (await findVersion(scope, reference)).name, showingProgress()),
      );
    });

  detectors
    .command('off')
    .description('switch a detector off, until one of its versions is promoted')
    .argument('<name>')
    .action(async (name: string) => {
      const live = await switchOff(await context.scope(), name);
      const previous = live ? versionName(live) : null;
      await context.answer(
        { detector: null, previous },
        live
          ? `${live.name} is off. To switch it on again, promote ${previous}.`
          : `${name} has no live version.`,
      );
    });

  context.program
    .command('run')
    .description("compute a version's missing results, and count its verdicts")
    .argument('<detector>')
    .option('--labelled', 'only on the labelled revisions')
    .option(
      '--max-calls <n>',
      'for a remote detector: stop after this many calls, retries included',
      parsedBy(maxCallsSchema),
    )
    .action(async (reference: string, options: { labelled?: boolean; maxCalls?: number }) => {
      const scope = await context.scope();
      const version = await findVersion(scope, reference);
      noteOlderLogic(version);
      const errors: string[] = [];
      const { problem, ...outcome } = await runVersion(scope, version, {
        ...options,
        ...showingProgress(),
        onError: (cause) => errors.push(cause),
      });
      const { usage, left, ...counts } = outcome;
      const lines = [versionName(version), columns(Object.entries(counts))];
      if (usage) {
        const cost = usage.cost === null ? '' : `, and cost ${describeCost(usage.cost)}`;
        const tokens = usage.input_tokens + usage.output_tokens;
        lines.push(
          `Made ${count(usage.calls, 'call')}${tokens ? ` with ${count(tokens, 'token')}` : ''}${cost}.`,
        );
        if (left)
          lines.push(`${count(left, 'interaction is', 'interactions are')} not run. Run it again to go on.`);
      }
      if (errors.length)
        note(`${count(errors.length, 'result is an error', 'results are errors')}. The first: ${errors[0]}`);
      if (problem && left) {
        note(`${problem} ${count(left, 'interaction is', 'interactions are')} left undone.`);
        context.fail(EXIT.fault);
      }
      await context.answer(outcome, lines.join('\n'));
    });
}
