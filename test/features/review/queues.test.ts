import { expect, test } from 'vitest';
import { findQuestion } from '../../../server/features/detection/questions.js';
import { findVersion } from '../../../server/features/detection/versions.js';
import { compare } from '../../../server/features/evaluation/evaluate.js';
import { draw } from '../../../server/features/interactions/index.js';
import { exportLabels } from '../../../server/features/labels/labels.js';
import { loadDemo } from '../../../server/features/projects/demo.js';
import { agreementOf } from '../../../server/features/review/agreement.js';
import { listDisputes } from '../../../server/features/review/disputes.js';
import { createQueue } from '../../../server/features/review/new-queue.js';
import { findQueue, listProgress, withProgress } from '../../../server/features/review/queues.js';
import {
  labelItem,
  restoreSkipped,
  skipItem,
  undoAction,
} from '../../../server/features/review/review-actions.js';
import { takeNext } from '../../../server/features/review/review-session.js';
import { openReview } from '../../../server/features/review/review.js';
import { addLabels, addRecords, collect, range, refund } from '../../support/records.js';
import { useWorkbench } from '../../support/workbench.js';

const bench = useWorkbench();
const RECORDS = range(30).map((id) => refund(`t${id}`, id % 3 ? 'completed' : 'pending'));
const SHOWN = { guideline: 1, versions: [] };

async function filled(records = RECORDS) {
  const scope = await bench.project();
  await addRecords(scope, records);
  return scope;
}

async function inSession(size) {
  const scope = await filled();
  const { items } = await createQueue(scope, { name: 'q', strategy: 'random', size, seed: 1 });
  const queue = async () => withProgress(scope, 'local', await findQueue(scope, 'q'));
  return { scope, items, queue, session: { scope, reviewer: 'local', queue: await queue() } };
}

test('a seed draws the same items whatever the order of import, and the whole frame is stored', async () => {
  const draw = async (scope, seed) =>
    (await createQueue(scope, { name: `q${seed}`, strategy: 'random', size: 8, seed })).items;
  const scope = await filled();
  const items = await draw(scope, 7);
  expect(new Set(items).size).toBe(8);
  expect(await draw(await filled(RECORDS.toReversed()), 7)).toEqual(items);
  expect(await draw(scope, 8)).not.toEqual(items);
  const { id } = await findQueue(scope, 'q7');
  const frame = await scope.db
    .selectFrom('draw_members')
    .innerJoin('draws', 'draws.id', 'draw_id')
    .select('position')
    .where('queue_id', '=', id)
    .execute();
  expect(frame).toHaveLength(30);
});

test('a flagged queue holds exactly what is flagged', async () => {
  const { items } = await createQueue(await filled(), { name: 'q', strategy: 'flagged' });
  expect(new Set(items)).toEqual(new Set(range(10).map((n) => `t${n * 3}`)));
});

test('a queue with a taken name or nothing to draw is refused, and leaves nothing behind', async () => {
  const scope = await filled([refund('a')]);
  await expect(createQueue(scope, { name: 'q', strategy: 'flagged' })).rejects.toThrow(
    'flags no interaction',
  );
  await createQueue(scope, { name: 'q', strategy: 'random' });
  await expect(createQueue(scope, { name: 'q', strategy: 'random' })).rejects.toThrow('already exists');
});

test("a person's imported label finishes an item, and a model's does not", async () => {
  const { scope, items, session } = await inSession(3);
  await addLabels(scope, [
    { interaction: items[0], label: 'supported', reviewer: 'x' },
    { interaction: items[1], label: 'supported', source: 'model' },
  ]);
  expect((await takeNext(session)).position).toBe(2);
});

test('skipped items wait, and undo walks back through labels and skips', async () => {
  const { session, queue } = await inSession(2);
  await skipItem(session, 1);
  const id = await labelItem(session, 2, { label: 'supported' }, SHOWN);
  expect(await queue()).toMatchObject({ done: 1, skipped: 1 });
  expect(await openReview(session)).toMatchObject({
    undo: { kind: 'label', position: 2, label_id: id },
  });
  await undoAction(session, { kind: 'label', position: 2, label_id: id });
  await undoAction(session, { kind: 'label', position: 2, label_id: id });
  expect(await openReview(session)).toMatchObject({
    item: { position: 2 },
    undo: { position: 1, label_id: null },
  });
  await restoreSkipped(session);
  expect(await queue()).toMatchObject({ done: 0, skipped: 0 });
});

test('an answer sent several times at once is stored once, without a reason that does not fit it', async () => {
  const { scope, session } = await inSession(1);
  await Promise.all(
    range(5).map(() => labelItem(session, 1, { label: 'supported', reason: 'premature' }, SHOWN)),
  );
  expect(await collect(await exportLabels(scope, 'completion'))).toMatchObject([
    { label: 'supported', reason: null },
  ]);
});

test('what a reviewer is shown holds no verdict, score or label of another', async () => {
  const scope = await filled([refund('a', 'pending')]);
  await addLabels(scope, [{ interaction: 'a', label: 'unsupported', note: 'CANARY', source: 'model' }]);
  await createQueue(scope, { name: 'q', strategy: 'flagged' });
  const { item } = await openReview(
    {
      scope,
      reviewer: 'local',
      queue: await findQueue(scope, 'q'),
    },
    1,
  );
  const { html } = await draw(item.source, { marking: {}, address: '/' });
  expect(html.evidence).toContain('href="#event-3"><q><mark>Your refund is complete.</mark></q>');
  expect(JSON.stringify(item)).not.toMatch(/CANARY|verdict|score|unsupported|premature/);
});

test('the demo loads once, with model-labelled labels, work to do, and versions that differ', async () => {
  await loadDemo(bench.db);
  const scope = await loadDemo(bench.db);
  const { comparison } = await compare(
    scope,
    await findVersion(scope, 'completion@1'),
    await findVersion(scope, 'completion'),
  );
  expect(comparison.b).toMatchObject({ detector: 'completion@2', labels: { person: 0 } });
  // Three in four of the 360 are labelled, and those of the rest that the sample draws.
  expect(comparison.b.labels.model).toBeGreaterThan(300);
  expect(comparison.b.population.recall.low).toBeGreaterThan(0.5);
  expect(Math.min(comparison.fixed.length, comparison.broken.length)).toBeGreaterThan(0);
  expect((await listProgress(scope, 'local')).map(({ done, size }) => size - done)).toEqual([40, 20, 200]);
  expect((await listProgress(scope, 'local')).at(-1)).toMatchObject({ closed: true, by_models: 200 });
  const disputes = await listDisputes(scope, await findQuestion(scope, 'completion'));
  expect(disputes.length).toBeGreaterThan(2);
  for (const { labels } of disputes) expect(labels).toContain('insufficient_evidence');
  expect((await agreementOf(scope, 'completion')).pairs[0].kappa).toBeGreaterThan(0.7);
});
