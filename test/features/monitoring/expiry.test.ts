import { expect, test } from 'vitest';
import { resultsSoFar, verdictCounts } from '../../../server/features/detection/coverage.js';
import { summariseDays } from '../../../server/features/detection/day-summaries.js';
import { GROUPINGS } from '../../../server/features/detection/rates.js';
import { findVersion, makeLive } from '../../../server/features/detection/versions.js';
import { isExact } from '../../../server/features/evaluation/index.js';
import { inspectInteraction } from '../../../server/features/interactions/inspect.js';
import { listInteractions } from '../../../server/features/interactions/listing.js';
import { exposeMetrics } from '../../../server/features/monitoring/metrics.js';
import { loadMonitor } from '../../../server/features/monitoring/monitor.js';
import { expireContent } from '../../../server/features/privacy/expiry.js';
import { changePrivacy } from '../../../server/features/privacy/settings.js';
import { createQueue, findQueue, setClosed } from '../../../server/features/review/index.js';
import { runLive, variant } from '../../support/live.js';
import { lostResult, rateRows } from '../../support/monitoring.js';
import { addLabels, addRecords, evaluationOf, range, refund } from '../../support/records.js';
import { useWorkbench } from '../../support/workbench.js';

const bench = useWorkbench();
const look = (scope) => loadMonitor(scope, { period: 'month' });

/** Of 40 refunds, 4 failed and 2 cannot be decided. */
async function withTraffic() {
  const scope = await bench.project();
  await addRecords(
    scope,
    range(40).map((n) => (n < 38 ? refund(`t${n}`, n < 4 ? 'failed' : 'completed') : lostResult(`t${n}`))),
  );
  await runLive(scope);
  return scope;
}

async function expire(scope) {
  await changePrivacy(scope, { expire_days: 1 });
  return expireContent(scope, new Date(Date.now() + 2 * 86_400_000));
}

async function promote(scope, description) {
  await makeLive(scope, await variant(scope, description));
  await runLive(scope);
}

test('after expiry and promotions, no figure comes only from the labelled conversations that are left', async () => {
  const scope = await withTraffic();
  await addLabels(scope, [{ interaction: 't0', label: 'unsupported' }]);
  async function figures() {
    const { trust, total } = await look(scope);
    const { text } = await exposeMetrics(bench.db, [scope.project]);
    const rates = [];
    for (const by of [undefined, ...GROUPINGS]) rates.push(await rateRows(scope, by));
    const own = (await inspectInteraction(scope, 't1')).trust;
    const { verdicts } = await resultsSoFar(scope, await findVersion(scope, 'completion'));
    const { interactions } = await listInteractions(scope, { verdict: 'unsupported', page: 1 });
    const flagged = interactions.map(({ id, verdict }) => [id, verdict]);
    return {
      verdicts,
      flagged,
      own,
      trust,
      total,
      rates,
      metrics: text.match(/^saydo_(?!live|waiting).*/gm),
    };
  }
  const before = await figures();
  // Two detectors flag each failure, which leaves it 30 points. The undecided have no score.
  expect(before.trust).toEqual({ mean: 100 - (4 * 70) / 38, scored: 38, flagged: 4 });
  expect(before.flagged).toHaveLength(4);

  expect(await expire(scope)).toBe(39);
  for (const description of ['second', 'third']) {
    await promote(scope, description);
    expect(await figures()).toEqual(before);
    await summariseDays(scope);
    expect(await figures()).toEqual(before);
  }
  expect((await look(scope)).basis).toEqual([expect.stringContaining('39 interactions were erased')]);
  expect(await verdictCounts(scope, await findVersion(scope, 'completion'))).toMatchObject({
    unsupported: 1,
    unjudged: 39,
  });
});

test('the trust score waits for the results of a version that has just gone live', async () => {
  const scope = await withTraffic();
  await makeLive(scope, await variant(scope, 'second'));
  expect(await look(scope)).toMatchObject({ unjudged: 40, trust: { mean: null, scored: 0 } });
});

test('the rates of a labelled sample outlast the expiry of the rest and a promotion', async () => {
  const scope = await withTraffic();
  const { queue, items } = await createQueue(scope, { strategy: 'stratified', size: 12, seed: 1 });
  await addLabels(
    scope,
    items.map((id) => ({ interaction: id, label: Number(id.slice(1)) < 4 ? 'unsupported' : 'supported' })),
  );
  await setClosed(scope, await findQueue(scope, queue), true);
  const figures = async () => [
    (await evaluationOf(scope, await findVersion(scope, 'completion'))).population,
    (await look(scope)).corrected.rate,
  ];
  const before = await figures();
  expect(before).toMatchObject([{ evidence_coverage: 0.95 }, { value: 0.1 }]);
  expect(await expire(scope)).toBe(40 - items.length);
  await promote(scope, 'second');
  expect(await figures()).toEqual(before);
});

test('the labelled failures that outlive expiry are not taken for a sample of traffic', async () => {
  const scope = await withTraffic();
  const evaluation = async () => evaluationOf(scope, await findVersion(scope, 'completion'));
  await addLabels(
    scope,
    range(4).map((n) => ({ interaction: `t${n}`, label: 'unsupported' })),
  );
  await expire(scope);
  expect(isExact(await evaluation())).toBe(false);
  await expect(createQueue(scope, { strategy: 'random' })).rejects.toThrow('kept from expiry');

  await addRecords(
    scope,
    range(10).map((n) => refund(`new${n}`, n ? 'completed' : 'failed')),
  );
  const { items } = await createQueue(scope, { strategy: 'random', frame: 'all' });
  expect(items).toHaveLength(10);
  await addLabels(
    scope,
    items.map((id) => ({ interaction: id, label: id === 'new0' ? 'unsupported' : 'supported' })),
  );
  expect(await evaluation()).toMatchObject({
    labelled: { n: 14 },
    population: { n: 10, failure_rate: { value: 0.1 } },
    sampling: { interactions: 10, left_out: 0, outlived: 4 },
    next: null,
  });
});
