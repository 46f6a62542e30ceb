// A comparison of two releases as text: for a terminal, and in Markdown.
import { excerpt } from '../../core/text.js';
import { columns } from '../../platform/cli/output.js';
import { list, plain, table } from '../evaluation/index.js';
import type { ReleaseVerdict } from './comparison.js';
import {
  describeExample,
  describeLimits,
  describeMix,
  describeNextStep,
  describePairs,
  describeReleaseMethod,
  figureRows,
  intentRows,
  kindRows,
  signed,
  signedRange,
  taskRows,
  type Rows,
} from './wording.js';

interface Style {
  text(words: string): string;
  list(items: string[]): string;
  table(rows: Rows): string;
}

function blocksOf(verdict: ReleaseVerdict, style: Style, beforeMix: string[] = []): string[] {
  const { basis, difference, examples, intents, pairs } = verdict;
  const filled = (rows: Rows) => rows.rows.length > 0 && style.table(rows);
  return [
    style.text(verdict.summary),
    style.table(figureRows(verdict)),
    difference &&
      style.text(
        `Difference in ${basis === 'labels' ? 'failures' : 'flags'}: ${signed(difference.value)} points (95% interval ${signedRange(difference)}).`,
      ),
    style.text(`Next: ${describeNextStep(verdict)}`),
    ...beforeMix,
    filled(kindRows(verdict)),
    style.list(examples.map((one) => `${one.interaction} (${one.release}): ${describeExample(one)}`)),
    pairs && style.text(describePairs(pairs)),
    pairs && filled(taskRows(verdict, pairs)),
    style.text(describeMix(verdict)),
    intents.differ && filled(intentRows(verdict)),
    style.list(describeLimits(verdict)),
  ].flatMap((block) => block || []);
}

/** Safe in a POSIX shell, whatever the text is. */
const quoted = (text: string) =>
  /^[\w.,@+=:/][\w.,@+=:/-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

/** The command that draws the queue which the comparison asks for. */
function drawCommand({ next, a, b, detector }: ReleaseVerdict, project?: string): string[] {
  if (next?.action !== 'draw') return [];
  const names = [a.release, b.release];
  const releases = names.some((name) => /,|^\s|\s$/.test(name)) ? names : [names.join()];
  const options = [
    ...releases.map((text) => `--releases ${quoted(text)}`),
    `--detector ${detector} --size ${next.size}`,
    ...(project ? [`--project ${quoted(project)}`] : []),
  ];
  return [`  saydo queues create NAME --strategy stratified ${options.join(' ')}`];
}

export function printedReleases(verdict: ReleaseVerdict, project?: string): string {
  const style: Style = {
    text: (words) => words,
    list: (items) => items.map((item) => `- ${item}`).join('\n'),
    table: ({ head, rows }) => columns([head, ...rows].map((row) => row.map((cell) => excerpt(cell, 60)))),
  };
  return blocksOf(verdict, style, drawCommand(verdict, project)).join('\n\n');
}

export function releasesInMarkdown(verdict: ReleaseVerdict): string[] {
  const style: Style = { text: plain, list, table: ({ head, rows }) => table(head, rows) };
  return [...blocksOf(verdict, style), '## Method', list(describeReleaseMethod(verdict))];
}
