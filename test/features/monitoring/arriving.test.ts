import { expect, test } from 'vitest';
import { resultsSoFar } from '../../../server/features/detection/coverage.js';
import { summariseDays } from '../../../server/features/detection/day-summaries.js';
import { findVersion } from '../../../server/features/detection/versions.js';
import { importInteractions } from '../../../server/features/ingest/import-interactions.js';
import { importReceipts } from '../../../server/features/ingest/receipts/import-receipts.js';
import { rebuildTraces } from '../../../server/features/ingest/telemetry/rebuild-traces.js';
import { inboxFilterSchema } from '../../../server/features/monitoring/inbox-filter.js';
import { readInbox } from '../../../server/features/monitoring/inbox.js';
import { exposeMetrics } from '../../../server/features/monitoring/metrics.js';
import { loadMonitor } from '../../../server/features/monitoring/monitor.js';
import { aMinutePasses } from '../../support/live.js';
import { file } from '../../support/records.js';
import { useServer } from '../../support/server.js';
import { post, refundTurn, request } from '../../support/telemetry.js';

const bench = useServer();
const HOUR = 3_600_000;
const turn = (epoch, state = 'completed') => refundTurn('trace', 'chat', state, { epoch });

async function send(scope, ...spans) {
  await post(bench.url, scope, request(...spans));
  await rebuildTraces(scope);
}

/** How many flags the inbox, the Monitor page and the overview show. */
async function flags(scope) {
  return [
    (await readInbox(scope, inboxFilterSchema.parse({}))).totals.findings,
    (await loadMonitor(scope, { period: 'month' })).total.unsupported,
    (await resultsSoFar(scope, await findVersion(scope, 'completion'))).verdicts.unsupported,
  ];
}

test.each([
  ['right', 0],
  ['20 minutes ahead', HOUR / 3],
  ['9 hours behind', -9 * HOUR],
  ['years behind', -20_000 * HOUR],
])('a root span that comes before its tool span shows no flag, with a clock that is %s', async (_, skew) => {
  const scope = await bench.project();
  const [claim, tool, root] = turn(Date.now() + skew);
  await send(scope, claim, root);
  expect(await flags(scope)).toEqual([0, 0, 0]);
  await send(scope, tool);
  expect(await flags(scope)).toEqual([0, 0, 0]);
  expect((await loadMonitor(scope, { period: 'month' })).total.claims).toBe(1);
});

test('a true flag appears once the conversation has settled, although its day was summarised', async () => {
  const scope = await bench.project();
  const [claim, , root] = turn(Date.now() - HOUR / 2);
  const rate = async () =>
    /^saydo_unsupported_rate.*"completion",period="1h"} (.*)/m.exec(
      (await exposeMetrics(bench.db, [scope.project])).text,
    )?.[1];
  await send(scope, claim, root);
  await importReceipts(scope, file([{ interaction: 'chat', action: 'email', state: 'sent' }]));
  await summariseDays(scope);
  expect([await flags(scope), await rate()]).toEqual([[0, 0, 0], undefined]);
  expect((await loadMonitor(scope, { period: 'month' })).basis).toEqual([
    expect.stringContaining('1 conversation is still arriving'),
  ]);
  const get = async (path) =>
    (await fetch(`${bench.url}${path.replace('*', `projects/${scope.project.name}`)}`)).text();
  const pages = async () => {
    const shown = [await get('/*/interactions'), await get('/*/interactions/chat')];
    return shown.map((page) => /Still arriving|data-finding|badge bad/.exec(page)[0]);
  };
  const listed = async (query = '') => JSON.parse(await get(`/api/v1/*/interactions?${query}`)).interactions;
  expect(await pages()).toEqual(['Still arriving', 'Still arriving']);
  expect([await listed(), await listed('verdict=unsupported')]).toMatchObject([
    [{ arriving: true, verdict: null }],
    [],
  ]);

  await aMinutePasses(scope);
  expect([await flags(scope), await rate()]).toEqual([[1, 1, 1], '1']);
  expect(await pages()).toEqual(['badge bad', 'data-finding']);
});

test('a file of traces does not wait, nor does a flag that rests on a call', async () => {
  const [filed, failed] = [await bench.project(), await bench.project()];
  const [claim, , root] = turn(Date.now() - HOUR);
  await importInteractions(filed, file([request(claim, root)]));
  await send(failed, ...turn(Date.now(), 'failed'));
  expect([await flags(filed), await flags(failed)]).toEqual([
    [1, 1, 1],
    [1, 1, 1],
  ]);
});
