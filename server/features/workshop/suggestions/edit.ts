// An edit of a rule file, and how it is written into the owner's own text.
import { isDeepStrictEqual } from 'node:util';
import { isMap, isNode, isScalar, isSeq, parse, parseDocument, type Document, type Node } from 'yaml';
import { z } from 'zod';
import { unwrapJson } from '../../../core/json.js';
import { excerpt } from '../../../core/text.js';
import { validate } from '../../../core/validate.js';
import { withThreshold } from '../../evaluation/index.js';

/** `list` is the keys that lead to a list under `options`. */
const changesSchema = z
  .array(
    z.union([
      z.object({ threshold: z.number() }),
      z.object({ list: z.array(z.string()).min(1), value: z.string(), remove: z.boolean().optional() }),
    ]),
  )
  .max(50);
export type Change = z.infer<typeof changesSchema>[number];

/** The changes that a button carries as JSON. */
export function readChanges(json: string): Change[] {
  return validate(changesSchema, unwrapJson(json));
}

export interface Edit {
  kind: 'state' | 'tool' | 'field' | 'threshold' | 'claim' | 'ignore' | 'removal';
  /** What it does, such as "treat `in_tray` as pending". */
  words: string;
  changes: Change[];
}

/** A name in an edit's words. */
export const named = (name: string): string => `\`${excerpt(name, 80).replaceAll('`', '‘')}\``;

/** Undefined if the file is written in a way that leaves no place for the changes. */
export function applyChanges(source: string, changes: Change[]): string | undefined {
  try {
    return changes.reduce(applyChange, `${source.replace(/\r\n?/g, '\n').trimEnd()}\n`);
  } catch {
    return undefined;
  }
}

/** Touches only the lines concerned. Where that would not give the right meaning, the library writes the file. */
function applyChange(source: string, change: Change): string {
  if ('threshold' in change) return withThreshold(source, change.threshold);
  const [document, path, { value, remove }] = [parseDocument(source), ['options', ...change.list], change];
  const listed = (path.reduce((held, key) => held?.[key], document.toJS()) ?? []) as string[];
  if (listed.includes(value) !== Boolean(remove)) return source;
  const spliced = remove
    ? withoutItem(source, document.getIn([...path, listed.indexOf(value)], true))
    : withItem(source, document, path, scalar(value));

  if (!document.get('options')) document.delete('options');
  document.setIn(
    path,
    document.createNode(remove ? listed.filter((one) => one !== value) : [...listed, value]),
  );
  const result = parseDocument(spliced);
  return !result.errors.length && isDeepStrictEqual(result.toJS(), document.toJS())
    ? spliced
    : document.toString({ lineWidth: 0, flowCollectionPadding: false });
}

const scalar = (text: string) =>
  /^\p{L}[\p{L}\p{N}_. -]*$/u.test(text) && parse(text) === text ? text : JSON.stringify(text);

const startOf = (node: unknown) => (node as Node).range?.[0] ?? 0;
const endOf = (node: unknown) => (node as Node).range?.[1] ?? 0;
const lineStart = (source: string, at: number) => source.lastIndexOf('\n', at - 1) + 1;
const nextLine = (source: string, at: number) => source.indexOf('\n', at - 1) + 1;

function withItem(source: string, document: Document, path: string[], item: string): string {
  const insert = (at: number, text: string) => source.slice(0, at) + text + source.slice(at);
  const leadOf = (node: unknown) => source.slice(lineStart(source, startOf(node)), startOf(node));
  let depth = path.length;
  while (depth > 0 && !document.hasIn(path.slice(0, depth))) depth--;
  const [node, keys] = [document.getIn(path.slice(0, depth), true), path.slice(depth).map(scalar)];
  const block = (indent: string) =>
    `${keys.map((key, level) => `${indent}${'  '.repeat(level)}${key}:`).join('\n')} [${item}]\n`;

  if (isScalar(node)) return insert(nextLine(source, endOf(node)), block('  '));
  if (!isSeq(node) && !isMap(node)) return source;
  const last = isMap(node) ? node.items.at(-1)?.value : node.items.at(-1);
  if (node.flow) {
    const entry = keys.length ? `${keys.join(': {')}: [${item}]${'}'.repeat(keys.length - 1)}` : item;
    return last ? insert(endOf(last), `, ${entry}`) : insert(startOf(node) + 1, entry);
  }
  return insert(
    nextLine(source, endOf(last)),
    isMap(node) ? block(leadOf(node)) : `${leadOf(last)}${item}\n`,
  );
}

function withoutItem(source: string, item: unknown): string {
  if (!isNode(item)) return source;
  const [before, after] = [source.slice(0, startOf(item)), source.slice(endOf(item))];
  if (before.endsWith('- '))
    return source.slice(0, lineStart(source, startOf(item))) + source.slice(nextLine(source, endOf(item)));
  return /^ *,/.test(after) ? before + after.replace(/^ *, */, '') : before.replace(/, *$/, '') + after;
}
