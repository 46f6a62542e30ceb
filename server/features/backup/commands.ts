import { createWriteStream, openSync, renameSync, rmSync, statSync } from 'node:fs';
import { InputError } from '../../core/errors.js';
import { count } from '../../core/text.js';
import type { Context } from '../../platform/cli/context.js';
import { fileError, openFile } from '../../platform/cli/files.js';
import { note } from '../../platform/cli/output.js';
import type { Db } from '../../platform/database/database.js';
import type { RowCounts } from './archive.js';
import { backUp, restore } from './backup.js';

function summarise(file: string, { projects = 0, interactions = 0, labels = 0 }: RowCounts) {
  const text = `${count(projects, 'project')}, ${count(interactions, 'interaction')} and ${count(labels, 'label')}`;
  return { document: { file, projects, interactions, labels }, text };
}

/** Writes to a temporary file, and renames it only when the archive is complete and on disk. */
async function backUpTo(db: Db, path: string): Promise<RowCounts> {
  const partial = `${path}.${process.pid}.partial`;
  try {
    const counts = await backUp(
      db,
      createWriteStream('', { fd: openSync(partial, 'wx', 0o600), flush: true }),
    );
    renameSync(partial, path);
    return counts;
  } catch (error) {
    throw (error as NodeJS.ErrnoException).syscall ? fileError(path, error) : error;
  } finally {
    rmSync(partial, { force: true });
  }
}

export function defineCommands(context: Context): void {
  context.program
    .command('backup')
    .description('write an archive of every project; - is standard output')
    .argument('<file>')
    .action(async (path: string) => {
      if (path === '-') {
        if (process.stdout.isTTY || context.options.json)
          throw new InputError('An archive is not text: name a file, or redirect the output.');
        return note(
          `Backed up ${summarise(path, await backUp(await context.database(), process.stdout)).text}.`,
        );
      }
      const there = statSync(path, { throwIfNoEntry: false });
      if (there && (there.size > 0 || !there.isFile()))
        throw new InputError(`${path}: exists already; choose another name`);
      const { document, text } = summarise(path, await backUpTo(await context.database(), path));
      await context.answer(document, `Backed up ${text} to ${path}.`);
    });

  context.program
    .command('restore')
    .description('read an archive into a database that is not in use')
    .argument('<file>')
    .action(async (path: string) => {
      const { document, text } = summarise(
        path,
        await restore(context.environment.database, openFile(path), note),
      );
      await context.answer(document, `Restored ${text}.`);
    });
}
