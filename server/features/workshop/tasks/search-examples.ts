import { readDocument } from '../../../core/interaction.js';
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
      interaction: { ...readDocument(document), id },
    })),
  );
}
