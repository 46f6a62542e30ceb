export { exportListedLabels } from './exports.js';
export { addFilterOptions } from './filter-options.js';
export { filterSchema, givenFilterSchema, isByResult, refuseEmptyFilters, toNarrowing } from './filter.js';
export { readWithHints } from './hints.js';
export { listInteractions } from './listing.js';
export { selectQueueable } from './queries/listing.js';
export { allMatches, judgeForFilter, toListQuery } from './selection.js';
export { toTranscript, withoutHints } from './transcript.js';
export type { Transcript } from './transcript-steps.js';
