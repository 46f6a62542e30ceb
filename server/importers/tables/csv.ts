import { CsvError, parse } from 'csv-parse/sync';
import Papa from 'papaparse';
import type { Located } from '../json-values.js';
import { isHeader, MAX_LINES_ABOVE_HEADER, noHeader, readGrid, type Cells, type Wanted } from './grid.js';

const MAX_HEADER_LENGTH = 20_000;
/** Papa Parse only names the separator. csv-parse gives each row's own text, by which stray quotes are found. */
const GUESS = {
  delimitersToGuess: [',', ';', '\t', '|'],
  newline: '\n',
  skipEmptyLines: 'greedy',
  preview: 1,
} satisfies Papa.ParseConfig;
const OPTIONS = { relax_column_count: true, relax_quotes: true, record_delimiter: ['\r\n', '\n', '\r'] };

export function* readCsv(text: string, wanted: Wanted): Generator<Located<Cells>> {
  if (!text.trim()) return;
  const { delimiter, above, offset, headings } = findHeader(text, wanted);
  const width = headings.length;
  // Whoever types a space after each separator in the header does so in the rows too.
  const ltrim = headings.slice(1).every((heading) => heading.startsWith(' '));
  const rows: Located<string[]>[] = above.map((title, index) => ({
    line: index + 1,
    value: firstRow(title, delimiter),
  }));

  let line = above.length + 1;
  const onRecord = (read: unknown): null => {
    const { record: cells, raw } = read as { record: string[]; raw: string };
    const lines = cells.join(' ').split(/\r\n|\r|\n/).length;
    const filled = cells.findLastIndex((cell) => cell.trim() !== '') + 1;
    if (lines > 1 && rows.length > above.length && !wellQuoted(raw, delimiter, ltrim)) {
      rows.push({
        line,
        error: `a stray quote runs this row together with those up to line ${line + lines - 1}`,
      });
    } else if (filled > width) {
      const error = `the row has ${filled} cells but the header has ${width}; quote text that holds the separator`;
      rows.push({ line, error });
    } else {
      rows.push({ line, value: cells });
    }
    line += lines;
    return null;
  };
  try {
    parse(text.slice(offset), { ...OPTIONS, delimiter, ltrim, raw: true, on_record: onRecord });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    rows.push({ line, error: 'a quote in this row is never closed, so the rest of the file cannot be read' });
  }
  yield* readGrid(rows, above.length, wanted);
}

/** Loose quotes are fine within a line, as in `5" screen`. Across lines they would swallow other rows. */
function wellQuoted(raw: string, delimiter: string, ltrim: boolean): boolean {
  try {
    parse(raw, { ...OPTIONS, delimiter, ltrim, relax_quotes: false });
    return true;
  } catch {
    return false;
  }
}

function firstRow(text: string, delimiter: string): string[] {
  try {
    return parse(text, { ...OPTIONS, delimiter, to: 1 })[0] ?? [];
  } catch {
    return [];
  }
}

/** The header may stand below a title. It is the first line that has the needed columns. */
function findHeader(text: string, wanted: Wanted) {
  const above: string[] = [];
  for (const { 1: line = '', index: offset } of text.matchAll(/([^\r\n]*)(?:\r\n|\r|\n|$)/g)) {
    const start = text.slice(offset, offset + MAX_HEADER_LENGTH);
    const { delimiter } = Papa.parse(start.replaceAll('\r', '\n'), GUESS).meta;
    const headings = firstRow(start, delimiter);
    if (isHeader(headings, wanted)) return { delimiter, above, offset, headings };
    if (above.push(line.slice(0, MAX_HEADER_LENGTH)) > MAX_LINES_ABOVE_HEADER) break;
  }
  throw noHeader(wanted, above.find((line) => line.trim()) ?? '');
}
