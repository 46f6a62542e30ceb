// Request bodies saved as files: one in protobuf or JSON, or JSON Lines as the Collector's file exporter writes.
import { InputError } from '../../core/errors.js';
import { MAX_REQUEST_MEGABYTES } from '../../core/telemetry.js';
import { peek, readBytes, unpacked, type Bytes } from '../bytes.js';
import type { FileFormat } from '../format.js';
import { mapLocated, readJsonValues, type Located } from '../json-values.js';
import { buildConversation } from './conversation.js';
import { decodeRequest } from './protobuf.js';
import { readRequest, tracesOf, type Received, type TraceParts } from './request.js';

/** A request opens with its first field, whose tag is also a line break. No text has the tags that follow. */
function isProtobuf(head: Buffer): boolean {
  return head[0] === 0x0a && head[1] !== 0 && head.subarray(0, 4096).includes(0x12);
}

/** Each request of the file, with the line where it starts. */
export async function* readRequests(source: Bytes): AsyncGenerator<Located<Received>> {
  const [head, bytes] = await peek(unpacked(source), 4096);
  if (!isProtobuf(head)) {
    for await (const item of readJsonValues(bytes)) yield mapLocated(item, readRequest);
    return;
  }
  try {
    yield { line: 1, value: readRequest(decodeRequest(await readBytes(bytes, MAX_REQUEST_MEGABYTES))) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    yield { line: 1, error: error.message };
  }
}

export const otlp: FileFormat = {
  name: 'OTLP',
  recognises(head) {
    const text = head.toString('latin1').replaceAll('\0', '');
    return isProtobuf(head) || /^[^"]*\{\s*"resource(Spans|Logs|Metrics|_spans|_logs)"\s*:/.test(text);
  },

  /** With no database to collect them in, the file's spans are held in memory. */
  async *read(bytes) {
    const traces = new Map<string, TraceParts>();
    const lines = new Map<string, number>();
    for await (const item of readRequests(bytes)) {
      if ('error' in item) {
        yield item;
        continue;
      }
      for (const { message } of item.value.rejected) yield { line: item.line, error: message };
      tracesOf(item.value, traces);
      for (const { trace } of item.value.spansAndLogs) if (!lines.has(trace)) lines.set(trace, item.line);
    }
    const conversations = new Map<string, TraceParts[]>();
    for (const trace of traces.values()) {
      if (!conversations.get(trace.conversation)?.push(trace)) conversations.set(trace.conversation, [trace]);
    }
    for (const [id, parts] of conversations) {
      const spansAndLogs = parts.flatMap((part) => part.spansAndLogs);
      const interaction = buildConversation(
        id,
        spansAndLogs,
        parts.some(({ lost }) => lost) ? ['rejected_spans'] : [],
      );
      if (interaction) yield { line: lines.get(spansAndLogs[0]?.trace ?? '') ?? 1, value: { interaction } };
    }
  },
};
