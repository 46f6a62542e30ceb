// `11/3/2026` and `1.250` can each be read in two ways. The other cells of their column show which is meant.
import { plainText } from '../cells.js';
import type { Located } from '../json-values.js';
import { numberReadings } from '../numbers.js';
import { timeReadings } from '../times.js';
import type { Cells, Wanted } from './grid.js';

/** Bounds the memory for a JSON file, which is otherwise streamed. */
const MAX_ROWS_HELD = 1_000_000;

class Column {
  /** The readings, by position, that some cell allows alone. */
  readonly #shown = new Set<number>();

  constructor(
    private readonly name: string,
    private readonly read: (text: string) => (string | undefined)[],
  ) {}

  #readings(cells: Cells) {
    const [first, second] = this.read(plainText(cells[this.name] ?? ''));
    return first === second ? [] : [first, second];
  }

  /** Learns from the row's cell, and says whether that is ambiguous. */
  learn(cells: Cells): boolean {
    const [first, second] = this.#readings(cells);
    if (!first !== !second) this.#shown.add(first ? 0 : 1);
    return Boolean(first && second);
  }

  /** Rewrites an ambiguous cell, unless the column shows both styles or neither. */
  settle(cells: Cells): void {
    const readings = this.#readings(cells);
    const [style = -1, other] = this.#shown;
    const text = readings[style];
    if (text && other === undefined && readings.every(Boolean)) cells[this.name] = text;
  }
}

/** Rows from the first ambiguous cell on wait until the whole file has been read. */
export async function* withColumnStyles(
  rows: AsyncIterable<Located<Cells>>,
  { times = [], numbers = [] }: Wanted,
): AsyncGenerator<Located<Cells>> {
  const columns = [
    ...times.map((name) => new Column(name, timeReadings)),
    ...numbers.map((name) => new Column(name, numberReadings)),
  ];
  const held: Located<Cells>[] = [];
  function* release() {
    for (const row of held.splice(0)) {
      if ('value' in row) for (const column of columns) column.settle(row.value);
      yield row;
    }
  }

  for await (const row of rows) {
    const isAmbiguous = 'value' in row && columns.map((column) => column.learn(row.value)).includes(true);
    if (!isAmbiguous && !held.length) yield row;
    else if (held.push(row) === MAX_ROWS_HELD) yield* release();
  }
  yield* release();
}
