import { unzipSync } from 'fflate';
import { colToLetter, readXlsx, type ReadOptions, type Sheet } from 'hucre/xlsx';
import { InputError, messageOf } from '../../core/errors.js';
import { excerpt } from '../../core/text.js';
import { MEGABYTE, readBytes, type Bytes } from '../bytes.js';
import type { Located } from '../json-values.js';
import { isHeader, MAX_LINES_ABOVE_HEADER, noHeader, readGrid, type Cells, type Wanted } from './grid.js';

const MAX_MEGABYTES = 256;
/** hucre's own limit for a sheet. */
const MAX_CELLS = 20_000_000;
const EXCEL_ROWS = 1_048_576;

/** Reads the first sheet that has the needed columns. A line is a row's number in that sheet. */
export async function* readWorkbook(source: Bytes, wanted: Wanted): AsyncGenerator<Located<Cells>> {
  const zip = await readBytes(source, MAX_MEGABYTES);
  const tops = await readSheets(zip, { range: `A1:XFD${MAX_LINES_ABOVE_HEADER + 1}` });
  const [first, ...others] = tops.flatMap(({ name, rows }) => {
    const at = rows.findIndex((row) => isHeader(row, wanted));
    return at === -1 ? [] : [{ name, at, width: (rows[at] ?? []).findLastIndex(Boolean) + 1 }];
  });
  if (!first) {
    const filled = tops.flatMap(({ rows }) => rows).find((row) => row.some(Boolean));
    throw noHeader(wanted, filled?.join(' ') ?? '');
  }

  // hucre checks its limit only after it has built the rows. These bounds stop it just past the limit.
  const width = Math.max(first.width, Math.floor(MAX_CELLS / EXCEL_ROWS));
  const [sheet] = await readSheets(zip, {
    sheets: [first.name],
    range: `A1:${colToLetter(width - 1)}${EXCEL_ROWS}`,
    maxRows: Math.floor(MAX_CELLS / width) + 1,
  });
  const rows = sheet?.rows.map((value, index) => ({ line: index + 1, value }));
  yield* readGrid(rows ?? [], first.at, wanted);
  // It may be another week, another reviewer or an old copy, and each of these calls for something else.
  for (const { name, at } of others) {
    const error = `the sheet "${excerpt(name, 60)}" has these columns too, and was not read; save it as a file of its own`;
    yield { line: at + 1, error };
  }
}

async function readSheets(zip: Buffer, options: ReadOptions): Promise<{ name: string; rows: string[][] }[]> {
  try {
    checkArchive(zip);
    const { sheets } = await readXlsx(zip, options);
    return sheets.map((sheet) => ({ name: sheet.name, rows: textOf(sheet) }));
  } catch (error) {
    if (error instanceof InputError) throw error;
    const cause = messageOf(error);
    if (cause.includes(`over the ${MAX_CELLS} limit`))
      throw new InputError(`the sheet spans more than ${MAX_CELLS.toLocaleString('en')} cells`);
    throw new InputError(`the workbook is damaged (${excerpt(cause, 200)})`);
  }
}

/** Reads only the archive's list of parts. hucre refuses a part that unpacks to more than its listed size. */
function checkArchive(zip: Buffer): void {
  let [bytes, isWorkbook] = [0, false];
  unzipSync(zip, {
    filter({ name, size, originalSize }) {
      // hucre takes a listed size of 0 for unknown. Deflate packs 1,032 bytes into one at most.
      bytes += originalSize || size * 1032;
      isWorkbook ||= name.endsWith('workbook.xml');
      return false;
    },
  });
  if (bytes > MAX_MEGABYTES * MEGABYTE)
    throw new InputError(`the workbook unpacks to more than ${MAX_MEGABYTES} MB`);
  if (!isWorkbook)
    throw new InputError('this zip archive is no Excel workbook; save the table as .xlsx or CSV');
}

function textOf({ rows, cells }: Sheet): string[][] {
  return rows.map((values, row) =>
    values.map((value, column) => {
      if (value === null || cells?.get(`${row},${column}`)?.type === 'error') return '';
      // A time is stored as a fraction of a day, which is exact only to about a millisecond.
      if (value instanceof Date) return new Date(Math.round(value.getTime() / 1000) * 1000).toJSON() ?? '';
      // A number this long has lost digits. Written as 9.0072E+15, it cannot be mistaken for an exact id.
      if (typeof value === 'number' && value > Number.MAX_SAFE_INTEGER)
        return value.toExponential().toUpperCase();
      return String(value);
    }),
  );
}
