import { InputError } from '../core/errors.js';
import { isJsonObject, jsonToText, type Json } from '../core/json.js';
import { excerpt } from '../core/text.js';
import { peek, unpacked, type Bytes } from './bytes.js';
import { mapLocated, readJsonValues, type Located } from './json-values.js';
import { withColumnStyles } from './tables/column-styles.js';
import { columnsOf, toCells, type Cells, type Wanted } from './tables/grid.js';
import { plainBytes, readText } from './text.js';

export type { Cells };

/** A CSV file is read whole, because its encoding has to be judged from all of it. */
const MAX_CSV_MEGABYTES = 256;

/** The first four bytes of each kind of workbook. */
const [ZIP, OLD_WORKBOOK] = ['504b0304', 'd0cf11e0'];

/** What other tools call an interaction's id. */
export const INTERACTION_ALIASES = ['conversation_id', 'session_id', 'trace_id', 'conversation', 'id'];

/** Streams the rows of a CSV, Excel or JSON file. */
export function readTable(source: Bytes, wanted: Wanted): AsyncGenerator<Located<Cells>> {
  return withColumnStyles(readRows(source, wanted), wanted);
}

async function* readRows(source: Bytes, wanted: Wanted): AsyncGenerator<Located<Cells>> {
  try {
    const [magic, whole] = await peek(unpacked(source), 4);
    const signature = magic.toString('hex', 0, 4);
    if (signature === OLD_WORKBOOK)
      throw new InputError(
        'this is an old or password-protected Excel workbook; save it as plain .xlsx or CSV',
      );
    if (signature === ZIP) {
      const { readWorkbook } = await import('./tables/workbook.js');
      return yield* readWorkbook(whole, wanted);
    }
    const [head, bytes] = await peek(plainBytes(whole), 256);
    if (/^\s*(\{|\[\s*[{\]])/.test(head.toString('utf8', 0, 256))) {
      for await (const item of readJsonValues(bytes))
        yield mapLocated(item, (row) => cellsOfObject(row, wanted));
    } else {
      const { readCsv } = await import('./tables/csv.js');
      yield* readCsv(await readText(bytes, MAX_CSV_MEGABYTES), wanted);
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    yield { line: 1, error: error.message };
  }
}

function cellsOfObject(value: Json, wanted: Wanted): Cells {
  if (!isJsonObject(value)) throw new InputError('expected a JSON object for each row');
  const text = (cell: Json) =>
    Array.isArray(cell) ? cell.map(jsonToText).join(' ') : jsonToText(cell ?? '');
  return toCells(
    columnsOf(Object.keys(value), wanted),
    Object.values(value).map((cell) => (typeof cell === 'number' ? cell : text(cell))),
    wanted,
  );
}

/** The warning about columns that hold something and mean nothing to the reader, if there are any. */
export function unreadColumnsWarning(names: Set<string>): string | false {
  return names.size > 0 && `These columns were not read: ${excerpt([...names].join(', '), 300)}.`;
}
