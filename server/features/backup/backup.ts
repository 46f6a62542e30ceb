import { once } from 'node:events';
import { Readable, type Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { InputError, messageOf, UnavailableError } from '../../core/errors.js';
import { peek, type Bytes } from '../../importers/bytes.js';
import type { Upload } from '../../importers/upload.js';
import { connect, type DatabaseSettings, type Db } from '../../platform/database/database.js';
import { MIGRATION_NAMES } from '../../platform/database/migrate.js';
import { ARCHIVE_FORMAT, headSchema, markSchema, type ArchiveHead, type RowCounts } from './archive.js';
import type { Column } from './queries/catalog.js';
import { dump } from './queries/dump.js';
import { beginLoading, type TableLoader } from './queries/load.js';

const BATCH_LENGTH = 2_000_000;
const NEWLINE = 10;

/** Writes an archive of every project, and ends the stream. */
export async function backUp(db: Db, out: Writable): Promise<RowCounts> {
  // The embedded engine is blocked during a backup, so speed matters more than size.
  const gzip = createGzip({ level: 1 });
  const failing = new AbortController();
  const written = pipeline(gzip, out).catch((error: unknown) => failing.abort(error));
  try {
    const counts = await dump(db, async (text) => {
      if (!gzip.write(text)) await once(gzip, 'drain', { signal: failing.signal });
    });
    gzip.end();
    await written;
    failing.signal.throwIfAborted();
    return counts;
  } catch (error) {
    gzip.destroy();
    throw failing.signal.aborted ? failing.signal.reason : error;
  }
}

async function* linesOf(source: Bytes): AsyncGenerator<string, undefined> {
  const [head, bytes] = await peek(source, 2);
  const gunzip = head[0] === 0x1f && head[1] === 0x8b && createGunzip({ chunkSize: 256 * 1024 });
  // A failure of either end reaches the loop below.
  if (gunzip) pipeline(Readable.from(bytes), gunzip).catch(() => {});
  let begun: Uint8Array[] = [];
  for await (const chunk of (gunzip || bytes) as AsyncIterable<Uint8Array>) {
    let start = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
      yield Buffer.concat([...begun, chunk.subarray(start, end)]).toString();
      begun = [];
    }
    begun.push(chunk.subarray(start));
  }
}

function parsed(line = ''): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

function readHead(line: string | undefined): ArchiveHead {
  const value = parsed(line);
  const newer = (release = 'a newer release') =>
    new InputError(`it was made by Saydo ${release}, which is newer than this one; upgrade first`);
  if ((headSchema.pick({ saydo_archive: true }).safeParse(value).data?.saydo_archive ?? 0) > ARCHIVE_FORMAT)
    throw newer('in a later format');
  const head = headSchema.safeParse(value).data;
  if (!head) throw new InputError('this is not an archive made by `saydo backup`');
  if (head.migrations.some((name, index) => name !== MIGRATION_NAMES[index])) throw newer(head.release);
  return head;
}

/** Reads to the very end, where gzip keeps its checksum. */
async function loadRows(loader: TableLoader, lines: AsyncIterable<string>): Promise<RowCounts> {
  const counts = new Map<string, number>();
  let current: { table: string; columns: Column[] } | undefined;
  let [batch, length] = [[] as string[], 0];
  let expected: RowCounts | undefined;
  async function flush() {
    if (!current || !batch.length) return;
    await loader.insert(current.table, current.columns, batch);
    counts.set(current.table, (counts.get(current.table) ?? 0) + batch.length);
    [batch, length] = [[], 0];
  }

  for await (const line of lines) {
    if (expected) throw new Error('something follows its end');
    if (current && line.startsWith('[')) {
      batch.push(line);
      if ((length += line.length) > BATCH_LENGTH) await flush();
      continue;
    }
    await flush();
    const mark = markSchema.safeParse(parsed(line)).data;
    if (!mark) throw new Error('the line is neither a row nor the start of a table');
    if ('end' in mark) {
      expected = mark.end;
      continue;
    }
    const known = loader.tables.get(mark.table) ?? [];
    const columns = mark.columns.flatMap((name) => known.find((column) => column.name === name) ?? []);
    if (!known.length || columns.length !== known.length || mark.columns.length !== known.length) {
      throw new Error(`the table ${mark.table} is not as its migrations made it`);
    }
    current = { table: mark.table, columns };
    counts.set(mark.table, 0);
  }
  if (!expected) throw new Error('it is cut short');
  const short = [...loader.tables.keys()].find((table) => (counts.get(table) ?? -1) !== expected[table]);
  if (short) throw new Error(`rows of ${short} are missing`);
  return Object.fromEntries(counts);
}

/** Reads an archive into a database that is not in use, wholly or not at all. */
export async function restore(
  settings: DatabaseSettings,
  { name, bytes }: Upload,
  notify: (message: string) => void,
): Promise<RowCounts> {
  let line = 0;
  const lines = (async function* () {
    for await (const text of linesOf(bytes)) {
      line++;
      yield text;
    }
  })();
  const damaged = (error: unknown): never => {
    if (error instanceof UnavailableError) throw error;
    const cause = error instanceof InputError ? error.message : `the archive is damaged: ${messageOf(error)}`;
    throw new InputError(`${name}:${Math.max(line, 1)}: ${cause}. Nothing was restored.`);
  };

  const head = await lines
    .next()
    .then(({ value }) => readHead(value ?? undefined))
    .catch(damaged);
  const db = connect(settings, notify, { alone: true });
  try {
    return await db.transaction().execute(async (inner) => {
      const loader = await beginLoading(inner, head.migrations);
      const counts = await loadRows(loader, lines).catch(damaged);
      await loader.finish().catch(damaged);
      return counts;
    });
  } finally {
    await db.destroy();
  }
}
