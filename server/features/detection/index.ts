export { cancelRun, startRun, workOnBatch } from './background-runs.js';
export { describeKinds, updateBuiltIns } from './built-ins.js';
export {
  coverageOf,
  isCaughtUp,
  lacksResults,
  resultsSoFar,
  verdictCounts,
  type Coverage,
} from './coverage.js';
export { summarise, summariseDays } from './day-summaries.js';
export type { LiveChange } from './live-change.js';
export { liveVersions, shownVersion, watchedVersion, type LiveVersion } from './live-versions.js';
export { countWaiting, insertLiveBatch, regroupLiveBatches, selectNextBatches } from './queries/batches.js';
export { copyOutsideResults, copyResults, deleteCopies } from './queries/copied-results.js';
export {
  insertGuideline,
  insertQuestion,
  selectGuidelines,
  selectQuestions,
  updateAnonymous,
} from './queries/questions.js';
export {
  claimsByTool,
  countingVersion,
  during,
  selectStandIns,
  standIn,
  type FlagPattern,
} from './queries/rates.js';
export {
  countResults,
  insertResults,
  selectOpen,
  selectResults,
  selectResultsOf,
  selectScores,
  selectUnjudged,
  unjudged,
} from './queries/results.js';
export { selectFirstAwaited, selectRemoteState, type RemoteState } from './queries/remote-queue.js';
export { deleteReplies } from './queries/replies.js';
export { insertVersion, selectOutsideVersionIds } from './queries/versions.js';
export { findGuideline, findQuestion, listQuestions, pickQuestion, questionNames } from './questions.js';
export {
  ALL,
  byGroup,
  GROUPINGS,
  rateSchema,
  ratesOf,
  spanOf,
  sumOf,
  type Grouping,
  type GroupTally,
  type Rate,
  type Span,
  type Tally,
} from './rates.js';
export { requestRun, startRemoteCalls } from './remote/background.js';
export { Buyer, fromStore, Unanswered, type Usage } from './remote/buyer.js';
export { withPrompt } from './remote/freeze.js';
export { judgeFor, loadJudge, settles, type RemoteJudge } from './remote/judge.js';
export { estimateRun, preview, runRemote, type Estimate, type Spent } from './remote/run.js';
export { settingsProblem } from './remote/settings.js';
export { findAndRunVersion, noteOlderLogic, showingProgress } from './run-command.js';
export { handleKey } from './response-gate.js';
export { diffRules, readRuleFile, ruleProblems } from './rule-file.js';
export { IN_A_REQUEST, runDetector, runDetectors, type RunOptions } from './run.js';
export { tryRules } from './run-rule.js';
export { TRUST_COSTS, trustOf, type Trust } from './trust.js';
export {
  addDetector,
  canRun,
  findVersion,
  frozenRule,
  listLiveChanges,
  listVersions,
  liveAndNewest,
  ruleOf,
  makeLive,
  newestOfEach,
  pickVersion,
  requireSuccessor,
  switchOff,
} from './versions.js';
