import { InputError } from '../../core/errors.js';
import { stringifyJson } from '../../core/json.js';
import type { Upload } from '../../importers/upload.js';
import type { Db } from '../../platform/database/database.js';
import { lockProject } from '../../platform/database/projects.js';
import { atomically, type Scope } from '../../platform/database/scope.js';
import { changeRule, checkAlerts, markAnnounced } from '../alerts/index.js';
import { addDetector, makeLive } from '../detection/index.js';
import { importInteractions, importLabels } from '../ingest/index.js';
import { compareReleases } from '../releases/index.js';
import { freezeReleases } from '../reports/index.js';
import { createQueue, findQueue, setClosed } from '../review/index.js';
import { selectRevisionHistories, totalInteractions } from '../revisions/index.js';
import { demoCases, demoRule, type DemoCase } from './demo-cases.js';
import { ensureProject } from './new-project.js';

const DEMO_PROJECT = 'demo';

/** The limit is above the demo's usual rate, so that only its bad release fires. The window suits its low traffic. */
const DEMO_ALERTS = { rate_limit: 0.2, window_size: 30 };

/** One in this many conversations is left without a label, unless the sample draws it. */
const UNLABELLED_EVERY = 4;

/** A second reviewer labels one in so many of the rest, and disputes one in so many of the unclear ones. */
const SECOND_OPINION_EVERY = 4;
const DISPUTED_EVERY = 5;

/** Fills the demo's own project, once. Whatever the user has done there since is left alone. */
export async function loadDemo(db: Db): Promise<Scope> {
  const demo = await ensureProject(db, DEMO_PROJECT);
  const cases = demoCases();
  await atomically(demo, async (scope) => {
    await lockProject(scope.db, scope.project.id, 'interactions');
    if (await totalInteractions(scope)) {
      const ids = cases.map(({ interaction }) => interaction.id);
      if ((await selectRevisionHistories(scope.db, scope.project.id, ids)).size) return;
      throw new InputError(
        `The project "${DEMO_PROJECT}" holds interactions of your own, so the demo was not loaded.`,
      );
    }

    await makeLive(scope, (await addDetector(scope, demoRule())).version);
    await changeRule(scope, 'completion', DEMO_ALERTS);
    await importInteractions(
      scope,
      asFile(
        'demo-conversations.jsonl',
        cases.map(({ interaction }) => interaction),
      ),
    );
    const sample = await createQueue(scope, {
      name: 'Traffic sample',
      strategy: 'stratified',
      detector: 'completion@1',
      against: 'completion',
      size: 200,
      seed: 3,
    });
    const labels = cases
      .filter(
        ({ interaction }, index) => index % UNLABELLED_EVERY > 0 || sample.items.includes(interaction.id),
      )
      .map(({ interaction, ...label }) => ({ interaction: interaction.id, ...label }));
    const all = [
      ...labels.map((label) => ({ ...label, reviewer: 'demo-model' })),
      ...secondOpinions(labels).map((label) => ({ ...label, reviewer: 'demo-model-2' })),
    ];
    await importLabels(scope, asFile('demo-labels.jsonl', all), { source: 'model' });
    // The model has labelled every item, so no person needs to review this queue.
    await setClosed(scope, await findQueue(scope, sample.queue), true);
    await createQueue(scope, { name: 'Weekly review', strategy: 'flagged', size: 20, seed: 1 });
    await createQueue(scope, { name: 'Spot check', strategy: 'random', size: 40, seed: 2 });
    // The third release is the one that got worse.
    const [, a = '', b = ''] = new Set(cases.map(({ interaction }) => interaction.release));
    await freezeReleases(scope, await compareReleases(scope, { a, b }));
    // The demo's alerts are not real, so they go into the history but are never sent to webhooks.
    await checkAlerts(scope);
    await markAnnounced(scope.db, scope.project.id);
  });
  return demo;
}

/**
 * The second reviewer disagrees only on labels of insufficient evidence. A dispute counts the same, so no figure
 * changes.
 */
function secondOpinions(labels: (Omit<DemoCase, 'interaction'> & { interaction: string })[]) {
  const unclear = labels.filter(({ label }) => label === 'insufficient_evidence');
  const disputed = new Set(unclear.filter((_, index) => index % DISPUTED_EVERY === 0));
  return labels
    .filter((first, index) => disputed.has(first) || index % SECOND_OPINION_EVERY === 0)
    .map((first) =>
      disputed.has(first)
        ? {
            interaction: first.interaction,
            label: 'unsupported',
            note: 'Nothing here shows that it was done.',
          }
        : { interaction: first.interaction, label: first.label, reason: first.reason },
    );
}

function asFile(name: string, records: unknown[]): Upload {
  return { name, bytes: records.map((record) => Buffer.from(`${stringifyJson(record)}\n`)) };
}
