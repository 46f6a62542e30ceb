import { inflateRawSync } from 'node:zlib';
import { zipSync } from 'fflate';
import readWorkbookFile from 'read-excel-file/universal';
import { InputError, messageOf } from '../../core/errors.js';
import { excerpt } from '../../core/text.js';
import { MEGABYTE } from '../bytes.js';
import type { Located } from '../json-values.js';
import { columnNumber, withAddresses } from './addresses.js';
import { isHeader, MAX_LINES_ABOVE_HEADER, noHeader, readGrid, type Cells, type Wanted } from './grid.js';

export const MAX_WORKBOOK_MEGABYTES = 256;
const MAX_CELLS = 20_000_000;

/** Reads the first sheet that has the needed columns. A line is a row's number in that sheet. */
export async function* readWorkbook(zip: Buffer, wanted: Wanted): AsyncGenerator<Located<Cells>> {
  const sheets = await readSheets(zip);
  const [first, ...others] = sheets.flatMap(({ name, rows }) => {
    const at = rows.slice(0, MAX_LINES_ABOVE_HEADER + 1).findIndex((row) => isHeader(row, wanted));
    return at === -1 ? [] : [{ name, rows, at }];
  });
  if (!first)
    throw noHeader(
      wanted,
      sheets
        .flatMap(({ rows }) => rows)
        .find((row) => row.some(Boolean))
        ?.join(' ') ?? '',
    );
  yield* readGrid(
    first.rows.map((value, index) => ({ line: index + 1, value })),
    first.at,
    wanted,
  );
  // It may be another week, another reviewer or an old copy, and each of these calls for something else.
  for (const { name, at } of others) {
    const error = `the sheet "${excerpt(name, 60)}" has these columns too, and was not read; save it as a file of its own`;
    yield { line: at + 1, error };
  }
}

async function readSheets(zip: Buffer): Promise<{ name: string; rows: string[][] }[]> {
  try {
    const sheets = await readWorkbookFile(new Uint8Array(prepared(zip)).buffer, {
      trim: false,
      parseNumber: numberText,
    });
    return sheets.map(({ sheet, data }) => ({ name: sheet, rows: data.map((row) => row.map(cellText)) }));
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`the workbook is damaged (${excerpt(messageOf(error), 200)})`);
  }
}

/** Excel stores 0.1 as 0.10000000000000001. Whole numbers may be ids, and keep their digits. */
function numberText(stored: string): string {
  return /^-?\d+$/.test(stored) ? stored : String(Number(stored));
}

function cellText(cell: unknown): string {
  if (!(cell instanceof Date))
    return typeof cell === 'string' || typeof cell === 'boolean' ? String(cell) : '';
  // A time is stored as a fraction of a day, which is exact only to about a millisecond.
  return new Date(Math.round(cell.getTime() / 1000) * 1000).toJSON() ?? '';
}

/** The library unpacks all parts and fills each sheet's whole rectangle, so both are measured first. */
function prepared(zip: Buffer): Uint8Array {
  const parts = new Map<string, Buffer>();
  let mended = false;
  let [bytesLeft, cellsLeft, isWorkbook] = [MAX_WORKBOOK_MEGABYTES * MEGABYTE, MAX_CELLS, false];
  for (const { name, size, packed, stored } of partsOf(zip)) {
    if (!/\.(xml|rels)$/.test(name)) continue;
    bytesLeft -= size;
    if (bytesLeft < 0) throw new InputError(`the workbook unpacks to more than ${MAX_WORKBOOK_MEGABYTES} MB`);
    const xml = stored ? packed : inflateRawSync(packed, { maxOutputLength: size + 1 });
    isWorkbook ||= name.endsWith('workbook.xml');
    parts.set(name, xml);
    if (!xml.includes('sheetData')) continue;
    const sheet = withAddresses(xml.toString('latin1'));
    if (sheet.length > xml.length) {
      parts.set(name, Buffer.from(sheet, 'latin1'));
      mended = true;
    }
    cellsLeft -= areaOf(sheet);
    if (cellsLeft < 0)
      throw new InputError(`the sheets span more than ${MAX_CELLS.toLocaleString('en')} cells`);
  }
  if (!isWorkbook)
    throw new InputError('this zip archive is no Excel workbook; save the table as .xlsx or CSV');
  return mended ? zipSync(Object.fromEntries(parts), { level: 0 }) : zip;
}

function areaOf(sheet: string): number {
  let [rows, columns] = [1, 1];
  for (const [, letters = '', row = '', empty] of sheet.matchAll(
    /\sr=["']([A-Za-z]*)(\d+)["'][^<>]{0,200}?(\/?)>/g,
  )) {
    rows = Math.max(rows, Number(row));
    if (!empty) columns = Math.max(columns, columnNumber(letters));
  }
  return rows * columns;
}

/** The entries of the central directory, as section 4.3 of PKWARE's APPNOTE.TXT lays it out. */
function* partsOf(zip: Buffer) {
  const end = zip.lastIndexOf('PK\x05\x06', undefined, 'latin1');
  if (end === -1) throw new Error('it is cut off');
  let at = zip.readUInt32LE(end + 16);
  for (let left = zip.readUInt16LE(end + 10); left > 0; left--) {
    const [nameLength, local] = [zip.readUInt16LE(at + 28), zip.readUInt32LE(at + 42)];
    const start = local + 30 + zip.readUInt16LE(local + 26) + zip.readUInt16LE(local + 28);
    yield {
      name: zip.toString('utf8', at + 46, at + 46 + nameLength),
      size: zip.readUInt32LE(at + 24),
      packed: zip.subarray(start, start + zip.readUInt32LE(at + 20)),
      stored: zip.readUInt16LE(at + 10) === 0,
    };
    at += 46 + nameLength + zip.readUInt16LE(at + 30) + zip.readUInt16LE(at + 32);
  }
}
