// The pieces that Markdown documents are made of.
import type { DiffLine } from '../../core/detector.js';
import { excerpt } from '../../core/text.js';
import { describeBasis } from './advice.js';
import type { Evaluation } from './evaluation.js';
import { figureRows, headlineRows } from './figure-rows.js';
import { cellText, describeWarnings, tagsOf } from './wording.js';

/** Users' text on one line, with all Markdown syntax escaped. */
export function plain(text: string, length = 2000): string {
  return (
    excerpt(text, length)
      .replace(/[\\`*_[\]<>|~&!#$]/g, '\\$&')
      .replace(/:(?=\/\/)|(?<=\bwww)\./gi, '\\$&')
      // In a pull request, @name would notify that person. A version's @2 is left alone.
      .replace(/(?<!\w)@|@(?!\d)/g, '@\u200B')
  );
}

/** Every cell is taken as text. */
export function table(header: string[], rows: (string | number)[][]): string {
  const line = (cells: (string | number)[]) =>
    `| ${cells.map((cell) => plain(cell.toLocaleString('en'))).join(' | ')} |`;
  return [line(header), line(header.map(() => '---')), ...rows.map(line)].join('\n');
}

export function list(items: string[]): string {
  return items.map((item) => `- ${plain(item)}`).join('\n');
}

export function fenced(language: string, text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

export function diffBlock(lines: DiffLine[]): string {
  if (lines.every(({ change }) => change === 'kept')) return 'The rule files are the same.';
  const marks = { added: '+', removed: '-', kept: ' ' };
  return fenced('diff', lines.map(({ change, text }) => `${marks[change]} ${text}`).join('\n'));
}

export function figureTable(evaluations: Evaluation[]): string {
  return table(
    ['Figure (95% interval)', ...evaluations.map(({ detector }) => detector)],
    figureRows(evaluations).map(({ name, values }) => [name, ...values.map(cellText)]),
  );
}

/** The few figures behind a conclusion, and what they rest on. */
export function headlineBlocks(evaluations: Evaluation[]): string[] {
  if (!evaluations[0]?.labelled.n) return [];
  const tags = tagsOf(evaluations).map((tag) => `**${tag}.**`);
  return [
    table(
      ['Figure', ...evaluations.map(({ detector }) => detector)],
      headlineRows(evaluations).map(({ name, term, values }) => [
        `${name} (${term})`,
        ...values.map(cellText),
      ]),
    ),
    [...tags, plain(describeBasis(evaluations))].join(' '),
    list([...new Set(evaluations.flatMap(describeWarnings))]),
  ];
}

/** Empty blocks are left out. */
export function document(blocks: (string | false | null | undefined)[]): string {
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
