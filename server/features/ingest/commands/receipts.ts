import type { Context } from '../../../platform/cli/context.js';
import { openFile } from '../../../platform/cli/files.js';
import { importFiles } from '../import-files.js';
import { importReceipts } from '../receipts/import-receipts.js';

export function defineCommands(context: Context): void {
  context.program
    .command('receipts')
    .description('manage receipts, which record what the business system did')
    .command('import')
    .description('import receipts from CSV, Excel or JSON, before or after their conversations')
    .argument('<file...>')
    .action(async (paths: string[]) => {
      const files = paths.map(openFile);
      const scope = await context.scope({ create: true });
      await importFiles(context, files, (file) => importReceipts(scope, file));
    });
}
