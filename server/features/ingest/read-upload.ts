import { PassThrough } from 'node:stream';
import { InputError } from '../../core/errors.js';
import type { RecordDefaults } from '../../core/interaction.js';
import { peek, type Bytes } from '../../importers/bytes.js';
import type { Located } from '../../importers/json-values.js';
import type { ReadingWarnings } from '../../importers/reading-warnings.js';
import type { Upload } from '../../importers/upload.js';
import { offload } from '../../platform/offload/offload.js';
import { handleKey } from '../detection/index.js';
import type { Masker } from '../privacy/index.js';
import type { Question, Read } from './tasks/read-records.js';

const SMALL_BYTES = 256 * 1024;

interface Options {
  masker: Masker;
  defaults: RecordDefaults;
  warnings: ReadingWarnings;
  assembled?: boolean;
}

async function* chunksOf(bytes: Bytes): AsyncGenerator<Uint8Array> {
  yield* bytes;
}

/** Streams a file's records and spans, which a helper process reads and makes ready to store. */
export async function* readUpload(
  { bytes, size, companions = [] }: Upload,
  { masker, defaults, warnings, assembled = false }: Options,
): AsyncGenerator<Located<Read>> {
  // A small upload gets its helper when all of it is there, and any other when it has begun.
  const isSmall = size !== undefined && size <= SMALL_BYTES && !companions.length;
  const [, first] = await peek(bytes, isSmall ? size : 1);
  const files = [first, ...companions.map((one) => one.bytes)].map(chunksOf);
  const batches = new PassThrough({ objectMode: true, highWaterMark: 0 });
  const ending = new AbortController();
  let failure: unknown;

  function answer(question: Question) {
    if ('items' in question)
      return new Promise<void>((resolve) => batches.write(question.items, () => resolve()));
    return (files[question.file] as AsyncGenerator<Uint8Array, void>).next().then(
      ({ value }) => value,
      (error: unknown) => {
        if (!(error instanceof InputError)) failure ??= error;
        throw error;
      },
    );
  }

  const names = companions.map(({ name }) => name);
  const request = { companions: names, defaults, masking: masker.masking, handleKey: handleKey(), assembled };
  const reading = offload(isSmall ? 'files' : 'streams', 'readRecords', request, {
    answer,
    signal: ending.signal,
  })
    .then(
      () => (failure = undefined),
      (error: unknown) => (failure ??= error),
    )
    .finally(() => batches.end());
  try {
    for await (const items of batches as AsyncIterable<Located<Read>[]>) {
      for (const item of items) {
        const read = 'value' in item ? item.value : undefined;
        warnings.add({
          ...read,
          interaction: read && 'notable' in read ? { events: read.notable } : undefined,
        });
        yield item;
      }
    }
    await reading;
    if (failure) throw failure;
  } finally {
    ending.abort();
    for (const file of files) file.return(undefined).catch(() => {});
  }
}
