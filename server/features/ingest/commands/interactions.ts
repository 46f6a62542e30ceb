import { recordDefaultsSchema } from '../../../core/interaction.js';
import { validate } from '../../../core/validate.js';
import type { Context } from '../../../platform/cli/context.js';
import { openLogs } from '../../../platform/cli/folders.js';
import { importFiles } from '../import-files.js';
import { importInteractions } from '../import-interactions.js';
import { previewFiles } from './preview.js';

export function defineCommands(context: Context): void {
  context.program
    .command('import')
    .description('import interactions from files or folders, in any known format')
    .argument('<file...>')
    .option('--release <name>', 'the release of records that name none')
    .option('--tenant <name>', 'the tenant of records that name none')
    .option('--dry-run', 'show what is understood, and store nothing')
    .action(async (paths: string[], { dryRun, ...given }: { dryRun?: boolean }) => {
      const defaults = validate(recordDefaultsSchema, given);
      const { files, warnings } = await openLogs(paths);
      if (dryRun) return previewFiles(context, files, defaults, warnings);
      const scope = await context.scope({ create: true });
      await importFiles(context, files, (file) => importInteractions(scope, file, defaults), warnings);
    });
}
