import { InputError } from '../core/errors.js';
import { isJsonObject, jsonToText, type Json } from '../core/json.js';
import { isZip, peek, plainBytes, readBytes, readText, unpacked, type Bytes } from './bytes.js';
import { mapLocated, readJsonValues, type Located } from './json-values.js';
import { readCsv } from './tables/csv.js';
import { columnsOf, toCells, type Cells, type Wanted } from './tables/grid.js';
import { MAX_WORKBOOK_MEGABYTES, readWorkbook } from './tables/workbook.js';

export type { Cells };

/** A CSV file is read whole, because its encoding and separator have to be judged from all of it. */
const MAX_CSV_MEGABYTES = 256;

/** What other tools call an interaction's id. */
export const INTERACTION_ALIASES = ['conversation_id', 'session_id', 'trace_id', 'conversation', 'id'];

/**
 * Streams the rows of a CSV, Excel or JSON file. It must have one column of each list in `needed`, under
 * its own name or one of its `aliases`.
 */
export async function* readTable(
  source: Bytes,
  needed: Wanted['needed'],
  aliases: Wanted['aliases'] = {},
): AsyncGenerator<Located<Cells>> {
  const wanted = { needed, aliases };
  try {
    const [magic, whole] = await peek(unpacked(source), 4);
    if (isZip(magic)) return yield* readWorkbook(await readBytes(whole, MAX_WORKBOOK_MEGABYTES), wanted);
    const [head, bytes] = await peek(plainBytes(whole), 256);
    if (/^\s*(\{|\[\s*[{\]])/.test(head.toString('latin1', 0, 256))) {
      for await (const item of readJsonValues(bytes))
        yield mapLocated(item, (row) => cellsOfObject(row, wanted));
    } else {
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
  return toCells(columnsOf(Object.keys(value), wanted), Object.values(value).map(text));
}
