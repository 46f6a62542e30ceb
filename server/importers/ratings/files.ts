// Labels and scores come as a plain table, or inside another tool's export.
import type { Rating } from '../../core/rating.js';
import type { Verdict } from '../../core/result.js';
import { count } from '../../core/text.js';
import { MEGABYTE, peek, unpacked } from '../bytes.js';
import { readFile } from '../index.js';
import type { Located, Unread } from '../json-values.js';
import { readTable, type Cells } from '../table.js';
import type { Wanted } from '../tables/grid.js';
import type { Upload } from '../upload.js';
import { PackedList } from './packed-list.js';

/** A table of labels, or one of scores. */
export interface RatedTable extends Wanted {
  kind: 'labels' | 'scores';
  /** Saydo's own words for its values. */
  words: readonly Verdict[];
}

export type LocatedRating = Rating & { line: number; file: string };

const SAMPLE_BYTES = 64 * 1024;

/** Decides from the file's start. Whatever is neither is left to the table's reader, to say what it lacks. */
async function isExport(head: Buffer, table: RatedTable): Promise<boolean> {
  const text = head.toString('latin1');
  if (text.startsWith('PK\x03\x04')) return !/\[Content_Types]\.xml|xl\/(workbook|worksheets)/.test(text);
  if (text.startsWith('PAR1')) return true;
  // Whichever tool wrote it, a table in Saydo's own columns and words is read with all of its columns.
  for await (const item of readTable([head.subarray(0, SAMPLE_BYTES)], { ...table, aliases: {} })) {
    const { interaction, label, verdict = label }: Cells = 'value' in item ? item.value : {};
    if (interaction && table.words.some((word) => word === verdict)) return false;
  }
  for await (const item of readFile([head.subarray(0, SAMPLE_BYTES)]))
    if (('value' in item ? item.value : item).ratings?.length) return true;
  let hasRows = false;
  for await (const item of readTable([head], table)) {
    if ('error' in item) continue;
    if (table.needed.every((names) => names.some((name) => name in item.value))) return false;
    hasRows = true;
  }
  for await (const item of readFile([head])) if ('value' in item || item.ratings) return true;
  // No row of a table is this long.
  return !hasRows && head.length >= MEGABYTE && /^\s*[[{]/.test(text);
}

export function listFiles([first = '', ...others]: Iterable<string>): string {
  return others.length ? `${first} and ${count(others.length, 'other file')}` : first;
}

/** What some files hold. It is all read first, because nothing is stored unless every value has a meaning. */
export class RatingFiles {
  /** The rows of tables, and their errors. */
  readonly rows = new PackedList<Located<Cells>>();
  readonly ratings: LocatedRating[] = [];
  /** What could not be read of the exports. */
  faults: Unread[] = [];
  /** The traces in the exports, rated or not. */
  readonly traces = new Set<string>();
  readonly tableNames: string[] = [];
  readonly exportNames: string[] = [];

  constructor(readonly table: RatedTable) {}

  static async of(table: RatedTable, source: Upload | Upload[] | RatingFiles): Promise<RatingFiles> {
    if (source instanceof RatingFiles) return source;
    const files = new RatingFiles(table);
    for (const upload of [source].flat()) await files.add(upload);
    return files;
  }

  get name(): string {
    return listFiles([...this.tableNames, ...this.exportNames]);
  }

  async add({ name, bytes }: Upload): Promise<void> {
    const [head, whole] = await peek(unpacked(bytes), MEGABYTE);
    if (await isExport(head, this.table)) return this.addExport({ name, bytes: whole });
    this.tableNames.push(name);
    for await (const row of readTable(whole, this.table)) this.rows.push({ ...row, file: name });
  }

  async addExport({ name, bytes }: Upload): Promise<void> {
    const take = this.taker(name);
    for await (const item of readFile(bytes)) {
      if ('value' in item) take(item.value, item.line);
      else if (item.ratings) take(item, item.line);
      else this.faults.push({ ...item, file: name });
    }
  }

  /** Returns the function that takes each record of an export, for whoever reads it. */
  taker(file: string) {
    this.exportNames.push(file);
    return (read: { ratings?: Rating[]; spansAndLogs?: { trace: string }[] }, line: number): void => {
      for (const rating of read.ratings ?? []) {
        this.ratings.push({ ...rating, line, file });
        if ('trace' in rating.about) this.traces.add(rating.about.trace);
      }
      for (const { trace } of read.spansAndLogs ?? []) this.traces.add(trace);
    };
  }
}
