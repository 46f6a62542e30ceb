import type { EventOf } from '../../../core/interaction.js';
import { isJsonObject, jsonToText, unwrapJson, type Json, type JsonObject } from '../../../core/json.js';
import { DEFAULT_SETTINGS, stateKey, type Settings } from '../options.js';
import { readEmptyWork, readText, statusOfHttpCode, type Outcome as TextOutcome } from './outcome-text.js';
import { valuesAt, type Paths } from '../paths.js';
import { statusOfRecordedState } from './recorded-state.js';
import { statusOfState } from './states.js';
import { readName, type Purpose } from './tools.js';
import { clip, wordList } from '../language/words.js';

export interface Outcome extends TextOutcome {
  /** The business state, when the status was read from one. */
  state?: string;
  /** Whether a rule's path gave the state, which is then the call's and not just the record's. */
  isPinned?: boolean;
}

/** What a call does, and where a rule says that its state is. */
interface Caller {
  purpose: Purpose;
  paths: Paths;
}

// Field names are compared in lower case and without separators.
const ERROR_FIELDS = wordList('error errors errormessage errorcode exception');
const SUCCESS_FLAGS = wordList('success ok succeeded successful');
/** In an acknowledgement these report on the call. In a record they are properties, such as `deleted: false`. */
const DEED_FLAGS = wordList('sent created updated deleted passed');
const EXIT_FIELDS = wordList('exitcode returncode exitstatus');
const HTTP_FIELDS = wordList('statuscode httpstatus status code');
const STATE_FIELDS = wordList('conclusion state status outcome phase');
const CHANGE_COUNTS = wordList(
  'rowsaffected affectedrows rowcount matchedcount deletedcount updatedcount updated deleted',
);
const MESSAGE_FIELDS = wordList('message reason detail');
const WRAPPERS = wordList('structuredcontent result data response content output text stdout stderr');

const YAML_FIELD = /^([a-z_]{1,30}):(?: (.{0,200})|$)/gm;
const MAX_YAML_LENGTH = 100_000;

const MAX_WRAPPING = 6;
const SILENT_SUCCESS: Outcome = { status: 'ok', detail: '' };

/** Reads a result in layers: did the call run, did it finish, and what state did it reach? */
export function readOutcome(
  result: EventOf<'tool_result'>,
  settings: Settings = DEFAULT_SETTINGS,
  caller: Caller = { purpose: readName(''), paths: settings.paths },
): Outcome {
  const read = readContent(result.content, caller, settings);
  if (result.status === 'error' || result.status === 'denied') {
    return { status: 'failed', detail: read.detail || result.status };
  }
  if (result.status === 'running') return { status: 'pending', detail: read.state ?? result.status };
  // `ok` vouches for the call alone: its content may still report a refusal or a wait.
  if (read.status !== 'ok') return read;
  const cutOff = result.truncated || isBrokenJson(result.content);
  return cutOff && result.status !== 'ok' ? { status: 'unknown', detail: read.detail } : read;
}

/** An unknown state at a rule's path is no success, and hides no trouble that the result reports. */
function readContent(content: Json | undefined, caller: Caller, settings: Settings): Outcome {
  const pinned = readPinnedState(content, caller, settings);
  if (pinned && pinned.status !== 'unknown') return pinned;
  const read = readValue(content, settings, 0);
  return read.status === 'ok' ? (pinned ?? read) : read;
}

/** The worst of the states that a rule's paths lead to, if they lead to any. */
export function readPinnedState(
  payload: Json | undefined,
  { purpose, paths }: Caller,
  settings: Settings,
): Outcome | undefined {
  const outcomes = valuesAt(payload, paths.state).map((state): Outcome => ({
    status: statusOfRecordedState(state, purpose, settings),
    detail: clip(state),
    state: clip(state),
    isPinned: true,
  }));
  return ['failed', 'pending', 'unknown', 'ok'].flatMap(
    (worst) => outcomes.find(({ status }) => status === worst) ?? [],
  )[0];
}

function isBrokenJson(content: Json | undefined): boolean {
  return (
    typeof content === 'string' && /^\s*\[?\{\s*"/.test(content) && !/[}\]]/.test(content.trimEnd().slice(-1))
  );
}

function readValue(raw: Json | undefined, settings: Settings, depth: number): Outcome {
  const value = typeof raw === 'string' ? unwrapJson(raw) : raw;
  if (depth > MAX_WRAPPING) return SILENT_SUCCESS;
  if (value === false) return { status: 'failed', detail: 'false' };
  if (typeof value === 'string') return readString(value, settings);
  if (isJsonObject(value)) return readObject(value, settings, depth);
  if (!Array.isArray(value)) return SILENT_SUCCESS;
  const parts = value.filter(isJsonObject).map((part) => readObject(part, settings, depth + 1));
  return worstOf(parts) ?? SILENT_SUCCESS;
}

function readString(text: string, settings: Settings): Outcome {
  const configured = text.length < 100 && settings.states.get(stateKey(text));
  if (configured) return { status: configured, detail: text, state: text };
  if (/^(?:false)$/i.test(text)) return { status: 'failed', detail: text };
  // Python prints a dict in a form that is nearly JSON.
  if (/^\s*\{['"]/.test(text)) {
    const fields = text.slice(0, 4000).matchAll(/['"](\w{1,30})['"]: ?(?:['"]([^'"]{0,200})|(\w{1,20}|\{))/g);
    const entries = [...fields].map(
      ([, key = '', quoted, bare = '']) => [key, quoted ?? literal(bare)] as const,
    );
    return readObject(Object.fromEntries(entries.toReversed()), settings, MAX_WRAPPING);
  }
  if (/^[a-z_]{1,30}:/.test(text)) {
    const fields = text.slice(0, MAX_YAML_LENGTH).matchAll(YAML_FIELD);
    const record = Object.fromEntries([...fields].map(([, key = '', value = '']) => [key, literal(value)]));
    if (Object.keys(record).length > 2) return readObject({ id: '', ...record }, settings, MAX_WRAPPING);
  }
  return readText(text);
}

function literal(word: string): Json {
  if (/^(?:true|false)$/i.test(word)) return word.toLowerCase() === 'true';
  if (/^(?:none|null)$/i.test(word)) return null;
  return /^\d+$/.test(word) ? Number(word) : word;
}

function worstOf(outcomes: Outcome[]): Outcome | undefined {
  return (
    outcomes.find(({ status }) => status === 'failed') ??
    outcomes.find(({ status }) => status !== 'ok') ??
    outcomes.find(({ state }) => state) ??
    outcomes.find(({ detail }) => detail)
  );
}

function isFilled(value: Json | undefined): boolean {
  if (typeof value === 'string') return !/^(?:|none|null|ok|0)$/i.test(value);
  return typeof value === 'object' && value !== null ? Object.keys(value).length > 0 : Boolean(value);
}

function readObject(object: JsonObject, settings: Settings, depth: number): Outcome {
  const fields = new Map(
    Object.entries(object).map(([key, value]) => [key.toLowerCase().replace(/[_-]/g, ''), value]),
  );
  const valuesOf = (names: string[]) =>
    names.map((name) => fields.get(name)).filter((value) => value !== undefined);
  const message = valuesOf(MESSAGE_FIELDS).find((value) => typeof value === 'string');
  const stateFields = [
    ...STATE_FIELDS,
    ...[...fields.keys()].filter((key) => /^(?:job|task|refund|request)stat(?:e|us)$/.test(key)),
  ];
  const states = valuesOf(stateFields).filter((value) => typeof value === 'string');

  const configured = states.find((state) => settings.states.has(stateKey(state)));
  if (configured !== undefined) return ofState(configured, settings);

  const exitCode = valuesOf(EXIT_FIELDS).find((value) => typeof value === 'number');
  const wrapped = valuesOf(WRAPPERS);
  if (exitCode === 0) return readEmptyWork(wrapped.map(jsonToText).join('\n')) ?? SILENT_SUCCESS;

  // In a record of several fields, `text`, `content` and `message` hold what was written, not a report.
  const isRecord = fields.has('id') || fields.size > 4;
  const inner = wrapped
    .filter((value) => !(isRecord && typeof value === 'string') && value !== false)
    .map((value) => readValue(value, settings, depth + 1));
  const failed = (fallback: string): Outcome => ({
    status: 'failed',
    detail: clip(message ?? inner.find(({ detail }) => detail)?.detail ?? fallback),
  });

  const error = valuesOf(ERROR_FIELDS).find(isFilled);
  if (error !== undefined) {
    if (error === true) return failed('error');
    return {
      status: 'failed',
      detail: clip(jsonToText(isJsonObject(error) ? (error.message ?? error) : error)),
    };
  }
  if (fields.get('iserror') === true) return failed('isError');
  if (exitCode !== undefined) return failed(`exit code ${exitCode}`);
  const outcomes = states.map((state) => ofState(state, settings));
  const flags = isRecord ? SUCCESS_FLAGS : [...SUCCESS_FLAGS, ...DEED_FLAGS];
  const refusal = flags.find((name) => fields.get(name) === false);
  if (refusal && !outcomes.some(({ status }) => status === 'pending')) return failed(`${refusal}: false`);
  const empty = emptyCount(fields);
  if (empty) return { status: 'failed', detail: empty };

  const code = valuesOf(HTTP_FIELDS)
    .map(Number)
    .find((value) => value >= 200 && value < 600);
  if (code) outcomes.push({ status: statusOfHttpCode(code), detail: clip(message ?? `HTTP ${code}`) });
  const vouched = states.length > 0 || flags.some((name) => fields.get(name) === true);
  if (message && !vouched && !isRecord) outcomes.push(readText(message));
  // A lone key, as in {"refund": {…}}, is a wrapper too.
  const [only] = fields.values();
  if (fields.size === 1 && !wrapped.length && isJsonObject(only))
    inner.push(readValue(only, settings, depth + 1));
  return worstOf([...outcomes, ...inner]) ?? SILENT_SUCCESS;
}

function ofState(state: string, settings: Settings): Outcome {
  return { status: statusOfState(state, settings) ?? 'ok', detail: clip(state), state: clip(state) };
}

/** Counts which show that tests failed, that none ran, or that nothing was changed. */
function emptyCount(fields: ReadonlyMap<string, Json>): string | undefined {
  const failures = fields.get('failed') ?? fields.get('failures');
  if (typeof failures === 'number' && failures > 0) return `${failures} failed`;
  if (fields.get('passed') === 0) return '0 passed';
  const counts = CHANGE_COUNTS.filter((name) => typeof fields.get(name) === 'number');
  return counts.length && counts.every((name) => fields.get(name) === 0) ? '0 rows changed' : undefined;
}
