import { accessSync, constants, createReadStream, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../core/errors.js';
import { count, excerpt } from '../../core/text.js';
import type { Upload } from '../../importers/upload.js';
import { note } from './output.js';

const CAUSES: Partial<Record<string, string>> = {
  ENOENT: 'no such file or folder',
  EACCES: 'permission denied',
  EFBIG: 'has reached a file size limit',
  EISDIR: 'is a folder, not a file',
};

export function fileError(path: string, error: unknown): InputError {
  const { code = '', message } = error as NodeJS.ErrnoException;
  return new InputError(`${path}: ${CAUSES[code] ?? message}`);
}

/** Checks at once that the file can be read, and opens it when it is needed. `-` is standard input. */
export function openFile(path: string): Upload {
  if (path === '-') return { name: 'stdin', bytes: process.stdin };
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) throw Object.assign(new Error(), { code: 'EISDIR' });
    accessSync(path, constants.R_OK);
    const bytes = (async function* () {
      yield* createReadStream(path, { highWaterMark: 256 * 1024 }) as AsyncIterable<Buffer>;
    })();
    return { name: path, size: stats.size, bytes };
  } catch (error) {
    throw fileError(path, error);
  }
}

/** Files that are often in a folder of logs but are not logs: notes, labels, rules, pictures and code. */
const NOT_A_LOG =
  /\.(md|rst|csv|tsv|xlsx?|ods|ya?ml|toml|html?|pdf|png|jpe?g|gif|svg|zip|py|ipynb|[cm]?[jt]s|sh)(\.gz)?$|^(readme|licen[cs]e|thumbs\.db|desktop\.ini)/i;

const byName = new Intl.Collator('en', { numeric: true }).compare;

/** Hidden entries are left out, and so are links to folders, which can form a loop. */
function* filesIn(folder: string): Generator<{ path: string; name: string }> {
  const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => byName(a.name, b.name));
  for (const entry of entries.filter(({ name }) => !name.startsWith('.') && name !== '__MACOSX')) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) yield* filesIn(path);
    else if (statSync(path).isFile()) yield { path, name: entry.name };
  }
}

/** Like `openFile` for each path, except that a folder stands for the logs in it, at any depth. */
export function openLogs(paths: string[]): Upload[] {
  return paths.flatMap((path) => {
    let files;
    try {
      files = path !== '-' && statSync(path).isDirectory() ? [...filesIn(path)] : undefined;
    } catch (error) {
      throw fileError((error as NodeJS.ErrnoException).path ?? path, error);
    }
    if (!files) return openFile(path);
    const others = files.filter(({ name }) => NOT_A_LOG.test(name)).map(({ name }) => name);
    if (others.length === files.length) throw new InputError(`${path}: the folder holds no logs`);
    if (others.length)
      note(`${path}: skipped ${count(others.length, 'file')}: ${excerpt(others.join(', '), 200)}`);
    return files.filter(({ name }) => !NOT_A_LOG.test(name)).map((file) => openFile(file.path));
  });
}
