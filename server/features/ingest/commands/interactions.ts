import type { Context } from '../../../platform/cli/context.js';
import { openLogs } from '../../../platform/cli/files.js';
import { printAll, printList } from '../../../platform/cli/output.js';
import { withPriorityForReviewers } from '../../labels/index.js';
import { exportInteractions } from '../../revisions/index.js';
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

  context.program
    .command('export')
    .description('write interactions as native JSON Lines')
    .option('--all-revisions', 'earlier revisions too')
    .action(async ({ allRevisions = false }: { allRevisions?: boolean }) => {
      const lines = exportInteractions(await context.scope(), allRevisions);
      await (context.options.json ? printList(lines) : printAll(lines));
    });
}
