export { importFiles } from './import-files.js';
export { importInteractions } from './import-interactions.js';
export { importLabels } from './import-labels.js';
export { importScores } from './import-scores.js';
export { dropStrayTraces, finishPending, startRebuilding } from './telemetry/rebuild-traces.js';
