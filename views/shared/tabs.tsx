import type { Need } from '../../server/core/access.js';
import { useCan, usePaths } from './layout-context.js';

/** The pages of each section that has several, by their path in the project. */
const GROUPS = [
  {
    queues: ['Queues', 'enter'],
    standing: ['Standing queues', 'read'],
    disputes: ['Disputes', 'manage'],
    agreement: ['Agreement', 'read'],
    'second-look': ['Second look', 'read'],
    questions: ['Guidelines', 'enter'],
  },
  { imports: ['Files', 'read'], receipts: ['Receipts', 'read'], connect: ['Connect your agent', 'read'] },
  {
    monitor: ['Rates', 'read'],
    inbox: ['Inbox', 'read'],
    instrumentation: ['Instrumentation', 'read'],
    alerts: ['Alerts', 'read'],
  },
  {
    settings: ['People', 'manage'],
    tokens: ['API tokens', 'manage'],
    privacy: ['Privacy', 'manage'],
    audit: ['Audit log', 'manage'],
  },
] as const satisfies Record<string, [string, Need]>[];

type KeysOf<T> = T extends unknown ? keyof T : never;

/** Links to the pages beside the `current` one. Put it above the heading. */
export function Tabs({ current }: { current: KeysOf<(typeof GROUPS)[number]> }) {
  const [paths, can] = [usePaths(), useCan()];
  const group: Record<string, readonly [string, Need]> = GROUPS.find((pages) => current in pages) ?? {};
  return (
    <nav class="tabs" aria-label="In this section">
      {Object.entries(group).map(
        ([path, [name, need]]) =>
          can(need) && (
            <a href={paths.at(path)} aria-current={path === current ? 'page' : undefined}>
              {name}
            </a>
          ),
      )}
    </nav>
  );
}
