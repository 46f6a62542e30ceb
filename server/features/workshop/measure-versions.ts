import type { Version } from '../../core/detector.js';
import type { Scope } from '../../platform/database/scope.js';
import { findQuestion, IN_A_REQUEST, listVersions } from '../detection/index.js';
import { loadSample, measure, type Evaluation } from '../evaluation/index.js';

/** Every version that answers a question, on the same labels: by detector, and then newest first. */
export async function measureVersions(
  scope: Scope,
  question: string,
): Promise<{ measured: Measured[]; questions: string[] }> {
  await findQuestion(scope, question);
  const all = await listVersions(scope);
  const questions = [...new Set(all.map((version) => version.question))];
  const versions = all.filter((version) => version.question === question);
  const [first, ...others] = versions;
  if (!first) return { measured: [], questions };
  const budgetMs = (IN_A_REQUEST.budgetMs ?? 0) / versions.length;
  const sample = await loadSample(scope, [first, ...others], { budgetMs });
  return {
    measured: versions.map((version, index) => ({ version, evaluation: measure(sample, index) })),
    questions,
  };
}

export interface Measured {
  version: Version;
  evaluation: Evaluation;
}
