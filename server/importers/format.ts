import type { JsonObject } from '../core/json.js';
import type { Bytes } from './bytes.js';
import type { Located } from './json-values.js';
import type { ImportedRecord } from './native.js';

/** A native record that has yet to be checked, and the name of the format that it was written in. */
export interface Found {
  format: string;
  record: JsonObject;
}

/** A way of writing one interaction as a JSON object. */
export interface Format {
  /** Undefined for a record in another format. It throws an InputError for one that it cannot read. */
  read(record: JsonObject): Found | undefined;
}

/** Where a value stands in its file. */
export interface Place {
  line: number;
  /** How many values, readable or not, stand before it. */
  index: number;
  /** Which of the file's outermost lists holds it, if any does. */
  list?: number;
}

/** A format in which a value's meaning depends on those before it. One is made for each file. */
export interface Log {
  /** Takes in the value, and returns the interactions that it completes; undefined if it is not for this log. */
  add(value: JsonObject, place: Place): Located<Found>[] | undefined;
  /** Learns that the value there could not be read. */
  miss?(place: Place): void;
  /** The interactions that are still open when the file ends. */
  end?(): Iterable<Located<Found>>;
}

/** A format that takes a whole file to itself. It is given bytes that are no longer gzipped. */
export interface FileFormat {
  name: string;
  /** `head` is the file's first 4 KB. */
  recognises(head: Buffer): boolean;
  read(bytes: Bytes): AsyncIterable<Located<ImportedRecord>>;
}
