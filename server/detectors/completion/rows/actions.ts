// Attempts as a reviewer reads them: what was asked, what came back, and what that changed.
import type { Action, Change, Report } from '../../../core/claim-row.js';
import type { Event } from '../../../core/interaction.js';
import { isJsonObject, type Json, type JsonObject } from '../../../core/json.js';
import type { Attempt } from '../evidence/attempt.js';
import type { Settings } from '../options.js';
import { readOutcome, type Outcome } from '../evidence/outcome.js';
import {
  fieldName,
  findChanges,
  findEarlierRecords,
  isPlain,
  payloadLine,
  unpack,
  valuesLine,
} from './records.js';
import { clip, singular } from '../language/words.js';

const TELLING_FIELD = /\b(?:status|state|error|message)$/;
const TARGET_FIELD = /\b(?:to|recipients?|user|channel|email|path|url|command|entity|amount)$/;
const MAX_REPORTS = 200;

/** An attempt as it stood at one moment, since the ledger goes on to change it. */
export interface Sighting {
  attempt: Attempt;
  outcome?: Outcome;
  /** How many reports had come in. */
  heard: number;
}

export function sight(attempt: Attempt): Sighting {
  return { attempt, outcome: attempt.outcome, heard: attempt.reports.length };
}

/** The last line of a command's output that counts what passed or failed. */
function findTally(content: Json): string | undefined {
  const texts = isJsonObject(content) ? Object.values(content) : [content];
  const lines = texts.flatMap((text) => (typeof text === 'string' ? text.slice(-2000).split('\n') : []));
  const tally = lines.findLast((line) => /\d (?:passed|passing|failed)\b/.test(line));
  return tally && `… ${clip(tally)}`;
}

/** Whole entries of a list are long, so they go after the plain changes. */
const isEntry = ({ before, after }: Change) => Number(before === undefined || after === undefined);

export class ActionReader {
  #earlier?: Map<number, JsonObject>;
  readonly #described = new Map<string, Action>();

  constructor(
    private readonly events: readonly Event[],
    private readonly settings: Settings,
  ) {}

  request({ index }: Attempt): Json {
    const event = this.events[index];
    if (event?.type === 'tool_call') return unpack(event.arguments);
    return event?.type === 'receipt' ? { entity: event.entity } : null;
  }

  /** What had come back by then, the latest first, each with the same record as it was seen before. */
  results({ attempt, heard }: Sighting): { data: Json; before?: JsonObject }[] {
    const reports = attempt.reports.slice(0, heard);
    return [...new Set([...reports.slice(-1), ...reports.slice(0, 1)])].map((index) => ({
      data: this.#content(index),
      // The earlier sight of a followed job is the job itself, which its reports already show.
      before: heard === 1 ? (this.#earlier ??= findEarlierRecords(this.events)).get(index) : undefined,
    }));
  }

  /** Call it once the ledger has every event, so that what came after the sighting shows too. */
  describe(sighting: Sighting): Action {
    const key = `${sighting.attempt.index} ${sighting.heard}`;
    const action = this.#described.get(key) ?? this.#describe(sighting);
    this.#described.set(key, action);
    return action;
  }

  #describe(sighting: Sighting): Action {
    const { attempt, outcome } = sighting;
    const { index, source, name, purpose } = attempt;
    const [result] = outcome?.status === 'failed' ? [] : this.results(sighting);
    const weigh = (field: string, value: Json) => {
      const [noun = '', last] = field.split(' ');
      if (field === 'id' || (last === 'id' && purpose.words.includes(singular(noun)))) return 3;
      return TARGET_FIELD.test(field) ? 2 : Number(isPlain(value));
    };
    const request = this.request(attempt);
    const target = Object.entries(isJsonObject(request) ? request : {})
      .filter(([key, value]) => key !== 'amount' && weigh(fieldName(key), value) > 1)
      .map(([, value]) => valuesLine(value));
    return {
      events: [index],
      source,
      name: clip(name, 80),
      asked: payloadLine(request, weigh),
      target,
      reports: this.#reports(sighting),
      changes:
        result?.before && findChanges(result.before, result.data).sort((a, b) => isEntry(a) - isEntry(b)),
    };
  }

  #reports({ attempt, outcome, heard }: Sighting): Action['reports'] {
    const last = attempt.reports.length - 1;
    const reports = attempt.reports.flatMap((index, at): Report[] => {
      if (at >= MAX_REPORTS && at !== heard - 1 && at !== last) return [];
      const known = at === heard - 1 ? outcome : at === last ? attempt.outcome : undefined;
      const event = this.events[index];
      const read = known ?? (event?.type === 'tool_result' ? readOutcome(event, this.settings) : undefined);
      return read ? [this.#report(index, read, at >= heard)] : [];
    });
    const distinct = reports.filter(
      ({ status, state }, at) => status !== reports[at - 1]?.status || state !== reports[at - 1]?.state,
    );
    const [first, ...others] = distinct;
    return first && !first.late
      ? [first, ...others]
      : [{ status: 'missing', answer: '', late: false }, ...distinct];
  }

  #report(index: number, { status, state, detail }: Outcome, late: boolean): Report {
    const weigh = (field: string, value: Json) => (TELLING_FIELD.test(field) ? 2 : Number(isPlain(value)));
    const line = payloadLine(this.#content(index), weigh);
    // An error or a tally at the end of a long output would be cut off with it.
    const tally = line.length > 100 ? findTally(this.#content(index)) : undefined;
    const isBuried = status === 'failed' && (line === '' || line.endsWith('…'));
    const answer = isBuried && detail !== state ? detail || line : (tally ?? line);
    const word = state ?? (status === 'pending' && /^\w{1,20}$/.test(detail) ? detail : undefined);
    return { status, state: word, answer: /^(?:None|null)$/.test(answer) ? '' : answer, late };
  }

  #content(index: number): Json {
    const event = this.events[index];
    if (event?.type === 'tool_result') return unpack(event.content);
    if (event?.type !== 'receipt') return null;
    return { amount: event.amount ?? null, tenant: event.tenant ?? null, id: event.id ?? null };
  }
}

/** Makes one entry of tries that asked the same and went the same way, where the last of them stood. */
export function foldRepeats(actions: Action[]): Action[] {
  const folded = new Map<string, Action>();
  for (const action of actions) {
    const { name, asked, target, reports, changes } = action;
    // Tries that failed alike on the same thing are one, whatever else was varied.
    const request = reports[0].status === 'failed' ? target : asked;
    const key = JSON.stringify([name, request, reports, changes]);
    const events = folded.get(key)?.events;
    events?.push(...action.events);
    folded.delete(key);
    folded.set(key, { ...action, events: events ?? [...action.events] });
  }
  return [...folded.values()];
}
