// Runs one search in a worker thread of its own, so that the editor's trials do not wait for it.
import { parentPort, workerData } from 'node:worker_threads';
import type { Interaction } from '../../../core/interaction.js';
import { parseJson } from '../../../core/json.js';
import type { Example } from './clues.js';
import { searchEdits } from './search.js';

export interface SearchRequest {
  source: string;
  examples: (Omit<Example, 'interaction'> & { id: string; document: string })[];
}

const { source, examples } = workerData as SearchRequest;
parentPort?.postMessage(
  searchEdits(
    source,
    examples.map(({ id, document, ...labelled }) => ({
      ...labelled,
      interaction: { ...(parseJson(document) as unknown as Interaction), id },
    })),
  ),
);
