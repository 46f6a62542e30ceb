import { InputError } from '../core/errors.js';
import { isJsonObject, type Json, type JsonObject } from '../core/json.js';
import { excerpt } from '../core/text.js';
import { peek, unpacked, type Bytes } from './bytes.js';
import { chat } from './chat.js';
import type { FileFormat, Format, Found, Log, Place } from './format.js';
import { mapLocated, readJsonValues, type Located } from './json-values.js';
import { exchangeLog } from './logs/exchanges.js';
import { mcpLog } from './logs/mcp.js';
import { messageLog } from './logs/messages.js';
import { isMessage } from './messages/index.js';
import { listOf, objectOf } from './messages/step.js';
import { native, readNative, type ImportedRecord } from './native.js';
import { otlp } from './otlp/file.js';
import { tau2Bench, TAU2_WRAPPER, tauBench } from './tau-bench.js';

const FILE_FORMATS: FileFormat[] = [otlp];
const LOGS: (() => Log)[] = [tau2Bench, exchangeLog, mcpLog, messageLog];
const FORMATS: Format[] = [native, tauBench, chat];

/** The fields in which APIs return a page of records. */
const ENVELOPES = ['data', 'interactions', 'conversations', 'records', 'results', 'items'];
const MAX_UNREADABLE = 100_000;

function findRecord(value: Json): Found {
  if (!isJsonObject(value)) throw new InputError('expected a JSON object for each interaction');
  for (const format of FORMATS) {
    const found = format.read(value);
    if (found) return found;
  }
  throw new InputError(unknownFormat(value));
}

function unknownFormat(record: JsonObject): string {
  if (record.interaction !== undefined && (record.label ?? record.score ?? record.verdict) !== undefined) {
    return 'this is a label or a score, not an interaction; import it as such';
  }
  if (record.resourceSpans ?? record.resourceLogs) {
    return 'this is an OTLP request; those are read from a file that holds nothing else, or at /v1/traces and /v1/logs';
  }
  const fields = excerpt(Object.keys(record).join(', '), 120) || 'none';
  return `the record has neither "events" nor "messages", and is in no other known format (its fields: ${fields})`;
}

function check({ format, record }: Found): ImportedRecord {
  return { ...readNative(record), format };
}

/** Reads a record that holds a whole interaction, in any known format. */
export function readRecord(value: Json): ImportedRecord {
  return check(findRecord(value));
}

/** The format that takes the whole file, if one does, and the file's bytes. */
export async function recognise(source: Bytes): Promise<{ format?: FileFormat; bytes: Bytes }> {
  const [head, bytes] = await peek(unpacked(source), 4096);
  return { format: FILE_FORMATS.find((format) => format.recognises(head.subarray(0, 4096))), bytes };
}

/** Streams a file's interactions. Each JSON value's format is recognised by itself, so files may mix them. */
export async function* readInteractions(source: Bytes): AsyncGenerator<Located<ImportedRecord>> {
  const { format, bytes } = await recognise(source);
  if (!format) {
    for await (const item of findAll(bytes)) yield mapLocated(item, check);
    return;
  }
  for await (const item of format.read(bytes))
    yield mapLocated(item, (record) => ({ format: format.name, ...record }));
}

async function* findAll(bytes: Bytes): AsyncGenerator<Located<Found>> {
  const logs = LOGS.map((open) => open());
  let [index, unreadable] = [0, 0];

  function findIn(value: Json, place: Place): Located<Found>[] {
    const whole = Array.isArray(value) ? { messages: value } : value;
    if (isJsonObject(whole) && !whole.events) {
      for (const log of logs) {
        const finished = log.add(whole, place);
        if (finished) return finished;
      }
    }
    return [{ line: place.line, value: findRecord(whole) }];
  }

  for await (const item of readJsonValues(bytes, TAU2_WRAPPER)) {
    for (const one of spread(item)) {
      const place = { line: item.line, list: item.list, index: index++ };
      const read = mapLocated(one, (value) => findIn(value, place));
      if ('value' in read) {
        yield* read.value;
        continue;
      }
      for (const log of logs) log.miss?.(place);
      yield read;
      if (++unreadable === MAX_UNREADABLE) break;
    }
    if (unreadable >= MAX_UNREADABLE) {
      const limit = MAX_UNREADABLE.toLocaleString('en');
      yield { line: item.line + 1, error: `${limit} records were unreadable, so the rest was not read` };
      break;
    }
  }
  for (const log of logs) yield* log.end?.() ?? [];
}

/** A list of messages is one conversation. Any other list is a batch, as is a list of records in an envelope. */
function spread(item: Located<Json>): Located<Json>[] {
  if (!('value' in item)) return [item];
  const list = Array.isArray(item.value) ? item.value : enveloped(objectOf(item.value));
  const batch = list.some(isJsonObject) && !list.some(isMessage);
  return batch ? list.map((value) => ({ line: item.line, value })) : [item];
}

function enveloped(value: JsonObject): Json[] {
  const isRecord = (one: Json) =>
    ['events', 'messages', 'traj', 'request'].some((name) => objectOf(one)[name]);
  if (isRecord(value) || isMessage(value as Json)) return [];
  return ENVELOPES.map((name) => listOf(value[name])).find((list) => list.some(isRecord)) ?? [];
}
