import { isUtf8 } from 'node:buffer';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { InputError, messageOf } from '../core/errors.js';

export type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export const MEGABYTE = 1024 * 1024;
const MAX_FILE_GIGABYTES = 8;
/** Logs that repeat their history pack about a hundredfold; only a run of the same few bytes packs better. */
const MAX_EXPANSION = { ratio: 500, aboveMegabytes: 64 };

/**
 * Returns at least the first `length` bytes, if there are that many, and the whole stream again.
 * An error is left for whoever reads the stream, so that what came before it is not lost.
 */
export async function peek(source: Bytes, length: number): Promise<[Buffer, AsyncIterable<Uint8Array>]> {
  const chunks = (async function* () {
    yield* source;
  })();
  let head = Buffer.alloc(0);
  let fault: { error: unknown } | undefined;
  try {
    while (head.length < length) {
      const next = await chunks.next();
      if (next.done) break;
      head = Buffer.concat([head, next.value]);
    }
  } catch (error) {
    fault = { error };
  }
  async function* whole() {
    try {
      yield head;
      if (fault) throw fault.error;
      yield* chunks;
    } finally {
      await chunks.return();
    }
  }
  return [head, whole()];
}

/** The file's bytes, out of their gzip wrapping if they have one. */
export async function* unpacked(source: Bytes): AsyncGenerator<Uint8Array> {
  const [head, bytes] = await peek(source, 2);
  let size = 0;
  for await (const chunk of head[0] === 0x1f && head[1] === 0x8b ? gunzip(bytes) : bytes) {
    size += chunk.length;
    if (size > MAX_FILE_GIGABYTES * 1024 * MEGABYTE) {
      throw new InputError(`the file is larger than ${MAX_FILE_GIGABYTES} GB; the rest was not read`);
    }
    yield chunk;
  }
}

export function isZip(head: Buffer): boolean {
  return head.toString('latin1', 0, 4) === 'PK\x03\x04';
}

/** Files that people mistake for text, by how they start. */
const NOT_TEXT = [
  ['PK\x03\x04', 'a zip archive or a workbook; unpack it, or save it as text'],
  ['\xd0\xcf\x11\xe0', 'an old or password-protected Excel workbook; save it as plain .xlsx or CSV'],
  ['PAR1', 'a Parquet file; export it as JSON Lines'],
  ['%PDF', 'a PDF document'],
  ['\x28\xb5\x2f\xfd', 'packed with zstd; unpack it, or use gzip'],
  ['\xfd7zX', 'packed with xz; unpack it, or use gzip'],
  ['BZh9', 'packed with bzip2; unpack it, or use gzip'],
  ['\xff\xfe\0\0', 'UTF-32 text; save it as UTF-8'],
  ['\0\0\xfe\xff', 'UTF-32 text; save it as UTF-8'],
];

/** Undoes what editors and shells do to text files: gzip, UTF-16 and byte-order marks. */
export async function* plainBytes(source: Bytes): AsyncGenerator<Uint8Array> {
  const [head, bytes] = await peek(unpacked(source), 262);
  const start = head.toString('latin1', 0, 4);
  const [, kind] = NOT_TEXT.find(([magic]) => magic === start) ?? [];
  if (kind) throw new InputError(`this is ${kind}`);
  if (head.toString('latin1', 257, 262) === 'ustar' && head.includes(0)) {
    throw new InputError('this is a tar archive; unpack it, and import the folder');
  }

  const encoding = utf16Encoding(head);
  if (encoding) {
    const decoder = new TextDecoder(encoding);
    for await (const chunk of bytes) yield Buffer.from(decoder.decode(chunk, { stream: true }));
    yield Buffer.from(decoder.decode());
    return;
  }
  let skip = start.startsWith('\xef\xbb\xbf') ? 3 : 0;
  for await (const chunk of bytes) {
    yield chunk.subarray(skip);
    skip = 0;
  }
}

export async function readBytes(source: Bytes, maxMegabytes: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of source) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > maxMegabytes * MEGABYTE) throw new InputError(`the file is larger than ${maxMegabytes} MB`);
  }
  return Buffer.concat(chunks);
}

/** A whole file as text. What is not Unicode is read as Windows-1252, which Excel's plain "CSV" is. */
export async function readText(source: Bytes, maxMegabytes: number): Promise<string> {
  const whole = await readBytes(plainBytes(source), maxMegabytes);
  // Streaming avoids a shortcut in Node that would read the bytes as Latin-1.
  return isUtf8(whole) ? whole.toString() : new TextDecoder('windows-1252').decode(whole, { stream: true });
}

function utf16Encoding([first, second]: Buffer): 'utf-16le' | 'utf-16be' | undefined {
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return 'utf-16be';
  return undefined;
}

async function* gunzip(bytes: Bytes): AsyncGenerator<Uint8Array> {
  const { ratio, aboveMegabytes } = MAX_EXPANSION;
  const stream = createGunzip({ chunkSize: 64 * 1024 });
  let size = 0;
  try {
    // The pipeline's errors surface through the stream being read, so its callback has nothing to do.
    for await (const chunk of pipeline(Readable.from(bytes), stream, () => {}) as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > aboveMegabytes * MEGABYTE && size > ratio * stream.bytesWritten) {
        throw new InputError(
          `the gzip data unpacks to more than ${ratio} times its size; the rest was not read`,
        );
      }
      yield chunk;
    }
  } catch (error) {
    const damaged = (error as { code?: string }).code?.startsWith('Z_');
    throw damaged ? new InputError(`the gzip data is damaged (${messageOf(error)})`) : error;
  }
}
