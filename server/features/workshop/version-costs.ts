import { isRemote, type Version } from '../../core/detector.js';
import type { Scope } from '../../platform/database/scope.js';
import { selectLatestDetails } from './queries/trials.js';

const RESULTS_READ = 1000;

export interface Costs {
  /** For a thousand interactions, in the currency of the price. Undefined if it is not known. */
  perThousand?: number;
  /** The median, among the interactions that needed a call. */
  latencyMs?: number;
}

/** From the results on the newest revisions. Those that `only_if` settled count as free. */
export async function costsOf({ db }: Scope, version: Version): Promise<Costs> {
  if (version.kind && !isRemote(version)) return { perThousand: 0 };
  const details = await selectLatestDetails(db, version.id, RESULTS_READ);
  const costs = details.flatMap(({ cost }) => cost ?? []);
  const latencies = details.flatMap(({ latency_ms }) => latency_ms ?? []).sort((a, b) => a - b);
  const total = costs.reduce((sum, cost) => sum + cost, 0);
  return {
    perThousand: costs.length ? (1000 * total) / (version.kind ? details : costs).length : undefined,
    latencyMs: latencies[Math.floor(latencies.length / 2)],
  };
}
