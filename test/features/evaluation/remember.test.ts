import { expect, test } from 'vitest';
import { findVersion } from '../../../server/features/detection/versions.js';
import { loadSample } from '../../../server/features/evaluation/load-sample.js';
import { measure } from '../../../server/features/evaluation/measure.js';
import { mergeInteraction } from '../../../server/features/ingest/merge.js';
import { labelInteraction, retractLabel } from '../../../server/features/labels/labels.js';
import { eraseInteractions } from '../../../server/features/privacy/index.js';
import { createQueue } from '../../../server/features/review/new-queue.js';
import { findQueue, setClosed } from '../../../server/features/review/queues.js';
import { referOrExclude } from '../../../server/features/review/review-actions.js';
import { addLabels, addRecords, evaluationOf, range, refund } from '../../support/records.js';
import { useWorkbench } from '../../support/workbench.js';

const bench = useWorkbench();

test('figures are kept while nothing changes, and every kind of change shows at once', async () => {
  const scope = await bench.project();
  await addRecords(
    scope,
    range(20).map((n) => refund(`t${n}`, n % 2 ? 'pending' : 'completed')),
  );
  const version = await findVersion(scope, 'completion');
  const session = async () => ({
    scope,
    reviewer: 'ana',
    engineer: true,
    queue: await findQueue(scope, 'q'),
  });
  const target = { id: 't9', revision: 1, question: 'completion' };
  let label;
  const changes = {
    'a draw': () => createQueue(scope, { name: 'q', strategy: 'random', size: 20, seed: 1 }),
    'an exclusion': async () => referOrExclude(await session(), 1, 'exclude', 'A test.'),
    'imported labels': () =>
      addLabels(
        scope,
        range(6).map((n) => ({ interaction: `t${n}`, label: 'supported' })),
      ),
    'a label': async () =>
      (label = await labelInteraction(
        scope,
        'ana',
        target,
        { label: 'unsupported' },
        { guideline: 1, versions: [] },
      )),
    'an undo': () => retractLabel(scope, 'ana', label),
    'an arrival': () => addRecords(scope, [refund('new')]),
    'a revision': () => addRecords(scope, [refund('t0', 'failed')]),
    'a merge': () => mergeInteraction(scope, 't1', 't2'),
    'an erasure': () => eraseInteractions(scope, ['t15']),
    'a closed queue': async () => setClosed(scope, (await session()).queue, true),
  };

  for (const [name, change] of Object.entries(changes)) {
    const before = await evaluationOf(scope, version);
    expect(await evaluationOf(scope, version), name).toBe(before);
    await change();
    const after = await evaluationOf(scope, version);
    expect(after, name).toEqual(measure(await loadSample(scope, [version]), 0));
    expect(after, name).not.toEqual(before);
  }
});
