import { readDocument, type Interaction } from '../../../core/interaction.js';
import { groupKeysOf } from '../finding-groups.js';
import { toRows, type Judged, type ResultRows } from '../result-rows.js';
import { finishesWithin, overLimit, secondsFor } from '../time-limit.js';
import { compiledRule } from './rules.js';

declare module '../../../platform/offload/tasks.js' {
  interface Tasks {
    judgeRecords: typeof judgeRecords;
  }
}

/** No result is begun after this long, so that other work gets its turn. */
const TURN_MS = 1000;

export interface Judging {
  /** Rule files by version id. */
  sources: Map<number, string>;
  documents: Map<number, string>;
  /** The results that are wanted, with those of one revision together. */
  wanted: { revisionId: number; versionId: number }[];
}

/** Gives the first `done` of the wanted results, at least one. The detectors of a record share one reading of it. */
export function judgeRecords({ sources, documents, wanted }: Judging): { done: number; rows: ResultRows } {
  const judges = new Map([...sources].map(([id, source]) => [id, compiledRule(source).judge]));
  const seconds = secondsFor(Math.max(...[...documents.values()].map(({ length }) => length)));
  const [judged, end] = [[] as Judged[], performance.now() + TURN_MS];
  let read: { revisionId: number; interaction: Interaction } | undefined;

  const finished = finishesWithin(seconds + TURN_MS / 1000, () => {
    for (const { revisionId, versionId } of wanted.slice(judged.length)) {
      if (read?.revisionId !== revisionId)
        read = { revisionId, interaction: readDocument(documents.get(revisionId) ?? '') };
      const result = judges.get(versionId)?.(read.interaction) as Judged['result'];
      judged.push({ revisionId, versionId, result, groupKeys: groupKeysOf(result, read.interaction) });
      if (performance.now() > end) return;
    }
  });
  const stopped = !finished && wanted[judged.length];
  if (stopped) judged.push({ ...stopped, result: overLimit(`${seconds} seconds`) });
  return { done: judged.length, rows: toRows(judged) };
}
