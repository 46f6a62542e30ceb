export { filterSchema } from './filter.js';
export { readWithHints } from './hints.js';
export { listInteractions } from './listing.js';
export { selectMatching, selectQueueable } from './queries/listing.js';
export { toTranscript, withoutHints } from './transcript.js';
export type { Transcript } from './transcript-steps.js';
