import type { Context } from '../../../platform/cli/context.js';
import { openLogs } from '../../../platform/cli/files.js';
import { withPriorityForReviewers } from '../../labels/index.js';
import { importFiles } from '../import-files.js';
import { importInteractions } from '../import-interactions.js';
import { previewFiles } from './preview.js';

export function defineCommands(context: Context): void {
  context.program
    .command('import')
    .description('import interactions from files or folders, in any known format')
    .argument('<file...>')
    .option('--dry-run', 'show what is understood, and store nothing')
    .action(async (paths: string[], { dryRun }: { dryRun?: boolean }) => {
      const files = openLogs(paths);
      if (dryRun) return previewFiles(context, files);
      const scope = await context.scope({ create: true });
      await withPriorityForReviewers(scope.db, () =>
        importFiles(context, files, (file) => importInteractions(scope, file)),
      );
    });
}
