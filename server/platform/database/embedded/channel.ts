import type { Socket } from 'node:net';
import { deserialize, serialize } from 'node:v8';

/** Sends and receives whole messages over a socket. Each is prefixed with its length. */
export class Channel {
  private readonly incoming: AsyncGenerator<unknown, void>;

  constructor(private readonly socket: Socket) {
    // A broken socket shows as the end of the messages.
    socket.on('error', () => {});
    this.incoming = frames(socket);
  }

  send(message: unknown): void {
    const body = serialize(message);
    const length = Buffer.alloc(4);
    length.writeUInt32BE(body.length);
    this.socket.write(Buffer.concat([length, body]));
  }

  /** The next message, or nothing once the other side has gone. */
  async receive<T>(): Promise<T | undefined> {
    const next = await this.incoming.next().catch(() => undefined);
    return next?.value as T | undefined;
  }

  /** Sends what is still buffered first. */
  close(): void {
    this.socket.destroySoon();
  }

  destroy(): void {
    this.socket.destroy();
  }
}

async function* frames(socket: Socket): AsyncGenerator<unknown, void> {
  let chunks: Buffer[] = [];
  let [size, needed] = [0, 4];
  for await (const chunk of socket as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    size += chunk.length;
    while (size >= needed) {
      const buffer = Buffer.concat(chunks);
      const end = 4 + buffer.readUInt32BE();
      const whole = size >= end;
      if (whole) yield deserialize(buffer.subarray(4, end));
      const rest = whole ? buffer.subarray(end) : buffer;
      [chunks, size, needed] = [[rest], rest.length, whole ? 4 : end];
    }
  }
}
