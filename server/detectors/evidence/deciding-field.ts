// Finds the field of a result that a verdict rests on, to show it to a person.
import type { EventOf } from '../../core/interaction.js';
import { isJsonObject, type Json } from '../../core/json.js';
import { pathsFor, type Settings } from '../completion/options.js';
import { clip } from '../language/words.js';
import { fieldName, unwrapped } from '../shared/payloads.js';
import { readOutcome, worstOf } from './outcome.js';
import { valuesAt } from './paths.js';
import { fieldsOfText } from './result-fields.js';
import { purposeOf } from './tools.js';

const [MAX_DEPTH, MAX_FIELDS] = [8, 500];

export interface ResultField {
  /** As in a rule's paths, with `*` for the items of a list. Empty for a result that is only text. */
  path: string[];
  text: string;
}

/** The plain values of a result. Text counts as a whole, and also by the fields that are written in it. */
export function fieldsIn(content: Json | undefined): ResultField[] {
  const fields: ResultField[] = [];
  const visit = (raw: Json | undefined, path: string[]): void => {
    if (path.length > MAX_DEPTH || fields.length >= MAX_FIELDS) return;
    const value = unwrapped(raw);
    if (Array.isArray(value)) for (const item of value) visit(item, [...path, '*']);
    else if (isJsonObject(value))
      for (const [key, item] of Object.entries(value)) visit(item, [...path, key]);
    else if (value !== undefined) fields.push({ path, text: String(value) });
  };
  const whole = unwrapped(content);
  if (typeof whole === 'string') visit(fieldsOfText(whole), []);
  visit(whole, []);
  return fields;
}

/** The value that a finding says differs from the claim, or else the field that tells how the call ended. */
export function decidingField(
  call: EventOf<'tool_call'>,
  result: EventOf<'tool_result'>,
  settings: Settings,
  finding?: { reason: string; message: string },
): ResultField | undefined {
  const fields = fieldsIn(result.content);
  if (finding?.reason.startsWith('wrong_')) {
    const recorded = / (?:records|concerns) (.*)\.$/.exec(finding.message)?.[1] ?? '';
    const amount = Number(recorded.replace(/[$€£,]/g, '') || NaN);
    return fields.find(
      ({ text }) => text && (recorded.split(', ').includes(text) || Number(text) === amount),
    );
  }
  const purpose = purposeOf(call, settings);
  if (purpose.lookup && !finding) return undefined;
  const paths = pathsFor(purpose.actions, settings);
  const outcome = readOutcome(result, settings, { purpose, paths });
  const part = finding && outcome.status === 'ok' ? worstOf(outcome.parts ?? []) : undefined;
  const { detail } = part ?? outcome;
  if (!detail) return undefined;
  const pinned = paths.state?.find((path) => valuesAt(result.content, [path]).includes(detail));
  if (pinned) return { path: pinned, text: detail };
  const isIt = ({ path, text }: ResultField) =>
    clip(text) === detail || clip(`${fieldName(path.at(-1) ?? '')}: ${text}`) === detail;
  return fields.find(isIt) ?? (detail === result.status ? undefined : { path: [], text: detail });
}
