import { isRemote, type Version } from '../../core/detector.js';
import type { Scope } from '../../platform/database/scope.js';
import { findQuestion, IN_A_REQUEST, listVersions } from '../detection/index.js';
import { loadSample, measure, type Evaluation } from '../evaluation/index.js';
import { costsOf, type Costs } from './version-costs.js';

/** Every version that answers a question, on the same labels: by detector, and then newest first. */
export async function measureVersions(
  scope: Scope,
  question: string,
): Promise<{ measured: Measured[]; questions: string[] }> {
  await findQuestion(scope, question);
  const all = await listVersions(scope);
  const questions = [...new Set(all.map((version) => version.question))];
  const versions = all.filter((version) => version.question === question);
  const budgetMs = (IN_A_REQUEST.budgetMs ?? 0) / versions.length;
  const [first, ...others] = versions.filter((version) => !isRemote(version));
  const shared = first && (await loadSample(scope, [first, ...others], { budgetMs }));
  const measured: Measured[] = [];
  for (const version of versions) {
    // A remote version is measured alone, so that the labels it has not run on still count for the others.
    const evaluation =
      shared && !isRemote(version)
        ? measure(shared, others.indexOf(version) + 1)
        : measure(await loadSample(scope, [version], { budgetMs }), 0);
    measured.push({ version, evaluation, costs: await costsOf(scope, version) });
  }
  return { measured, questions };
}

export interface Measured {
  version: Version;
  evaluation: Evaluation;
  costs: Costs;
}
