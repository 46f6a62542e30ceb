export { selectReports } from './queries/reports.js';
export { freezeReleases } from './release-reports.js';
