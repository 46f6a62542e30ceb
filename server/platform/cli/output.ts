import type { Rejection } from '../../importers/upload.js';

/** Transcripts can hold escape sequences, which a terminal would obey. */
function replaceControlCharacters(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');
}

/** Writes to stdout, and waits if the reader is slow. */
export function print(text: string, { forPeople = false } = {}): Promise<void> {
  return new Promise((resolve, reject) => {
    process.stdout.write(forPeople ? replaceControlCharacters(text) : text, (error) =>
      error ? reject(error) : resolve(),
    );
  });
}

export async function printAll(lines: AsyncIterable<string>): Promise<void> {
  for await (const line of lines) await print(line);
}

export function note(message: string): void {
  process.stderr.write(`${replaceControlCharacters(message)}\n`);
}

/** A function that reports progress on stderr, at most once every two seconds. */
export function progress(): (message: string) => void {
  let last = performance.now();
  return (message) => {
    if (performance.now() - last < 2000) return;
    last = performance.now();
    note(message);
  };
}

const MAX_REJECTIONS_SHOWN = 100;

export function noteRejections(rejected: Rejection[]): void {
  for (const { file, line, message } of rejected.slice(0, MAX_REJECTIONS_SHOWN))
    note(`${file}:${line}: ${message}`);
  if (rejected.length > MAX_REJECTIONS_SHOWN) note(`…and ${rejected.length - MAX_REJECTIONS_SHOWN} more.`);
}

export function columns(rows: (string | number)[][]): string {
  const width = (index: number) => Math.max(...rows.map((row) => String(row[index] ?? '').length));
  return rows
    .map((row) =>
      row
        .map((cell, index) => String(cell).padEnd(width(index)))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

/** Prints JSON Lines as one JSON array. */
export async function printList(lines: AsyncIterable<string>): Promise<void> {
  let before = '[\n';
  for await (const line of lines) {
    await print(before + line.trimEnd());
    before = ',\n';
  }
  await print(before === '[\n' ? '[]\n' : '\n]\n');
}
