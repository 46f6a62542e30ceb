export { draw } from './draw.js';
export { exportListedLabels } from './exports.js';
export { addFilterOptions } from './filter-options.js';
export { filterSchema, givenFilterSchema, isByResult, refuseEmptyFilters, toNarrowing } from './filter.js';
export { withHints } from './hints.js';
export { listInteractions } from './listing.js';
export { selectQueueable } from './queries/listing.js';
export { allMatches, judgeForFilter, toListQuery } from './selection.js';
export type { Drawn, Source } from './tasks/draw-record.js';
