import { constants, getPriority } from 'node:os';
import { expect, test } from 'vitest';
import { selectIsLabelling } from '../../../server/features/labels/queries/labels.js';
import { createQueue } from '../../../server/features/review/new-queue.js';
import { findQueue } from '../../../server/features/review/queues.js';
import { labelItem } from '../../../server/features/review/review-actions.js';
import { findProject } from '../../../server/platform/projects.js';
import { atEnd } from '../../support/cleanup.js';
import { launch } from '../../support/cli.js';
import { emptyDatabase, open } from '../../support/database.js';
import { addLabels, addRecords, jsonLines, refund } from '../../support/records.js';

test('an import drops its priority when somebody labels, which imported labels do not show', async () => {
  const settings = await emptyDatabase();
  const scope = await findProject(await open(settings), 'default');
  await addRecords(scope, [refund('a'), refund('b')]);
  await addLabels(scope, 'interaction,label\na,supported');
  expect(await selectIsLabelling(scope.db, 60_000)).toBe(false);

  const { child, ended } = launch(['import', '-'], settings.env, '.');
  atEnd(() => child.kill('SIGKILL'));
  await createQueue(scope, { name: 'q', strategy: 'random', seed: 1 });
  const session = { scope, reviewer: 'local', queue: await findQueue(scope, 'q') };
  await labelItem(session, 1, { label: 'unsupported' }, { guideline: 1, versions: [] });
  expect(await selectIsLabelling(scope.db, 60_000)).toBe(true);
  expect(await selectIsLabelling(scope.db, 0)).toBe(false);
  await expect.poll(() => getPriority(child.pid), { timeout: 30_000 }).toBe(constants.priority.PRIORITY_LOW);
  child.stdin.end(jsonLines([refund('c')]));
  expect(await ended).toMatchObject({ code: 0 });
});
