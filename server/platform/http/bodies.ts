import { on } from 'node:events';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import busboy from 'busboy';
import type { Request, Response } from 'express';
import { InputError, messageOf } from '../../core/errors.js';
import { withinValueLimit } from '../../core/json.js';
import { readText } from '../../importers/text.js';
import type { Upload } from '../../importers/upload.js';
import { HttpError } from './errors.js';

/** Not an InputError, which a reader would record as one rejected line of a finished import. */
function damaged(cause: unknown): HttpError {
  return new HttpError(400, `The upload is incomplete or damaged: ${messageOf(cause)}.`);
}

/** An upload holds a helper process, so one that has stalled is ended. */
const SILENCE_MS = 120_000;

/** Lets `use` read as much of the stream as it likes, then reads the rest, so that the client gets its answer. */
async function consume<T>(
  stream: Readable,
  use: (bytes: AsyncIterable<Uint8Array>) => Promise<T>,
): Promise<T> {
  const chunks = stream[Symbol.asyncIterator]() as AsyncIterator<Uint8Array>;
  const next = () => {
    const silence = setTimeout(() => stream.destroy(new Error('nothing came for two minutes')), SILENCE_MS);
    return chunks
      .next()
      .catch((error: unknown) => Promise.reject(damaged(error)))
      .finally(() => clearTimeout(silence));
  };
  try {
    return await use({ [Symbol.asyncIterator]: () => ({ next }) });
  } finally {
    while (!(await chunks.next().catch(() => ({ done: true }))).done);
  }
}

function sizeOf(request: Request): number | undefined {
  return Number(request.headers['content-length']) || undefined;
}

/** The request's body as one streamed file. */
export function withBody<T>(request: Request, use: (upload: Upload) => Promise<T>): Promise<T> {
  return consume(request, (bytes) => use({ name: 'request', bytes, size: sizeOf(request) }));
}

const MAX_JSON_MEGABYTES = 16;

/** A body that is one JSON object, whatever its media type says. */
export async function readJsonBody(request: Request): Promise<object> {
  const text = withinValueLimit(await consume(request, (bytes) => readText(bytes, MAX_JSON_MEGABYTES)));
  try {
    const value: unknown = JSON.parse(text);
    if (typeof value === 'object' && value && !Array.isArray(value)) return value;
  } catch (error) {
    throw new InputError(`The body is not valid JSON: ${messageOf(error)}`);
  }
  throw new InputError('The body must be a JSON object.');
}

/** Streams a form's files to `use` one after another. Fields that follow a file are added to `fields` later. */
export async function withFiles<T>(
  request: Request,
  use: (upload: Upload, fields: Record<string, string>) => Promise<T>,
): Promise<[T, ...T[]]> {
  const form = openForm(request);
  const fields = Object.create(null) as Record<string, string>;
  form.on('field', (name, value) => (fields[name] = value));
  // A file can fail while an earlier one is still being stored; reading it then reports the error.
  form.on('file', (_field, stream) => stream.on('error', () => {}));
  const files = on(form, 'file', { close: ['close'] }) as AsyncIterable<[string, Readable, busboy.FileInfo]>;
  let fault: unknown;
  form.on('error', (error) => (fault ??= error));
  request.on('close', () => request.readableEnded || form.destroy(new Error('the connection closed')));
  request.pipe(form);

  const outcomes: T[] = [];
  try {
    for await (const [, stream, { filename }] of files) {
      await consume(stream, async (bytes) => {
        if (!filename) return;
        outcomes.push(await use({ name: filename, bytes, size: sizeOf(request) }, fields));
      });
    }
  } catch (error) {
    request.unpipe(form).resume();
    throw error === fault ? damaged(error) : error;
  }
  if (!outcomes.length) throw new InputError('Choose a file first.');
  return outcomes as [T, ...T[]];
}

function openForm(request: Request): busboy.Busboy {
  try {
    return busboy({
      headers: request.headers,
      defParamCharset: 'utf8',
      limits: { fields: 1000, fieldSize: 1000 },
    });
  } catch {
    throw new InputError('Send the file as multipart/form-data.');
  }
}

/** Streams text to the client. It is not an error if the client disconnects. */
export async function sendStream(response: Response, text: AsyncIterable<string>): Promise<void> {
  try {
    await pipeline(Readable.from(text), response);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_STREAM_PREMATURE_CLOSE') throw error;
  }
}
