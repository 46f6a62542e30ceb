export { withThreshold } from './adopt-threshold.js';
export {
  describeCaveats,
  describeCertification,
  describeSignificance,
  describeStrategy,
  differenceRows,
  namedStrata,
} from './advice.js';
export {
  COVERING,
  DEFAULT_QUEUE_SIZE,
  DRAWS,
  FRAMES,
  isOfRelease,
  shuffleKey,
  STRATEGIES,
  type Strategy,
} from './draw.js';
export { compare, evaluate } from './evaluate.js';
export {
  BASES,
  basisOf,
  blockOn,
  DEFAULT_MISS_COST,
  detailBasisOf,
  DIMENSIONS,
  estimateOf,
  headlineOf,
  isExact,
  missCostSchema,
  type Basis,
  type Comparison,
  type Evaluation,
} from './evaluation.js';
export { findExamples, type Example, type ExampleGroup } from './examples.js';
export { stratify, stratifyReleases } from './figures/strata.js';
export { blindRows, decideClaim, populationOf, sizeOf, toRows, weighted } from './figures/units.js';
export { summariseFrames } from './frames.js';
export { loadParts, loadSample, requireOneQuestion } from './load-sample.js';
export { diffBlock, document, fenced, figureTable, headlineBlocks, list, plain, table } from './markdown.js';
export { measure, type MeasureOptions } from './measure.js';
export { measureChange } from './measure-change.js';
export { withMeasureOptions } from './measure-options.js';
export { claimAtIssue, readPassage, type Passage } from './passage.js';
export { fillResults } from './fill-results.js';
export { isBlind } from './queries/scored.js';
export { inFrame, isLabelled, selectDraws } from './queries/frames.js';
export {
  CURRENT_METHOD,
  drawTotal,
  labelsCounted,
  methodOf,
  type DrawDesign,
  type Results,
  type Sample,
  type Scored,
} from './sample.js';
export { isBroken, verdictOf } from './scored.js';
export { isMeasured, stepAfter, stepAfterComparison } from './steps.js';
export {
  BASIS_NAMES,
  cellText,
  describeComparison,
  describeEvaluation,
  describeInterval,
  describeMethod,
  favoured,
  figureCell,
  FIGURES,
  hasTooFewLabels,
  isKnown,
  labelTotal,
  missesSeen,
  NOT_KNOWN,
} from './wording.js';
