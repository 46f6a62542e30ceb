import { setTimeout as pause } from 'node:timers/promises';
import { Mutex, Semaphore } from 'async-mutex';
import { groupBy } from '../../../core/lists.js';
import { identityOf, type Db } from '../../../platform/database/database.js';
import { chunks, type Scope } from '../../../platform/database/scope.js';
import { inBackground, inParallel } from '../../../platform/in-parallel.js';
import { HELPERS } from '../../../platform/offload/offload.js';
import { forEachProject } from '../../../platform/projects.js';
import { repeat } from '../../../platform/repeat.js';
import { batchSize, waitForReviewers } from '../../../platform/review-priority.js';
import type { Service } from '../../../platform/shutdown.js';
import { judgeAdded } from '../judge-added.js';
import { deleteStrayTraces } from '../queries/spans.js';
import { selectPending, selectTraces, updateArriving, type RebuildDelays } from '../queries/traces.js';
import { build, plan, type Plan } from './build.js';
import { rebuild } from './rebuild.js';

const REBUILT_AT_ONCE = 200;
/** The root span ends last, so a trace without one is most likely still running. */
const DELAYS: RebuildDelays = { quiet: 0.5, quietWithoutRoot: 30, longest: 120 };
/** Exporters send a batch every five seconds, and retry. */
const LATE_SPAN_SECONDS = 60;
/** The most conversations that one run rebuilds, because other projects wait for it. */
const REBUILT_PER_RUN = 10_000;
const LONGEST_WAIT_MS = 4000;

/** By database and project. A caller that comes during a run waits for its results. */
const turns = new WeakMap<object, Map<number, Mutex>>();

function turnOf({ db, project }: Scope): Mutex {
  const byProject = turns.get(identityOf(db)) ?? new Map<number, Mutex>();
  const turn = byProject.get(project.id) ?? new Mutex();
  turns.set(identityOf(db), byProject.set(project.id, turn));
  return turn;
}

async function* parts(scope: Scope, conversations: string[], signal?: AbortSignal): AsyncGenerator<Plan[]> {
  for (const batch of chunks(conversations, batchSize(REBUILT_AT_ONCE))) {
    if (signal?.aborted) return;
    const traces = await selectTraces(scope.db, scope.project.id, batch);
    yield* await plan(
      scope,
      groupBy(traces, ({ conversation }) => conversation),
    );
  }
}

/** While one part is stored, the next are built and the last is judged. They are stored in their order. */
function rebuildAll(scope: Scope, pending: () => Promise<string[]>, signal?: AbortSignal): Promise<void> {
  return turnOf(scope).runExclusive(async () => {
    const [building, judging] = [new Semaphore(HELPERS), new Semaphore(HELPERS)];
    let stored = Promise.resolve<number[]>([]);
    await inParallel(parts(scope, await pending(), signal), HELPERS + 2, async (part) => {
      const [before, drafts] = [stored, inBackground(building.runExclusive(() => build(scope, part)))];
      stored = Promise.allSettled([before, drafts])
        .then(() => waitForReviewers(scope.db))
        .then(async () => rebuild(scope, await drafts));
      const added = await stored;
      await judging.runExclusive(() => judgeAdded(scope, added));
      await updateArriving(scope.db, scope.project.id, added, LATE_SPAN_SECONDS);
    });
  });
}

/** Rebuilds every conversation that has new spans. */
export function rebuildTraces(scope: Scope): Promise<void> {
  return rebuildAll(scope, () => selectPending(scope.db, scope.project.id));
}

/** Rebuilds the conversations that have had no new span for a while, so that each span does not make a revision. */
export function rebuildQuietTraces(scope: Scope, signal?: AbortSignal): Promise<void> {
  const quiet = async () =>
    (await selectPending(scope.db, scope.project.id, DELAYS)).slice(0, REBUILT_PER_RUN);
  return rebuildAll(scope, quiet, signal);
}

/** Lets arriving traces get their first verdict before other work, which still gets a turn every few seconds. */
export async function waitForRebuilds(db: Db): Promise<void> {
  const all = [...(turns.get(identityOf(db))?.values() ?? [])].map((turn) => turn.waitForUnlock());
  await Promise.race([Promise.all(all), pause(LONGEST_WAIT_MS, undefined, { ref: false })]);
}

/** Traces that are not from an agent make no interaction, so erasure and expiry would never delete them. */
export async function dropStrayTraces({ db, project }: Scope): Promise<void> {
  while (await deleteStrayTraces(db, project.id));
}

/** Keeps rebuilding conversations from the spans that arrive. */
export function startRebuilding(db: Db): Service {
  return repeat(1000, async (signal) => {
    await forEachProject(db, (scope) => rebuildQuietTraces(scope, signal));
    return false;
  });
}
