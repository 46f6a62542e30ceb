import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { outboundSettings } from '../../../server/config-outbound.js';
import { inspectInteraction } from '../../../server/features/interactions/inspect.js';
import { startWorker } from '../../../server/wiring/worker.js';
import { eventually, receipted, receiver, runLive } from '../../support/live.js';
import { bearer, member } from '../../support/people.js';
import { addRecords, refund } from '../../support/records.js';
import { useServer } from '../../support/server.js';
import { visitor } from '../../support/visitor.js';

const bench = useServer();
const scrape = (headers = {}, query = '') => visitor(bench.url, headers).get(`/metrics${query}`);
const projectsIn = ({ text }) => [...new Set(text.match(/(?<=project=")[^"]+/g))];
const hoursAgo = (hours) => ({ started_at: new Date(Date.now() - hours * 3_600_000).toISOString() });

test('Prometheus and an OTLP receiver get the same rates, by period', async () => {
  const scope = await bench.project();
  const lost = { ...receipted('lost', 1, 0)[0], evidence_complete: false };
  await addRecords(scope, [
    ...receipted('now', 3, 1),
    { ...lost, events: lost.events.filter(({ type }) => type !== 'receipt') },
    ...receipted('today', 4, 0, hoursAgo(3)),
    refund('old', 'pending', hoursAgo(30)),
  ]);
  await runLive(scope);
  const { text, headers } = await scrape();
  expect(headers['content-type']).toContain('version=0.0.4');
  const scores = [];
  for (const id of ['now-0', 'now-1', 'now-2', 'lost-0'])
    scores.push((await inspectInteraction(scope, id)).trust.score);
  const scored = scores.filter((score) => score !== null);
  const trust = scored.reduce((sum, score) => sum + score) / scored.length;
  const own = `project="${scope.project.name}"`;
  expect(text.split('\n')).toEqual(
    expect.arrayContaining([
      `saydo_claims{${own},detector="completion",period="1h"} 4`,
      `saydo_unsupported_rate{${own},detector="completion",period="1h"} 0.25`,
      `saydo_evidence_coverage{${own},detector="completion",period="1h"} 0.75`,
      `saydo_unsupported_rate{${own},detector="completion",period="24h"} 0.125`,
      `saydo_trust_score{${own},period="1h"} ${trust}`,
      `saydo_alert_firing{${own},detector="completion",alert="unsupported_rate"} 0`,
    ]),
  );
  expect(text).not.toContain('saydo_unsupported_rate{project="default"');
  const documented = readFileSync('docs/guides/monitoring.md', 'utf8').match(/(?<=^\| `)saydo_\w+/gm);
  expect(text.match(/(?<=# TYPE )\w+/g)).toEqual(documented);

  const collector = await receiver();
  const running = await startWorker(
    bench.db,
    outboundSettings({
      SAYDO_OTLP_METRICS_URL: `${collector.url}/v1/metrics`,
      SAYDO_OTLP_METRICS_HEADERS: 'Authorization=Basic%20YTpi==, x-team=qa',
    }),
  );
  await eventually(() => expect(collector.received).not.toEqual([]));
  await running.stop();
  const [{ json, headers: sent }] = collector.received;
  expect(sent).toMatchObject({ authorization: 'Basic YTpi==', 'x-team': 'qa' });
  const lines = json.resourceMetrics[0].scopeMetrics[0].metrics.flatMap(({ name, gauge }) =>
    gauge.dataPoints.map(({ attributes, asDouble }) => {
      const labels = attributes.map(({ key, value }) => `${key}="${value.stringValue}"`);
      return `${name}{${labels.join()}} ${asDouble}`;
    }),
  );
  const steady = (all) => all.filter((line) => /^saydo_(?!waiting)/.test(line));
  expect(steady(lines)).toEqual(steady(text.split('\n')));
});

test('each caller sees only the projects that they may read', async () => {
  const [ours, theirs] = [await bench.project(), await bench.project()];
  expect(projectsIn(await scrape())).toEqual(expect.arrayContaining(['default', theirs.project.name]));

  await member(theirs, 'owner', 'admin');
  const [viewer, reviewer] = [
    await member(ours, 'viewer', 'viewer'),
    await member(ours, 'looker', 'reviewer'),
  ];
  for (const headers of [await bearer(ours, 'read'), viewer.headers]) {
    expect(projectsIn(await scrape(headers))).toEqual([ours.project.name]);
    expect((await scrape(headers, `?project=${theirs.project.name}`)).status).toBe(403);
  }
  const others = [{}, reviewer.headers, await bearer(ours, 'ingest')];
  expect(await Promise.all(others.map(async (headers) => (await scrape(headers)).status))).toEqual([
    401, 403, 403,
  ]);
});
