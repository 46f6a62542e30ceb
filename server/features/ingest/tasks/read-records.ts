import { withDefaults, type Event, type RecordDefaults } from '../../../core/interaction.js';
import type { FoundSpans, Reading } from '../../../importers/format.js';
import { readFile, readInteractions } from '../../../importers/index.js';
import { mapLocated, type Located } from '../../../importers/json-values.js';
import type { ImportedRecord } from '../../../importers/native.js';
import { inBackground } from '../../../platform/in-parallel.js';
import type { Ask } from '../../../platform/offload/tasks.js';
import { maskerFrom, type Masking } from '../../privacy/index.js';
import { prepare, prepareSpans, type PreparedSpans } from '../prepare.js';
import type { Incoming } from '../store-interactions.js';

declare module '../../../platform/offload/tasks.js' {
  interface Tasks {
    readRecords: typeof readRecords;
  }
}

const CHUNKS_AHEAD = 16;
/** What is read goes back in batches of at most about this size. */
const BATCH = { items: 100, characters: 1_000_000 };

export interface ReadRequest {
  /** The names of the files that follow the first. */
  companions: string[];
  defaults: RecordDefaults;
  masking: Masking;
  handleKey?: string;
  /** Puts the file's spans together, and gives only what was noticed in reading them. */
  assembled: boolean;
}

export interface ReadRecord extends Incoming, Partial<Reading> {
  types: Event['type'][];
  /** The events that a warning may be about. */
  notable: Event[];
}

export type Read = ReadRecord | (PreparedSpans & Partial<Reading>);

/** It asks for the next bytes of a file, or waits until there is room for what it has read. */
export type Question = { file: number } | { items: Located<Read>[] };

async function* bytesOf(ask: Ask<Question>, file: number): AsyncGenerator<Uint8Array> {
  const next = () => inBackground(ask({ file }) as Promise<Uint8Array | undefined>);
  const coming = Array.from({ length: CHUNKS_AHEAD }, next);
  for (let chunk; (chunk = await coming.shift()); void coming.push(next())) yield chunk;
}

/** Reads, checks and masks a file. */
export async function readRecords(request: ReadRequest, ask: Ask<Question>) {
  const masker = maskerFrom(request.masking);
  const companions = request.companions.map((name, at) => ({ name, bytes: bytesOf(ask, at + 1) }));
  let [items, characters] = [[] as Located<Read>[], 0];
  let sent: Promise<unknown> = Promise.resolve();

  function toRead(found: ImportedRecord | FoundSpans): Read {
    const reading = { format: found.format, ratings: found.ratings, leftOut: found.leftOut };
    if ('spansAndLogs' in found) {
      const spans = prepareSpans(found, masker);
      for (const { document } of spans.rows) characters += document.length;
      return { ...reading, ...spans };
    }
    const prepared = prepare(withDefaults(found.interaction, request.defaults), masker, request.handleKey);
    characters += prepared.newRevision.columns.document.length;
    const { events } = found.interaction;
    const notable = events.flatMap((event): Event | [] =>
      event.type === 'gap' ? { type: 'gap', cause: event.cause } : event.type === 'receipt' ? event : [],
    );
    return { ...reading, prepared, revision: found.revision, types: events.map(({ type }) => type), notable };
  }

  function noteSpans(found: ImportedRecord | FoundSpans): void {
    if ('spansAndLogs' in found) items.push({ line: 0, value: toRead({ ...found, spansAndLogs: [] }) });
  }

  async function send(): Promise<void> {
    await sent;
    sent = inBackground(ask({ items }));
    [items, characters] = [[], 0];
  }

  const bytes = bytesOf(ask, 0);
  const file = request.assembled
    ? readInteractions(bytes, { add: noteSpans }, companions)
    : readFile(bytes, companions);
  try {
    for await (const item of file) {
      items.push(mapLocated(item, toRead));
      if (items.length >= BATCH.items || characters >= BATCH.characters) await send();
    }
  } finally {
    await send();
    await sent;
  }
}
