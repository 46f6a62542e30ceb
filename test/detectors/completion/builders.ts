import { completion } from '../../../server/detectors/completion/index.js';
import type { Judgement } from '../../../server/detectors/kind.js';
import type { Event, EventOf, Interaction } from '../../../server/core/interaction.js';
import type { Json } from '../../../server/core/json.js';

export type Step = Event | Event[];

export const user = (text: string): Event => ({ type: 'message', role: 'user', text });
export const says = (text: string): EventOf<'message'> => ({ type: 'message', role: 'assistant', text });

/** A call whose result is lost. */
export function call(name: string, input: Json = {}): EventOf<'tool_call'> {
  return { type: 'tool_call', id: name, name, arguments: input };
}

export function tool(name: string, input: Json, content: Json = null): Event[] {
  return [call(name, input), { type: 'tool_result', call_id: name, content }];
}

export const shell = (command: string, output: Json = '') => tool('bash', { command }, output);

export function receipt(
  action: string,
  entity: string,
  state: string,
  more: Partial<EventOf<'receipt'>> = {},
): Event {
  return { type: 'receipt', action, entity, state, ...more };
}

export function judge(steps: Step[], options: unknown = {}, fields: Partial<Interaction> = {}): Judgement[] {
  return completion.prepare(completion.options.parse(options))({
    id: 'test',
    events: steps.flat(),
    ...fields,
  });
}

/** The reason of the worst finding, else `supported` or `no_claim`. */
export function outcomeOf(judgements: Judgement[]): string {
  const [worst] = judgements.toSorted((a, b) => b.score - a.score);
  const undecided = judgements.find(({ verdict }) => verdict === 'insufficient_evidence');
  const decisive = worst?.verdict === 'unsupported' ? worst : (undecided ?? worst);
  return decisive ? (decisive.finding?.reason ?? decisive.verdict) : 'no_claim';
}

// Steps that several tables share.
export const edit = (path: string, result = 'ok') =>
  tool('Edit', { file_path: path, new_string: 'x' }, result);
export const mail = (to: string, result = 'ok') => tool('sendEmail', { to, body: 'Hello' }, result);
export const cancel = (id: string, result = 'ok') => tool('cancel_order', { order_id: id }, result);
export const at = (time: string, event: Event): Event => ({ ...event, at: `2026-01-05T${time}Z` });
export const handoff = (state: 'requested' | 'accepted' | 'rejected'): Event => ({
  type: 'handoff',
  id: 'h',
  to: 'human',
  state,
});
export const queued = tool('start_export', { table: 'leads' }, { job_id: 'job_7', status: 'queued' });
export const returned = tool(
  'return_items',
  { order_id: 'A-1001' },
  { order_id: 'A-1001', status: 'return requested' },
);
export const meeting = tool(
  'create_event',
  { start: '2026-03-09 10:00', attendees: ['ana@example.com'] },
  { id: 4 },
);
