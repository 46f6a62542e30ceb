export { compareReleases, releaseRequestSchema, withWords, type Compared } from './compare.js';
export type { ReleaseVerdict } from './comparison.js';
export { weightedLabels } from './figures/weighted-labels.js';
export { measureReleases } from './measure.js';
export { printedReleases, releasesInMarkdown } from './printed.js';
export { recentReleases, type RecentRelease } from './recent-releases.js';
export type { Reference } from './sample.js';
export { describeReleases, regressionIn } from './wording.js';
