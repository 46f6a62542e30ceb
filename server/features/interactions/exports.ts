// Each export writes what the list shows under the same filter. It holds the matches' keys, and streams their content.
import { z } from 'zod';
import type { ExportedLabel } from '../../core/label.js';
import { explanationOf, judgeDetailsSchema, resultSchema } from '../../core/result.js';
import { chunks, type Scope } from '../../platform/database/scope.js';
import type { RunOptions } from '../detection/index.js';
import { exportLabels } from '../labels/index.js';
import { exportInteractions } from '../revisions/index.js';
import { narrows, toNarrowing, type GivenFilter } from './filter.js';
import { selectEverLabelled, selectListedResults, type ListQuery, type Match } from './queries/listing.js';
import { allMatches, judgeForFilter, judgeMatches, toListQuery } from './selection.js';

const BATCH = 500;

export const exportedResultSchema = z.object({
  interaction: z.string(),
  revision: z.int(),
  ...resultSchema.omit({ claims: true }).shape,
  ...judgeDetailsSchema.shape,
  explanation: z.string().nullable().describe("A judge's own, or else the findings' messages"),
});

export type ExportedResult = z.infer<typeof exportedResultSchema>;

/** In the order of first import. */
async function matchesOf(scope: Scope, wanted: ListQuery, run?: RunOptions): Promise<Match[]> {
  await judgeForFilter(scope, wanted, run);
  return (await allMatches(scope, wanted)).sort((a, b) => a.id - b.id);
}

/** Native JSON Lines. */
export async function exportListedInteractions(
  scope: Scope,
  filter: GivenFilter,
  { allRevisions = false, run }: { allRevisions?: boolean; run?: RunOptions } = {},
): Promise<AsyncIterable<string>> {
  const wanted = await toListQuery(scope, toNarrowing(filter));
  const only = narrows(wanted.filter) ? await matchesOf(scope, wanted, run) : undefined;
  return exportInteractions(scope, allRevisions, only);
}

/** Every label ever given to the matching interactions, oldest first. */
export async function exportListedLabels(
  scope: Scope,
  { question, ...filter }: GivenFilter & { question?: string },
  run?: RunOptions,
): Promise<AsyncIterable<ExportedLabel>> {
  const wanted = await toListQuery(scope, toNarrowing(filter), question);
  const labels = await exportLabels(scope, question ?? wanted.version.question);
  if (!narrows(wanted.filter)) return labels;
  const matched = new Set((await matchesOf(scope, wanted, run)).map(({ id }) => id));
  const labelled = await selectEverLabelled(scope.db, wanted.questionId);
  const ids = new Set(labelled.filter(({ id }) => matched.has(id)).map(({ external_id }) => external_id));
  return (async function* () {
    for await (const label of labels) if (ids.has(label.interaction)) yield label;
  })();
}

/** The results of the filter's detector. `matched` also counts the matches that can get no result. */
export async function exportListedResults(scope: Scope, filter: GivenFilter, run?: RunOptions) {
  const wanted = await toListQuery(scope, toNarrowing(filter));
  const matches = await matchesOf(scope, wanted, run);
  async function* results(): AsyncGenerator<ExportedResult> {
    for (const batch of chunks(matches, BATCH)) {
      await judgeMatches(scope, wanted, batch);
      for (const row of await selectListedResults(scope.db, wanted, batch)) {
        const { claims: _claims, ...result } = row;
        yield { ...result, explanation: explanationOf(row) || null };
      }
    }
  }
  return { version: wanted.version, matched: matches.length, results: results() };
}
