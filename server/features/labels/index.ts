export { noteField, readAnswer } from './answer-form.js';
export { changesSinceLabel, diffGuidelines, type Changes } from './changes-since-label.js';
export { LABEL_FORMATS, labelLines, type LabelFormat } from './export-format.js';
export {
  exportLabels,
  giveLabel,
  knownVersions,
  labelInteraction,
  labelOn,
  markedEvents,
  nextLabelTime,
  ownLabel,
  retractLabel,
  latestLabel,
  storedNote,
  toRecord,
  type ShownVersions,
} from './labels.js';
export { isDateAlone, LabelTimeline } from './label-timeline.js';
export { givenAt } from './queries/given-at.js';
export { isStale, labelsInForce, selectLabelledSet, type InForce } from './queries/in-force.js';
export {
  insertLabels,
  insertRetractions,
  selectLabels,
  selectLastLabelId,
  type NewLabel,
  type StoredLabel,
} from './queries/labels.js';
export { countNewlyStale } from './queries/newly-stale.js';
export { isNotRetracted, isUnanswered } from './queries/retractions.js';
export { answerKey, RepeatFinder, authorKey, type FilledLabelRow } from './repeats.js';
