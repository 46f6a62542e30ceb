import { InputError, messageOf, NotFoundError } from '../../core/errors.js';
import type { Bytes } from '../../importers/bytes.js';
import type { Located } from '../../importers/json-values.js';
import type { ImportSummary, Rejection, Upload } from '../../importers/upload.js';
import { lockProject } from '../../platform/database/projects.js';
import { atomically, type Scope } from '../../platform/database/scope.js';
import { inBackground } from '../../platform/in-parallel.js';
import { batchSize, waitForReviewers } from '../../platform/review-priority.js';
import { maskerOf, type Masker } from '../privacy/index.js';
import { importStopped } from './import-stopped.js';
import type { ImportKind, ImportRun } from './import-summary.js';
import {
  addToImport,
  countImports,
  countRejections,
  endImport,
  insertImport,
  insertRejections,
  selectImports,
  selectRejections,
  upsertDailyImport,
} from './queries/imports.js';
import { selectLastRevisionId } from './queries/traces.js';
import { staleLabelWarnings } from './stale-labels.js';

const BATCH_RECORDS = 200;
const BATCH_BYTES = 4 * 1024 * 1024;
const REJECTIONS_KEPT_A_DAY = 10_000;
const REJECTIONS_PER_PAGE = 200;
const IMPORTS_PER_PAGE = 20;
const RETRY_MS = 2000;

export type Change = 'created' | 'updated' | 'unchanged';

/** A list is for spans, which are not counted as they come, and of which several may be rejected. */
export type Outcome = Change | InputError | InputError[];

/** What is counted only at the end of a file. */
export type Ending = Omit<Imported, 'id'>;

/** How one kind of record is read and stored. */
interface Loader<T> {
  kind: ImportKind;
  read(bytes: Bytes): AsyncIterable<Located<T>> | Iterable<Located<T>>;
  /** Runs in a transaction, and says for each record in turn what became of it. */
  store(scope: Scope, records: T[]): Promise<Outcome[]>;
  /** Runs after the last batch. */
  finish?(): Promise<Ending> | undefined;
  /**
   * Records counted as unchanged that may turn out to be updates at the end of the file. `storeNext` stores
   * some of them, and returns how many were updates.
   */
  postponed?: { any(): boolean; storeNext(scope: Scope): Promise<number> };
  /** Runs after each batch has been committed. */
  afterCommit?(): Promise<void>;
  /** What to tell the user at the end, one line each. `false` stands for a warning that does not apply. */
  warnings?(): (string | false)[];
}

export interface Imported {
  id: number;
  summary: ImportSummary;
  /** An account of the import that is no warning. */
  notice?: string;
}

export function emptySummary(): ImportSummary {
  return { created: 0, updated: 0, unchanged: 0, rejected: [], warnings: [] };
}

export function addSummary(total: ImportSummary, part: ImportSummary): void {
  for (const change of ['created', 'updated', 'unchanged'] as const) total[change] += part[change];
  for (const rejection of part.rejected) total.rejected.push(rejection);
}

/** Streams a file into the project in batches. Each batch commits with its counts, and stays if a later one fails. */
export async function runImport<T>(scope: Scope, upload: Upload, loader: Loader<T>): Promise<Imported> {
  const masker = await maskerOf(scope);
  const id = await insertImport(scope.db, scope.project.id, loader.kind, masker.text(upload.name));
  const since = await selectLastRevisionId(scope.db);
  const summary = emptySummary();
  let batch: Located<T>[] = [];
  let [bytesRead, bytesStored, isEmpty] = [0, 0, true];

  async function* metered() {
    for await (const chunk of upload.bytes) {
      bytesRead += chunk.length;
      yield chunk;
    }
  }

  async function commit(store: (inner: Scope) => Promise<ImportSummary>): Promise<void> {
    await waitForReviewers(scope.db);
    const part = await atomically(scope, async (inner) => {
      await lockProject(inner.db, inner.project.id, loader.kind === 'labels' ? 'labels' : 'interactions');
      const stored = await store(inner);
      await addToImport(inner.db, id, stored, upload.size ? Math.min(1, bytesRead / upload.size) : null);
      // An import's page names only its own file.
      const named = stored.rejected.map((one) =>
        one.file === upload.name ? one : { ...one, message: `in ${one.file}: ${one.message}` },
      );
      await insertRejections(inner.db, id, masked(masker, named));
      return stored;
    });
    addSummary(summary, part);
    await loader.afterCommit?.();
  }

  /** The batch that is being stored, while the next is read. */
  let storing: Promise<unknown> = Promise.resolve();

  async function flush(): Promise<void> {
    const full = batch;
    [batch, bytesStored] = [[], bytesRead];
    await storing;
    const committed = commit((inner) => storeBatch(inner, loader, upload.name, full));
    storing = inBackground(committed.then(() => upload.onProgress?.(summary)));
  }

  try {
    try {
      for await (const item of loader.read(metered())) {
        batch.push(item);
        isEmpty = false;
        const most = batchSize(BATCH_RECORDS);
        if (batch.length >= most || bytesRead - bytesStored >= BATCH_BYTES) await flush();
      }
      if (batch.length) await flush();
    } finally {
      await storing;
    }
    const { postponed } = loader;
    while (postponed?.any()) {
      await commit(async (inner) => {
        const updated = await postponed.storeNext(inner);
        return { ...emptySummary(), updated, unchanged: -updated };
      });
    }
    const { summary: late = emptySummary(), notice } = (await loader.finish?.()) ?? {};
    if (notice) await commit(async () => late);
    const warnings = [isEmpty && 'The file holds no records.', ...(loader.warnings?.() ?? [])];
    summary.warnings = [...late.warnings, ...warnings.filter((warning) => warning !== false)];
    summary.warnings.push(...(await staleLabelWarnings(scope, since, loader.kind)));
    await endImport(scope.db, id, 'done', noticeOf(masker, [notice ?? [], summary.warnings].flat()));
    return { id, summary, notice };
  } catch (error) {
    await markFailed(scope, id, masker.message(messageOf(error)));
    throw importStopped(error, summary);
  }
}

/** If the database is what failed, this is tried again in the background, so that the import is not left running. */
async function markFailed(scope: Scope, id: number, cause: string, tries = 30): Promise<void> {
  await endImport(scope.db, id, 'failed', cause).catch(() => {
    if (tries > 1) setTimeout(() => void markFailed(scope, id, cause, tries - 1), RETRY_MS).unref();
  });
}

async function storeBatch<T>(scope: Scope, loader: Loader<T>, file: string, batch: Located<T>[]) {
  const records = batch.flatMap((item) => ('error' in item ? [] : [item.value]));
  const changes = await loader.store(scope, records);
  const part = emptySummary();
  for (const item of batch) {
    const change = 'error' in item ? { message: item.error } : (changes.shift() as Outcome);
    if (typeof change === 'string') part[change]++;
    else
      for (const { message } of [change].flat())
        part.rejected.push({ file: item.file ?? file, line: item.line, message });
  }
  return part;
}

/**
 * Adds one request's counts and rejections to the source's entry for today. Call it last in the transaction
 * that stores the request: it locks that entry. A rejection's `line` is 0 where there are no lines.
 */
export async function recordRequest(scope: Scope, kind: ImportKind, source: string, part: ImportSummary) {
  const { id, rejected } = await upsertDailyImport(scope.db, scope.project.id, kind, source);
  await addToImport(scope.db, id, part, null);
  const kept = part.rejected.slice(0, Math.max(0, REJECTIONS_KEPT_A_DAY - rejected));
  if (kept.length) await insertRejections(scope.db, id, masked(await maskerOf(scope), kept));
}

/** Lists a file that was stored as a whole, and returns its id. Call it in the transaction that stores it. */
export async function recordImport(
  scope: Scope,
  kind: ImportKind,
  file: string,
  summary: ImportSummary,
  notice: string,
): Promise<number> {
  const masker = await maskerOf(scope);
  const id = await insertImport(scope.db, scope.project.id, kind, masker.text(file));
  await addToImport(scope.db, id, summary, null);
  await insertRejections(scope.db, id, masked(masker, summary.rejected));
  await endImport(scope.db, id, 'done', noticeOf(masker, [notice, ...summary.warnings]));
  return id;
}

/** The text that is stored for an import's page: a line for each thing to say. It may quote the input. */
function noticeOf(masker: Masker, lines: string[]): string {
  return lines.map((line) => masker.message(line).replaceAll('\n', ' ')).join('\n');
}

/** A rejection's message quotes the input, so it is masked before it is stored. */
function masked(masker: Masker, rejected: Rejection[]): Rejection[] {
  return rejected.map((rejection) => ({ ...rejection, message: masker.message(rejection.message) }));
}

export function listImports({ db, project }: Scope, page = 1): Promise<ImportRun[]> {
  return selectImports(db, project.id, { limit: IMPORTS_PER_PAGE, offset: (page - 1) * IMPORTS_PER_PAGE });
}

export async function pageOfImports(scope: Scope, page: number) {
  const total = await countImports(scope.db, scope.project.id);
  return { runs: await listImports(scope, page), total, page, pages: Math.ceil(total / IMPORTS_PER_PAGE) };
}

/** `kept` is how many of its rejections have their cause stored. */
export async function findImport({ db, project }: Scope, id: number, page: number) {
  const [run] = await selectImports(db, project.id, { id });
  if (!run) throw new NotFoundError(`There is no import ${id} in this project.`);
  const kept = await countRejections(db, id);
  const rejections = await selectRejections(db, id, REJECTIONS_PER_PAGE, (page - 1) * REJECTIONS_PER_PAGE);
  return { run, rejections, kept, page, pages: Math.ceil(kept / REJECTIONS_PER_PAGE) };
}
