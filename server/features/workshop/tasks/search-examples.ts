import type { Interaction } from '../../../core/interaction.js';
import { parseJson } from '../../../core/json.js';
import type { Example } from '../suggestions/clues.js';
import { searchEdits } from '../suggestions/search.js';

declare module '../../../platform/offload/tasks.js' {
  interface Tasks {
    searchExamples: typeof searchExamples;
  }
}

export interface SearchRequest {
  source: string;
  examples: (Omit<Example, 'interaction'> & { id: string; document: string })[];
}

export function searchExamples({ source, examples }: SearchRequest) {
  return searchEdits(
    source,
    examples.map(({ id, document, ...labelled }) => ({
      ...labelled,
      interaction: { ...(parseJson(document) as unknown as Interaction), id },
    })),
  );
}
