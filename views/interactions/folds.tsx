import type { VNode } from 'preact';
import { count, excerpt } from '../../server/core/text.js';

/** Puts neighbours with the same `fold` in one group. Every other entry is a group of its own. */
export function groupFolds<Entry>(entries: Entry[], fold: (entry: Entry) => unknown): [Entry, ...Entry[]][] {
  const groups: [Entry, ...Entry[]][] = [];
  for (const entry of entries) {
    const last = groups.at(-1);
    if (last && fold(entry) && fold(last[0]) === fold(entry)) last.push(entry);
    else groups.push([entry]);
  }
  return groups;
}

/** Folded calls always show their names. */
export function FoldedCalls({ names }: { names: string[] }): VNode {
  return (
    <summary>
      {count(names.length, 'more call')} <code>{excerpt([...new Set(names)].join(', '), 300)}</code>
    </summary>
  );
}
