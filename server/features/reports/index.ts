export { freezeReleases } from './release-reports.js';
