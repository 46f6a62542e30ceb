// Review queues that are drawn on a schedule, from the interactions that have arrived since the last sample.
import { InputError, NotFoundError } from '../../core/errors.js';
import { versionName } from '../../core/names.js';
import { validate } from '../../core/validate.js';
import { audit } from '../../platform/audit.js';
import { atomically, type Scope } from '../../platform/database/scope.js';
import { listVersions, watchedVersion } from '../detection/index.js';
import {
  createQueue,
  findQueue,
  selectQueues,
  setClosed,
  USUAL_SECONDS,
  withProgress,
} from '../review/index.js';
import {
  deleteStanding,
  insertStanding,
  selectStanding,
  selectTeamPace,
  updateDrawn,
  updateStanding,
} from './queries/standing-queues.js';
import {
  itemsFitting,
  nextPeriodStart,
  periodStart,
  standingSchema,
  type Standing,
} from './standing-schedule.js';

type Stored = Awaited<ReturnType<typeof selectStanding>>[number];

/** What the next draw would use: the live version, and the team's pace so far. */
async function planOf(scope: Scope, standing: Standing) {
  const version = watchedVersion(await listVersions(scope), standing.detector);
  const pace = await selectTeamPace(scope.db, version.questionId);
  const seconds = pace ?? USUAL_SECONDS;
  return {
    detector: versionName(version),
    off: version.off,
    size: itemsFitting(standing, seconds),
    seconds,
    measured: pace !== null,
  };
}

/** The queue is named after its period and names are unique, so two processes or a retry cannot draw it twice. */
async function draw(scope: Scope, standing: Stored, period: string): Promise<void> {
  const name = `${standing.name} ${period}`;
  const { detector, off, size } = await planOf(scope, standing);
  if (off)
    return updateDrawn(scope.db, standing.id, { period, problem: `${standing.detector} is switched off.` });
  let problem = null;
  try {
    await createQueue(scope, {
      name,
      strategy: 'stratified',
      frame: 'new',
      detector,
      size,
      reviewers: standing.reviewers,
    });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    problem = error.message;
  }
  const [queue] = await selectQueues(scope.db, scope.project.id, name);
  if (!queue) return updateDrawn(scope.db, standing.id, { period, problem });
  await atomically(scope, async (inner) => {
    // Close the previous queue, or its remaining items would use the review time that is planned for this one.
    if (standing.queue && standing.queue !== name)
      await setClosed(inner, await findQueue(inner, standing.queue), true);
    await updateDrawn(inner.db, standing.id, { period, queue_id: queue.id, problem: null });
  });
}

/** Draws for each standing queue that has not yet done so in the day or week of `now`. */
export async function drawDueSamples(scope: Scope, now = new Date()): Promise<void> {
  for (const standing of await selectStanding(scope.db, scope.project.id)) {
    const period = periodStart(standing.every, now);
    if (period > (standing.period ?? '')) await draw(scope, standing, period);
  }
}

/** Starts a standing queue and draws its first sample. */
export async function startStanding(scope: Scope, request: unknown, now = new Date()): Promise<void> {
  const standing = validate(standingSchema, request);
  await planOf(scope, standing);
  await atomically(scope, async (inner) => {
    if (!(await insertStanding(inner.db, inner.project.id, standing))) {
      throw new InputError(
        `A standing queue called "${standing.name}" already exists. Choose another name, or change that one.`,
      );
    }
    await audit(inner, 'set up the standing queue', standing.name);
  });
  await drawDueSamples(scope, now);
}

async function findStanding({ db, project }: Scope, name: string): Promise<Stored> {
  const standing = (await selectStanding(db, project.id)).find((one) => one.name === name);
  if (!standing) throw new NotFoundError(`There is no standing queue "${name}" in this project.`);
  return standing;
}

/** The new settings apply from its next period on. */
export async function changeStanding(scope: Scope, name: string, request: object): Promise<void> {
  const standing = validate(standingSchema, { ...request, name });
  await planOf(scope, standing);
  await atomically(scope, async (inner) => {
    await updateStanding(inner.db, (await findStanding(inner, standing.name)).id, standing);
    await audit(inner, 'changed the standing queue', standing.name);
  });
}

/** Deletes the standing queue, but keeps the queues that it has drawn. */
export function stopStanding(scope: Scope, name: string): Promise<void> {
  return atomically(scope, async (inner) => {
    await deleteStanding(inner.db, (await findStanding(inner, name)).id);
    await audit(inner, 'stopped the standing queue', name);
  });
}

export async function listStanding(scope: Scope, reviewer: string, now = new Date()) {
  const listed = [];
  for (const standing of await selectStanding(scope.db, scope.project.id)) {
    const { queue, every } = standing;
    listed.push({
      ...standing,
      plan: await planOf(scope, standing),
      next: nextPeriodStart(every, now),
      latest: queue ? await withProgress(scope, reviewer, await findQueue(scope, queue)) : undefined,
    });
  }
  return listed;
}

export type StandingQueue = Awaited<ReturnType<typeof listStanding>>[number];
