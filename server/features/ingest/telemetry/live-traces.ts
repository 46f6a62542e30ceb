import type { Interaction } from '../../../core/interaction.js';
import { DAY, parseTime } from '../../../core/time.js';
import type { Trace } from '../queries/traces.js';

/**
 * When an agent last posted a span of the conversation, if more may follow. Its clock may be hours off, so only
 * a conversation from a file, or one that is over a day old and has its tool calls, is taken as whole.
 */
export function lastPosted({ events }: Interaction, traces: Trace[]): Date | undefined {
  const posted = traces.reduce((latest, { posted_at }) => Math.max(latest, posted_at?.getTime() ?? 0), 0);
  const ended = parseTime(events.findLast(({ at, type }) => at && type !== 'receipt')?.at ?? '');
  const replayed = ended && +ended < posted - DAY && events.some(({ type }) => type === 'tool_call');
  return posted && !replayed ? new Date(posted) : undefined;
}
