import { Option } from 'commander';
import { timeSchema } from '../../core/fields.js';
import { versionName } from '../../core/names.js';
import { percent, toWords } from '../../core/text.js';
import { parseTime } from '../../core/time.js';
import { parsedBy, type Context } from '../../platform/cli/context.js';
import { columns } from '../../platform/cli/output.js';
import { findAndRunVersion, GROUPINGS, summarise, type Grouping, type Span } from '../detection/index.js';
import { describeBasis, rates } from './rates.js';

const shown = (rate: number | null) => (rate === null ? 'undefined' : percent(rate));

export function defineCommands(context: Context): void {
  const time = parsedBy(timeSchema.transform(parseTime));
  context.program
    .command('rates')
    .description('print the share of claims that a version flags, and the share that it can decide')
    .argument('<detector>')
    .addOption(new Option('--by <group>').choices(GROUPINGS))
    .option('--from <time>', 'only interactions from this day or time on', time)
    .option('--to <time>', 'only interactions before this day or time', time)
    .action(async (reference: string, { by, ...span }: Span & { by?: Grouping }) => {
      const scope = await context.scope();
      const version = await findAndRunVersion(scope, reference);
      const rows = await rates(scope, version, by, span);
      const table = columns([
        [toWords(by ?? 'group'), 'Claims', 'Unsupported rate', 'Evidence coverage', 'No result'],
        ...rows.map((row) => [
          row.group ?? `(no ${by})`,
          row.claims,
          shown(row.unsupported_rate),
          shown(row.evidence_coverage),
          row.unjudged,
        ]),
      ]);
      const { interactions, settled, byVersion } = await summarise(scope, span).results([version]);
      const notes = describeBasis(version, { ...byVersion(version), arriving: interactions - settled });
      await context.answer(rows, [versionName(version), table, ...notes].join('\n'));
    });
}
