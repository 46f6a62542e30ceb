import { expect, test } from 'vitest';
import { createQueue } from '../../../server/features/review/new-queue.js';
import { addLabels, addRecords, refund } from '../../support/records.js';
import { useServer } from '../../support/server.js';
import { reviewerAt } from '../../support/team.js';

const bench = useServer();

test('neither the review page, a second look nor a dispute shows the release', async () => {
  const scope = await bench.project();
  const from = (release) => ({ release, attributes: { 'service.version': release } });
  await addRecords(scope, [refund('a', 'pending', from('CANARY-1'))]);
  await createQueue(scope, { name: 'q', interactions: ['a'] });
  await addLabels(scope, [
    { interaction: 'a', label: 'supported', reviewer: 'one' },
    { interaction: 'a', label: 'unsupported', reviewer: 'two' },
  ]);
  await addRecords(scope, [refund('a', 'failed', from('CANARY-2'))]);
  await createQueue(scope, { name: 'again', second_look: 'evidence' });
  const lead = await reviewerAt(bench.url, scope, 'lead', 'admin');
  for (const path of ['/queues/q/review/1', '/queues/again/review/1', '/disputes/completion?id=a']) {
    const { html } = await lead.get(path);
    expect(html).toContain('Issue refund');
    expect(html).not.toContain('CANARY');
  }
});
