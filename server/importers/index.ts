import { InputError } from '../core/errors.js';
import type { Json } from '../core/json.js';
import { excerpt } from '../core/text.js';
import { peek, unpacked, type Bytes } from './bytes.js';
import { isZip } from './containers/index.js';
import { findAll, findAlone } from './find.js';
import type { FoundRecord, FoundSpans } from './format.js';
import { CONTAINERS, WRAPPERS } from './formats.js';
import {
  mapLocated,
  readJsonValues,
  unread,
  type JsonValue,
  type Located,
  type Unread,
} from './json-values.js';
import { readNative, type ImportedRecord } from './native.js';
import { HeldTraces } from './otlp/held-traces.js';
import type { Upload } from './upload.js';

/** Enough to find a conversation in almost any log. */
const SAMPLE_VALUES = 50;

function check({ record, ...reading }: FoundRecord): ImportedRecord {
  return { ...readNative(record), ...reading };
}

/** Reads a record that holds a whole interaction, in any known format. */
export function readRecord(value: Json): ImportedRecord {
  const found = findAlone(value);
  if ('record' in found) return check(found);
  throw new InputError('these are spans, not a whole interaction');
}

/** Streams a file's records and spans. */
export async function* readFile(
  source: Bytes,
  companions: Upload[] = [],
): AsyncGenerator<Located<ImportedRecord | FoundSpans>> {
  try {
    for await (const { name, values } of openFiles(source)) {
      for await (const item of findAll(companions.length ? followed(values, companions) : values)) {
        const read = mapLocated(item, (found) => ('record' in found ? check(found) : found));
        yield name && 'error' in read ? { ...read, error: `${excerpt(name, 200)}: ${read.error}` } : read;
      }
    }
  } catch (error) {
    yield unread(1, error);
  }
}

/** Like `readFile`, except that spans are put together into interactions, which come last. */
export async function* readInteractions(
  source: Bytes,
  warnings?: { add(read: ImportedRecord | FoundSpans): void },
  companions?: Upload[],
): AsyncGenerator<Located<ImportedRecord>> {
  const traces = new HeldTraces();
  for await (const item of readFile(source, companions)) {
    const { line } = item;
    if ('value' in item) warnings?.add(item.value);
    if ('error' in item) yield item;
    else if ('interaction' in item.value) yield { line, value: item.value };
    else {
      for (const { message } of item.value.rejected ?? []) yield { line, error: message };
      traces.add(item.value, line);
    }
  }
  for (const item of traces.conversations()) {
    warnings?.add(item.value);
    yield item;
  }
}

/** The first thing found in a file; else its first damaged record, or why its format is unknown; else nothing. */
export async function readFirst(open: () => Upload): Promise<Located<unknown> | undefined> {
  const { bytes, companions } = open();
  const errors: Unread[] = [];
  try {
    for await (const { values } of openFiles(bytes))
      for await (const item of findAll(firstOf(values))) if ('value' in item) return item;
  } catch (error) {
    return unread(1, error);
  }
  for await (const item of readFile(open().bytes, companions)) {
    if ('value' in item) return item;
    errors.push(item);
  }
  return errors.find(({ unknown }) => !unknown) ?? errors[0];
}

async function* firstOf(values: AsyncIterable<JsonValue>): AsyncGenerator<JsonValue> {
  let left = SAMPLE_VALUES;
  for await (const value of values) {
    yield value;
    if (!--left) return;
  }
}

async function* followed(values: AsyncIterable<JsonValue>, companions: Upload[]): AsyncGenerator<JsonValue> {
  yield* values;
  for (const { name, bytes } of companions)
    for await (const value of readJsonValues(bytes)) yield { ...value, file: name };
}

/** Each file in a zip archive is read by itself, so that their conversations cannot run together. */
async function* openFiles(
  source: Bytes,
  name?: string,
): AsyncGenerator<{ name?: string; values: AsyncIterable<JsonValue> }> {
  const [head, bytes] = await peek(unpacked(source), 4096);
  if (name === undefined && isZip(head)) {
    const { readArchive } = await import('./containers/archive.js');
    for await (const file of readArchive(bytes))
      yield* 'values' in file ? [file] : openFiles(file.bytes, file.name);
  } else yield { name, values: readValues(head.subarray(0, 4096), bytes) };
}

async function* readValues(head: Buffer, bytes: Bytes): AsyncGenerator<JsonValue> {
  const container = CONTAINERS.find((one) => one.recognises(head));
  try {
    yield* container ? container.values(bytes) : readJsonValues(bytes, WRAPPERS);
  } catch (error) {
    yield unread(1, error);
  }
}
