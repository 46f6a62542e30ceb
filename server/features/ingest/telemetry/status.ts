import { sha256 } from '../../../core/hash.js';
import { LACKS, type RecentTraces, type Usability } from '../../../core/telemetry.js';
import type { Scope } from '../../../platform/database/scope.js';
import { listImports } from '../imports.js';
import { selectLacks, selectLatestTraces } from '../queries/traces.js';

const TRACES_SHOWN = 5;
/** Small, so that the figures improve soon after the set-up is fixed. */
const TRACES_COUNTED = 1000;

export async function recentTracesOf(scope: Scope): Promise<RecentTraces> {
  const traces = await selectLatestTraces(scope.db, scope.project.id, TRACES_SHOWN);
  const latest = (await listImports(scope)).filter(({ kind }) => kind === 'spans').slice(0, 2);
  const faulty = latest.find(({ rejected }) => rejected > 0);
  const rejected = faulty && { count: faulty.rejected, importId: faulty.id, since: faulty.started_at };
  return { traces, rejected, state: sha256(JSON.stringify([traces, rejected])).slice(0, 12) };
}

export async function usabilityOf({ db, project }: Scope): Promise<Usability> {
  const conversations = await selectLacks(db, project.id, TRACES_COUNTED);
  const lacking = LACKS.map((lack) => {
    const affected = conversations.filter(({ lacks }) => lacks.includes(lack));
    return [lack, { count: affected.length, example: affected[0]?.id }] as const;
  });
  return {
    conversations: conversations.length,
    lacking: Object.fromEntries(lacking) as Usability['lacking'],
  };
}
