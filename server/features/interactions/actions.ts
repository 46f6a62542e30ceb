import type { Call } from '../../core/calls.js';
import type { Event, EventOf } from '../../core/interaction.js';
import type { JsonObject } from '../../core/json.js';
import type { Settings } from '../../detectors/completion/options.js';
import { findChanges, findEarlierRecords, unpack } from './records.js';
import { fieldsOf, joinStates, splitOutcome } from './result-fields.js';
import type { Action, Change, Report } from './transcript-steps.js';

/** Whole entries of a list are long, so they go after the plain changes. */
const isEntry = ({ before, after }: Change) => Number(before === undefined || after === undefined);

/** Every place where the rule says that a state is. */
function statePathsOf({ paths, actionPaths }: Settings): string[] {
  const all = [paths, ...actionPaths.values()].flatMap(({ state = [] }) => state);
  return all.map((keys) => keys.filter((key) => !/^(?:\*|\d+)$/.test(key)).join('.'));
}

function recorded(event: number, name: string, state: string, fields: JsonObject): Action {
  const report = { event, state: joinStates([state]), outcome: [], details: fieldsOf(fields).fields };
  return { event, name, asked: [], reports: [report], size: 'full' };
}

function ofReceipt({ action, entity, state, amount, tenant, id, at }: EventOf<'receipt'>, event: number) {
  const fields = { entity, amount: amount ?? null, tenant: tenant ?? null, at: at ?? null, id: id ?? null };
  return recorded(event, `receipt: ${action}`, state, fields);
}

/** Every call, receipt and handoff, in the order of the record. */
export function readActions(events: readonly Event[], calls: Call[], settings: Settings): Action[] {
  const statePaths = statePathsOf(settings);
  const earlier = findEarlierRecords(events);
  const callAt = new Map(calls.map((call) => [call.index, call]));

  const reportOf = ({ index, result }: Call['results'][number]): Report => {
    const data = unpack(result.content);
    const { states, outcome, rest } = splitOutcome(data, statePaths);
    const { fields, isCut } = fieldsOf(rest);
    const before = isCut ? earlier.get(index) : undefined;
    return {
      event: index,
      // An "ok" here vouches only for the transport, and would read as success.
      state: joinStates([
        result.status === 'ok' ? '' : result.status,
        result.truncated ? 'cut off' : '',
        ...states,
      ]),
      outcome,
      details: fields,
      changes: before && findChanges(before, data).sort((a, b) => isEntry(a) - isEntry(b)),
    };
  };

  return events.flatMap((event, index): Action[] => {
    if (event.type === 'receipt') return [ofReceipt(event, index)];
    if (event.type === 'handoff') return [recorded(index, 'handoff', event.state, { to: event.to })];
    const call = callAt.get(index);
    if (!call) return [];
    const { name, arguments: request } = call.call;
    const asked = fieldsOf(unpack(request)).fields;
    return [{ event: index, name, asked, reports: call.results.map(reportOf), call, size: 'full' }];
  });
}
