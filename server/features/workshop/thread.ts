// Runs in a worker thread, and keeps the interactions that it has been sent for the next draft.
import { parentPort } from 'node:worker_threads';
import type { Interaction } from '../../core/interaction.js';
import { parseJson } from '../../core/json.js';
import type { Judge } from '../../detectors/engine/judge.js';
import { compileEdit, type JudgementCache } from '../../detectors/engine/rule-edits.js';
import { parseRule } from '../../detectors/engine/rule.js';

export interface Batch {
  source: string;
  /** An item comes with its document unless the thread was told to keep that before. */
  items: { key: string; document?: string; keep?: boolean }[];
}

const kept = new Map<string, Interaction>();
const memory: JudgementCache = new WeakMap();
let draft: { source: string; judge: Judge } | undefined;

parentPort?.on('message', ({ source, items }: Batch) => {
  if (draft?.source !== source) draft = { source, judge: compileEdit(parseRule(source), memory) };
  const { judge } = draft;
  parentPort?.postMessage(
    items.map(({ key, document = '', keep }) => {
      const interaction = kept.get(key) ?? (parseJson(document) as unknown as Interaction);
      if (keep) kept.set(key, interaction);
      return judge(interaction);
    }),
  );
});
