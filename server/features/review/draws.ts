import { randomInt } from 'node:crypto';
import { z } from 'zod';
import { isRemote, type Version } from '../../core/detector.js';
import { InputError } from '../../core/errors.js';
import { numberFromText, ordinalSchema, shareSchema } from '../../core/fields.js';
import { sha256 } from '../../core/hash.js';
import { DEFAULT_QUESTION, versionName } from '../../core/names.js';
import type { Scope } from '../../platform/database/scope.js';
import { interleave } from '../../stats/design.js';
import {
  countResults,
  findQuestion,
  findVersion,
  lacksResults,
  listVersions,
  ruleOf,
  runDetector,
  watchedVersion,
  type RunOptions,
} from '../detection/index.js';
import {
  COVERING,
  DEFAULT_QUEUE_SIZE,
  DRAWS,
  FRAMES,
  requireOneQuestion,
  selectDraws,
  shuffleKey,
  STRATEGIES,
  sizeOf,
  stratify,
  stratifyReleases,
  type Strategy,
} from '../evaluation/index.js';
import { rebuildTraces } from '../ingest/index.js';
import { requireTwoReleases } from '../revisions/index.js';
import { activeConversationsNotice, nothingToQueue } from './active-conversations.js';
import { insertDraw, countCandidates, selectLackingEvidence, selectNearest } from './queries/draws.js';

export const drawSchema = z.object({
  strategy: z.enum(STRATEGIES),
  detector: z.string().optional(),
  against: z.string().optional().describe('The second version, for disagreement or stratified'),
  releases: z
    .union([z.array(z.string()), z.string().transform((text) => text.split(',').map((name) => name.trim()))])
    .optional()
    .describe('For stratified: two releases of the agent, to be measured equally well'),
  question: z.string().optional(),
  size: ordinalSchema.optional(),
  seed: numberFromText(z.int().min(0)).optional(),
  frame: z
    .enum(FRAMES)
    .optional()
    .describe(
      'new: only what no random or stratified draw has framed. These two default to it, if that fills them.',
    ),
  threshold: shareSchema
    .optional()
    .describe("For the threshold strategy. By default the rule's own, or 0.5."),
});

type Request = z.infer<typeof drawSchema>;

/** How a new queue gets its items. */
export interface Choice {
  question: string;
  /** The versions whose results choose the items: none, one, or two that disagree. */
  routedBy: Version[];
  /** Runs in the transaction that makes the queue. Returns revision ids in the queue's order, at least one. */
  choose(scope: Scope, queueId: number): Promise<{ ids: number[]; notice?: string }>;
}

/** Why a strategy can find nothing, given the versions' names. */
const NOTHING: Partial<Record<Strategy, (names: string) => string>> = {
  flagged: (name) => `${name} flags no interaction`,
  disagreement: (names) => `${names} flag the same interactions`,
  threshold: (name) => `${name} has scored no claim`,
  instrumentation: (name) => `Every record is complete, and ${name} never lacks evidence`,
};

/** Computes the results that the strategy needs. Without a size, `flagged` takes all that are flagged. */
export async function prepareDraw(scope: Scope, request: Request, run?: RunOptions): Promise<Choice> {
  const { strategy, releases, seed = randomInt(1e9) } = request;
  const size = request.size ?? (strategy === 'flagged' ? Infinity : DEFAULT_QUEUE_SIZE);
  const versions = await versionsOf(scope, request);
  const question = await findQuestion(scope, versions[0]?.question ?? request.question ?? DEFAULT_QUESTION);
  const routedBy = strategy === 'random' ? [] : versions;
  await rebuildTraces(scope);
  if (releases) await requireTwoReleases(scope, releases);
  for (const version of routedBy) {
    await runDetector(scope, version, run);
    if (!isRemote(version)) continue;
    const unknown =
      strategy === 'disagreement'
        ? await lacksResults(scope, version)
        : !(await countResults(scope.db, version.id));
    if (unknown)
      throw new InputError(
        `${versionName(version)} is not run on the interactions, so its verdicts cannot choose them. Run it first.`,
      );
  }
  const detectors = routedBy.map(versionName);
  const key = shuffleKey({ strategy, seed, detectors });

  async function choose(inner: Scope, queueId: number) {
    const { db, project } = inner;
    const earlier = (await selectDraws(db, question.id)).filter((draw) => COVERING.includes(draw.strategy));
    const among = {
      projectId: project.id,
      questionId: question.id,
      versionIds: routedBy.map(({ id }) => id),
      earlierDraws: earlier.map(({ id }) => id),
      key,
      releases,
    };
    const queueable = await countCandidates(db, among);
    const isDraw = DRAWS.some((draw) => draw === strategy);
    const candidates = queueable.filter(({ outlived }) => !(isDraw && outlived));
    const unframed = candidates.filter((cell) => cell.unframed);
    const prefersNew = COVERING.includes(strategy) && !releases && sizeOf(unframed) >= size;
    const onlyUnframed = request.frame ? request.frame === 'new' : prefersNew;
    const frame = onlyUnframed ? unframed : candidates;

    let chosen: number[];
    if (strategy === 'threshold') {
      const own = routedBy[0] && ruleOf(routedBy[0])?.threshold;
      chosen = await selectNearest(db, { ...among, size, onlyUnframed }, request.threshold ?? own ?? 0.5);
    } else if (strategy === 'instrumentation') {
      chosen = await selectLackingEvidence(db, { ...among, size, onlyUnframed });
    } else {
      const parts = releases?.map((name) => frame.filter(({ release }) => release === name));
      const strata = parts ? stratifyReleases(parts, size) : stratify(strategy, frame, size);
      chosen = interleave(await insertDraw(db, { queue_id: queueId, seed }, among, strata), randomFrom(key));
    }
    const notice = chosen.length < size ? await activeConversationsNotice(inner) : undefined;
    if (chosen.length) return { ids: chosen, notice };
    const noFrame = candidates.length
      ? 'No interaction has arrived since the last sample'
      : queueable.length
        ? 'Only interactions that were kept from expiry are left, and they are no fair sample'
        : `The ${releases ? 'releases have' : 'project has'} no interactions that are finished`;
    const cause = frame.length ? NOTHING[strategy]?.(detectors.join(' and ')) : noFrame;
    throw nothingToQueue(cause ?? noFrame, notice);
  }
  return { question: question.name, routedBy, choose };
}

async function versionsOf(scope: Scope, request: Request) {
  const { strategy, detector, against, question, threshold, releases } = request;
  if (releases && (strategy !== 'stratified' || against)) {
    throw new InputError('Releases go with the stratified strategy and one detector version.');
  }
  if (strategy === 'disagreement' && !against) {
    throw new InputError('A queue of disagreements needs a second version to go against.');
  }
  if (against && strategy !== 'disagreement' && strategy !== 'stratified') {
    throw new InputError(`A ${strategy} queue has no second version. Leave "against" out.`);
  }
  if (threshold !== undefined && strategy !== 'threshold') {
    throw new InputError(`A ${strategy} queue has no threshold. Leave it out.`);
  }
  if (strategy === 'random' && !detector) return [];
  // A built-in detector has the name of its question.
  const first = detector
    ? await findVersion(scope, detector)
    : watchedVersion(await listVersions(scope), question);
  if (!against) return [first];
  const second = await findVersion(scope, against);
  requireOneQuestion([first, second]);
  if (first.id === second.id)
    throw new InputError(`Name two different versions: both are ${versionName(first)}.`);
  return [first, second];
}

function randomFrom(key: string): () => number {
  let calls = 0;
  return () => Number.parseInt(sha256(`${key} ${calls++}`).slice(0, 12), 16) / 2 ** 48;
}
