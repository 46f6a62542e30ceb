// Gathers everything that figures are computed from.
import { isRemote, type Version } from '../../core/detector.js';
import { InputError } from '../../core/errors.js';
import { versionName } from '../../core/names.js';
import { reasonName } from '../../core/privacy.js';
import type { Scope } from '../../platform/database/scope.js';
import { lacksResults, listVersions, runDetector, type RunOptions } from '../detection/index.js';
import { selectLabelledSet } from '../labels/index.js';
import { selectTotals } from '../revisions/index.js';
import { countLabels } from './count-labels.js';
import { fillResults } from './fill-results.js';
import { readFrames, splitAt, splitOff, type Versions } from './frames.js';
import { countFrames, selectCells } from './queries/frame-summaries.js';
import { countDisagreements, selectDraws } from './queries/frames.js';
import { selectBlindLabels, selectLabelDetails, selectOutcomes } from './queries/scored.js';
import { selectErased, selectExcluded, selectOutlived } from './queries/unlabelled.js';
import { labelledSample, type Sample, type Scored } from './sample.js';

/**
 * The labels in force, the draws, and the versions' results on both. Missing results are computed. If `run` has a
 * budget and it runs out, the sample says so in `unjudged`, and a later call goes on from there. `threshold`
 * is one that the first version will be measured at.
 */
export async function loadSample(
  scope: Scope,
  versions: Versions,
  run?: RunOptions,
  threshold?: number,
): Promise<Sample> {
  requireOneQuestion(versions);
  return sampleOf(
    scope,
    versions[0],
    versions,
    await scoreLabels(scope, versions[0], versions),
    run,
    threshold,
  );
}

type Asked = Pick<Version, 'question' | 'questionId'>;

/**
 * The question's draws, and the labels and frame of each part of the traffic, which is given by its interactions'
 * keys. It holds no version's results, so it needs no detector to have run.
 */
export async function loadParts(scope: Scope, asked: Asked, parts: number[][]) {
  const scored = await scoreLabels(scope, asked, []);
  const { draws } = await sampleOf(scope, asked, [], scored);
  const drawIds = (await selectDraws(scope.db, asked.questionId)).slice(0, draws.length).map(({ id }) => id);
  const framing = { questionId: asked.questionId, drawIds, versionIds: [] };
  const loaded = [];
  for (const keys of parts) {
    const rows = new Map(
      keys.flatMap((key) => (scored.rows.has(key) ? [[key, scored.rows.get(key) as Scored]] : [])),
    );
    const drawn = [...rows.values()].flatMap(({ drawn }) =>
      drawn ? { ...drawn, results: [], count: 1 } : [],
    );
    const cells = draws.length ? (await countFrames(scope.db, framing, keys)).cells : [];
    loaded.push({ rows, frame: splitOff(cells, drawn) });
  }
  return { draws, parts: loaded };
}

async function sampleOf(
  scope: Scope,
  { question, questionId }: Asked,
  versions: Version[],
  { rows, notRun }: Awaited<ReturnType<typeof scoreLabels>>,
  run?: RunOptions,
  threshold?: number,
): Promise<Sample> {
  const { db, project } = scope;
  const [first, second] = versions;
  const all = await listVersions(scope);
  const named = versions.map((one) => ({ detector: versionName(one), created_at: writtenAt(one, all) }));
  const sample = labelledSample(question, named, [...rows.values()]);
  if (notRun) sample.not_run = { labelled: notRun, sampled_from: 0 };

  const draws = await selectDraws(db, questionId);
  const frames = await readFrames(
    scope,
    questionId,
    versions,
    draws.map(({ id }) => id),
    run,
  );
  if ('unjudged' in frames) return { ...sample, unjudged: frames.unjudged };
  const unknown = frames.cells.filter(({ results }) =>
    versions.some((one, at) => isRemote(one) && !results[at]),
  );
  const sampled_from = unknown.reduce((sum, { count }) => sum + count, 0);
  if (sampled_from) sample.not_run = { labelled: notRun, sampled_from };
  // A drawn label that is not run would look like one that was never given.
  if (notRun) return sample;
  const totals = await selectTotals(db, project.id);
  const erased = await selectErased(db, [...rows.keys()]);
  const excluded = await selectExcluded(db, questionId);
  const done = [...rows].filter(([key, { stale }]) => !stale && !erased.has(key) && !excluded.has(key));
  const present = totals.interactions - totals.erased;
  const outlived = totals.erased ? await selectOutlived(db, project.id) : new Set<number>();
  const framed = outlived.size && draws.length ? await selectCells(db, frames.framing, [...outlived]) : [];
  const settled = new Set([...done.map(([key]) => key), ...excluded, ...outlived]);
  const unlabelled = Math.max(0, present - settled.size);
  sample.unlabelled = unlabelled;
  sample.unframed = Math.max(0, present - frames.unerased - outlived.size + [...framed].length);
  if (outlived.size) sample.outlived = outlived.size;
  if (first && second && versions.length === 2) {
    let left = 0;
    for (const version of versions) left += await runDetector(scope, version, run);
    for (const version of versions.filter(isRemote)) left += Number(await lacksResults(scope, version));
    if (!left)
      sample.disagreements = await countDisagreements(db, project.id, questionId, [first.id, second.id]);
  }
  if (!draws.length) return sample;
  const split = await splitAt(scope, frames, threshold);
  const labelled = { rows, erased, excluded, outlived, unlabelled };
  return { ...sample, ...(await countLabels(scope, split, draws, labelled, sample.unframed, all)) };
}

export function requireOneQuestion([first, ...others]: Versions): void {
  const other = others.find(({ question }) => question !== first.question);
  if (other)
    throw new InputError(`${versionName(first)} and ${versionName(other)} answer different questions.`);
}

/** When the rule was first added. An upgrade to newer logic keeps that date, because the rule itself is unchanged. */
function writtenAt(version: Version, all: Version[]): string | null {
  const first = all.findLast(({ name, hash }) => name === version.name && hash === version.hash) ?? version;
  return first.number === 1 && first.name === first.kind ? null : first.createdAt.toISOString();
}

/**
 * Each label in force with the versions' results on the revision that was labelled, by the interaction's key. One
 * that a remote version has not run on is only counted, so that it is never taken for a miss.
 */
async function scoreLabels(scope: Scope, { questionId }: Asked, versions: Version[]) {
  const { db } = scope;
  const labelled = await selectLabelledSet(db, questionId);
  const details = await selectLabelDetails(db, questionId);
  const notBlind = [...details.values()].filter(({ awaiting_blind }) => awaiting_blind.length);
  const blind = await selectBlindLabels(
    db,
    questionId,
    notBlind.map(({ interaction_id }) => interaction_id),
  );

  const ids = [...new Set([...labelled, ...blind.values()].map(({ revision_id }) => revision_id))];
  const outcomes: Awaited<ReturnType<typeof selectOutcomes>>[] = [];
  for (const version of versions) {
    const stored = await selectOutcomes(db, version.id, ids);
    const missing = ids.filter((id) => !stored.has(id));
    await fillResults(scope, version, missing);
    outcomes.push(missing.length ? await selectOutcomes(db, version.id, ids) : stored);
  }
  const resultsOn = (revisionId: number) => outcomes.map((byRevision) => byRevision.get(revisionId) ?? null);

  const isRun = (revisionId: number) =>
    versions.every((one, at) => !isRemote(one) || outcomes[at]?.has(revisionId));
  const rows = new Map<number, Scored>();
  const skipped: number[] = [];
  for (const { revision_id, ...inForce } of labelled) {
    const about = details.get(revision_id);
    // Its label was undone a moment ago.
    if (!about) continue;
    const { interaction_id, tools, first_labelled_at, awaiting_blind } = about;
    if (!isRun(revision_id)) {
      skipped.push(interaction_id);
      continue;
    }
    // A spread here takes several times as long.
    const row: Scored = Object.assign(inForce, {
      reason: reasonName(inForce.reason),
      results: resultsOn(revision_id),
      tools,
      first_labelled_at: first_labelled_at.toISOString(),
    });
    if (row.label_ids.some((id) => awaiting_blind.includes(id))) {
      const left = blind.get(interaction_id);
      row.blind =
        left && isRun(left.revision_id)
          ? { label: left.label, reason: reasonName(left.reason), results: resultsOn(left.revision_id) }
          : null;
    }
    rows.set(interaction_id, row);
  }
  // No run can judge what is erased.
  return { rows, notRun: skipped.length && skipped.length - (await selectErased(db, skipped)).size };
}
