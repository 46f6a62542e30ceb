import { RELEASE } from '../../core/package.js';
import type { Project } from '../../core/project.js';
import { HOUR } from '../../core/time.js';
import type { Db } from '../../platform/database/database.js';
import { selectProjects } from '../../platform/database/projects.js';
import type { Scope } from '../../platform/database/scope.js';
import type { OutboundSettings } from '../../platform/outbound-settings.js';
import { postJson } from '../../platform/post-json.js';
import { alertStatuses } from '../alerts/index.js';
import { countWaiting, liveVersions, ratesOf, summarise } from '../detection/index.js';
import { meanTrustOf } from './rates.js';

/** All are gauges that the database gives, so every server reports the same. */
const METRICS = {
  saydo_claims: 'Claims in the period, by the live version',
  saydo_unsupported_rate: 'Unsupported claims over claims',
  saydo_evidence_coverage:
    'The share of claims that could be decided, times the share of interactions with a result',
  saydo_unjudged_interactions: 'Interactions in the period without a result from the live version',
  saydo_trust_score: 'Mean trust score in the period, from 0 to 100',
  saydo_alert_firing: '1 while the alert fires',
  saydo_live_version: 'The number of the live version',
  saydo_waiting_revisions: 'New revisions that workers have yet to run the live versions on',
} as const;

type MetricName = keyof typeof METRICS;

const PERIOD_HOURS = { '1h': 1, '24h': 24 };

interface Point {
  name: MetricName;
  labels: Record<string, string>;
  value: number;
}

/** A rate without claims is left out, because 0 would look like a good result. */
async function pointsOf(scope: Scope): Promise<Point[]> {
  const points: Point[] = [];
  const add = (name: MetricName, labels: Point['labels'], value: number | null) => {
    if (value !== null) points.push({ name, labels: { project: scope.project.name, ...labels }, value });
  };
  const versions = await liveVersions(scope);
  for (const [period, hours] of Object.entries(PERIOD_HOURS)) {
    const span = { from: new Date(Date.now() - hours * HOUR), to: new Date(Date.now() + 60_000) };
    const summary = summarise(scope, span);
    const { byVersion } = await summary.results(versions);
    for (const version of versions) {
      const rates = ratesOf(byVersion(version));
      const labels = { detector: version.name, period };
      add('saydo_claims', labels, rates.claims);
      add('saydo_unsupported_rate', labels, rates.unsupported_rate);
      add('saydo_evidence_coverage', labels, rates.evidence_coverage);
      add('saydo_unjudged_interactions', labels, rates.unjudged);
    }
    const judged = versions[0] ? byVersion(versions[0]).judged : 0;
    add('saydo_trust_score', { period }, meanTrustOf(await summary.flags(versions), judged).mean);
  }
  for (const { detector, alert, state } of await alertStatuses(scope)) {
    add('saydo_alert_firing', { detector, alert }, Number(state === 'firing'));
  }
  for (const { name, number } of versions) add('saydo_live_version', { detector: name }, number);
  add('saydo_waiting_revisions', {}, await countWaiting(scope.db, scope.project.id, null));
  return points;
}

async function gather(db: Db, projects: Project[]) {
  const all: Point[] = [];
  for (const project of projects) all.push(...(await pointsOf({ db, project })));
  return Object.entries(METRICS)
    .map(([name, help]) => ({ name, help, points: all.filter((point) => point.name === name) }))
    .filter(({ points }) => points.length);
}

/** The projects' metrics in Prometheus's text format. */
export async function exposeMetrics(db: Db, projects: Project[]): Promise<{ type: string; text: string }> {
  const { Gauge, Registry } = await import('prom-client');
  // One for each request, so that no caller sees what another was shown.
  const registry = new Registry();
  for (const { name, help, points } of await gather(db, projects)) {
    const labelNames = Object.keys(points[0]?.labels ?? {});
    const gauge = new Gauge({ name, help, labelNames, registers: [registry] });
    for (const { labels, value } of points) gauge.set(labels, value);
  }
  return { type: registry.contentType, text: await registry.metrics() };
}

/** Sends every project's metrics as OTLP over HTTP, in its JSON form. */
export async function exportMetrics(db: Db, { url, headers }: NonNullable<OutboundSettings['otlpMetrics']>) {
  const attributes = (labels: Point['labels']) =>
    Object.entries(labels).map(([key, stringValue]) => ({ key, value: { stringValue } }));
  const timeUnixNano = `${Date.now()}000000`;
  const metrics = (await gather(db, await selectProjects(db))).map(({ name, help, points }) => ({
    name,
    description: help,
    gauge: {
      dataPoints: points.map(({ labels, value }) => ({
        attributes: attributes(labels),
        timeUnixNano,
        asDouble: value,
      })),
    },
  }));
  const resource = { attributes: attributes({ 'service.name': 'saydo' }) };
  const scopeMetrics = [{ scope: { name: 'saydo', version: RELEASE }, metrics }];
  const problem = await postJson(
    url,
    JSON.stringify({ resourceMetrics: [{ resource, scopeMetrics }] }),
    headers,
  );
  if (problem) throw new Error(`Metrics were not exported to ${new URL(url).host}: ${problem}.`);
}
