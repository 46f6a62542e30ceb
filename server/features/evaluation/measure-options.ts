// The options that say how a version is measured, for `evaluate`, `compare` and `report`.
import { Option, type Command } from 'commander';
import { shareSchema } from '../../core/fields.js';
import { parsedBy } from '../../platform/cli/context.js';
import { BASES, DEFAULT_MISS_COST, missCostSchema } from './evaluation.js';

export function basisOption(description: string): Option {
  return new Option('--basis <basis>', description).choices(BASES);
}

export function withMeasureOptions(command: Command): Command {
  const share = parsedBy(shareSchema);
  return command
    .option('--threshold <score>', "flag from this score up, in place of the version's verdicts", share)
    .option('--min-precision <share>', 'find the lowest threshold certified for this precision', share)
    .option(
      '--miss-cost <n>',
      `how many false alarms a miss is worth, for the cheapest threshold (default: ${DEFAULT_MISS_COST})`,
      parsedBy(missCostSchema),
    )
    .addOption(
      basisOption(
        'the figures to lead with, and to use for requirements and thresholds (default for those: labelled)',
      ),
    );
}
