import { unzipSync } from 'fflate';
import { readXlsx, streamXlsxRows } from 'hucre/xlsx';
import { InputError, messageOf } from '../../core/errors.js';
import { excerpt } from '../../core/text.js';
import { MEGABYTE, readBytes, type Bytes } from '../bytes.js';
import type { Located } from '../json-values.js';
import {
  isHeader,
  MAX_LINES_ABOVE_HEADER,
  noHeader,
  readGrid,
  type Cell,
  type Cells,
  type Wanted,
} from './grid.js';

const MAX_MEGABYTES = 256;
const MAX_CELLS = 20_000_000;
const FORMULA_ERROR = /^#(DIV\/0!|N\/A|NAME\?|NULL!|NUM!|REF!|VALUE!|SPILL!|CALC!)$/;

type Row = { line: number; value: Cell[] };

/** Reads the first sheet that has the needed columns. A line is a row's number in that sheet. */
export async function* readWorkbook(source: Bytes, wanted: Wanted): AsyncGenerator<Located<Cells>> {
  const sheets = await readSheets(await readBytes(source, MAX_MEGABYTES));
  const [first, ...others] = sheets.flatMap(({ name, rows }) => {
    const at = rows.findIndex(
      ({ line, value }) => line <= MAX_LINES_ABOVE_HEADER + 1 && isHeader(value.map(String), wanted),
    );
    return at === -1 ? [] : [{ name, rows, at }];
  });
  if (!first) {
    const filled = sheets.flatMap(({ rows }) => rows).find(({ value }) => value.some(Boolean));
    throw noHeader(wanted, filled?.value.join(' ') ?? '');
  }
  yield* readGrid(first.rows, first.at, wanted);
  // It may be another week, another reviewer or an old copy, and each of these calls for something else.
  for (const { name, rows, at } of others) {
    const error = `the sheet "${excerpt(name, 60)}" has these columns too, and was not read; save it as a file of its own`;
    yield { line: (rows[at] as Row).line, error };
  }
}

async function readSheets(zip: Buffer): Promise<{ name: string; rows: Row[] }[]> {
  try {
    checkArchive(zip);
    const { sheets } = await readXlsx(zip, { range: 'A1:A1', maxRows: 1 });
    const read = sheets.map(({ name }) => ({ name, rows: [] as Row[] }));
    let cells = 0;
    for (const { name, rows } of read) {
      // Rows are streamed, so that a sheet with one far-off cell is not filled in as a whole rectangle.
      for await (const { index, values } of streamXlsxRows(zip, { sheet: name })) {
        cells += values.length;
        if (cells > MAX_CELLS)
          throw new InputError(`the sheets have more than ${MAX_CELLS.toLocaleString('en')} cells`);
        rows.push({ line: index + 1, value: values.map(cellOf) });
      }
    }
    return read;
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`the workbook is damaged (${excerpt(messageOf(error), 200)})`);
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

function cellOf(value: unknown): Cell {
  // A time is stored as a fraction of a day, which is exact only to about a millisecond. A date alone has none.
  if (value instanceof Date)
    return (new Date(Math.round(value.getTime() / 1000) * 1000).toJSON() ?? '').replace('T00:00:00.000Z', '');
  // A number this long has lost digits. Written as 9.0072E+15, it cannot be mistaken for an exact id.
  if (typeof value === 'number' && value > Number.MAX_SAFE_INTEGER)
    return value.toExponential().toUpperCase();
  if (typeof value === 'string') return FORMULA_ERROR.test(value) ? '' : value;
  if (typeof value === 'boolean') return String(value);
  return typeof value === 'number' ? value : '';
}
