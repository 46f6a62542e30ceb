// Reports that compare two releases of an agent.
import { RELEASE } from '../../core/package.js';
import type { Scope } from '../../platform/database/scope.js';
import { findQuestion, findVersion } from '../detection/index.js';
import { CURRENT_METHOD } from '../evaluation/index.js';
import { describeReleases, withWords, type Compared } from '../releases/index.js';
import { fingerprintOf } from './figures.js';
import type { ReleaseReport } from './format-3.js';
import { selectLabelNumbers } from './queries/reports.js';
import type { OpenReleaseReport } from './report.js';
import { storeReport } from './store-report.js';

const titleOf = ({ releases: [a, b] }: Pick<ReleaseReport, 'releases'>) =>
  `Release ${b.release} against ${a.release}`;

/** Returns the report's number. */
export async function freezeReleases(
  scope: Scope,
  { sample, comparison, examples }: Compared,
): Promise<number> {
  const { id, guideline } = await findQuestion(scope, sample.question);
  const numbers = await selectLabelNumbers(scope.db, id);
  const numbered = ({ rows, ...part }: Compared['sample']['releases'][number]) => ({
    ...part,
    rows: rows.map((row) => ({ ...row, label_ids: row.label_ids.map((key) => numbers.get(key) as number) })),
  });
  return storeReport(scope, titleOf(sample), (head) => ({
    format: 3,
    kind: 'releases',
    ...head,
    release: RELEASE,
    method: CURRENT_METHOD,
    conclusion: describeReleases(comparison),
    comparison,
    examples,
    guideline: { version: guideline.number, prompt: guideline.prompt, body: guideline.body },
    ...sample,
    releases: [numbered(sample.releases[0]), numbered(sample.releases[1])],
  }));
}

export async function openReleaseReport(scope: Scope, report: ReleaseReport): Promise<OpenReleaseReport> {
  const frozen = { comparison: report.comparison as Compared['comparison'], examples: report.examples };
  const verdict = await withWords(scope, await findVersion(scope, report.detector), frozen);
  return {
    report,
    title: titleOf(report),
    fingerprint: fingerprintOf(report),
    verdict: { ...verdict, summary: report.conclusion },
  };
}
