export { importFiles } from './import-files.js';
export { importInteractions } from './import-interactions.js';
export { importLabels } from './import-labels.js';
export { importScores } from './import-scores.js';
export { addMeaningOptions } from './meaning-options.js';
export { isRunning } from './queries/imports.js';
export {
  dropStrayTraces,
  rebuildTraces,
  startRebuilding,
  waitForRebuilds,
} from './telemetry/rebuild-traces.js';
