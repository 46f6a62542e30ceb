import { identityOf, type Db } from '../../../platform/database/database.js';
import { chunks, type Scope } from '../../../platform/database/scope.js';
import { forEachProject } from '../../../platform/projects.js';
import { repeat } from '../../../platform/repeat.js';
import type { Service } from '../../../platform/shutdown.js';
import { judgeAdded } from '../judge-added.js';
import { deleteStrayTraces } from '../queries/spans.js';
import { selectPending, updateArriving, type RebuildDelays } from '../queries/traces.js';
import { isInBurst } from './burst.js';
import { rebuild } from './rebuild.js';

const REBUILT_AT_ONCE = 200;
/** The root span ends last, so a trace without one is most likely still running. */
const DELAYS: RebuildDelays = { quiet: 0.5, quietWithoutRoot: 30, longest: 120 };
/** Exporters send a batch every five seconds, and retry. */
const LATE_SPAN_SECONDS = 60;
/** The most conversations that one run rebuilds, because other projects wait for it. */
const REBUILT_PER_RUN = 10_000;

/** By project, the batch that this process is rebuilding or judging. */
const underWay = new WeakMap<object, Map<number, Promise<unknown>>>();

/**
 * Judging starts after the commit, so that it holds no connection. A caller that comes meanwhile waits for
 * the results.
 */
async function rebuildAll(scope: Scope, conversations: string[], signal?: AbortSignal): Promise<void> {
  const byProject = underWay.get(identityOf(scope.db)) ?? new Map<number, Promise<unknown>>();
  underWay.set(identityOf(scope.db), byProject);
  await byProject.get(scope.project.id);
  for (const batch of chunks(conversations, REBUILT_AT_ONCE)) {
    if (signal?.aborted) return;
    const rebuilding = Promise.resolve(byProject.get(scope.project.id)).then(async () => {
      const added = await rebuild(scope, batch);
      await judgeAdded(scope, added);
      await updateArriving(
        scope.db,
        scope.project.id,
        added.map(([revisionId]) => revisionId),
        LATE_SPAN_SECONDS,
      );
    });
    byProject.set(
      scope.project.id,
      rebuilding.catch(() => {}),
    );
    await rebuilding;
  }
}

/** Rebuilds every conversation that has new spans. */
export async function rebuildTraces(scope: Scope): Promise<void> {
  await rebuildAll(scope, await selectPending(scope.db, scope.project.id));
}

/** Rebuilds the conversations that have had no new span for a while, so that each span does not make a revision. */
export async function rebuildQuietTraces(scope: Scope, signal?: AbortSignal): Promise<void> {
  const quiet = await selectPending(scope.db, scope.project.id, DELAYS);
  await rebuildAll(scope, quiet.slice(0, REBUILT_PER_RUN), signal);
}

/** Traces that are not from an agent make no interaction, so erasure and expiry would never delete them. */
export async function dropStrayTraces({ db, project }: Scope): Promise<void> {
  while (await deleteStrayTraces(db, project.id));
}

/** Keeps rebuilding conversations from the spans that arrive. */
export function startRebuilding(db: Db): Service {
  return repeat(1000, async (signal) => {
    if (!isInBurst()) await forEachProject(db, (scope) => rebuildQuietTraces(scope, signal));
    return false;
  });
}
