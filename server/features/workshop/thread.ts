// Runs in a worker thread, and caches the interactions that it receives for the next edit.
import { parentPort } from 'node:worker_threads';
import { readDocument, type Interaction } from '../../core/interaction.js';
import type { Judge } from '../../detectors/engine/judge.js';
import { compileEdit, type JudgementCache } from '../../detectors/engine/rule-edits.js';
import { parseRule } from '../../detectors/engine/rule.js';

export interface Batch {
  source: string;
  /** An item includes its document, unless the thread was told earlier to cache it. */
  items: { key: string; document?: string; keep?: boolean }[];
}

const kept = new Map<string, Interaction>();
const memory: JudgementCache = new WeakMap();
let edit: { source: string; judge: Judge } | undefined;

parentPort?.on('message', ({ source, items }: Batch) => {
  if (edit?.source !== source) edit = { source, judge: compileEdit(parseRule(source), memory) };
  const { judge } = edit;
  parentPort?.postMessage(
    items.map(({ key, document = '', keep }) => {
      const interaction = kept.get(key) ?? readDocument(document);
      if (keep) kept.set(key, interaction);
      return judge(interaction);
    }),
  );
});
