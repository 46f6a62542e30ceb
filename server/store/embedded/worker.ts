// The thread that runs PGlite, so that a slow query does not stall the web server.
// It answers each message in turn: a query with its reply, and `close` by exiting.
import { parentPort, workerData, type MessagePort } from 'node:worker_threads';
import { openDurable } from './durable.js';
import { toFailure, type Query, type Reply } from './link.js';

const port = parentPort as MessagePort;
const db = await openDurable(workerData as string);

async function answer(message: Query | 'close'): Promise<void> {
  if (message === 'close') {
    await db.close();
    process.exit(0);
  }
  try {
    const { command = '', rowCount = 0, rows } = await db.query(message.sql, [...message.parameters]);
    port.postMessage({ command, rowCount, rows } satisfies Reply);
  } catch (error) {
    port.postMessage(toFailure(error));
  }
}

port.on('message', (message: Query | 'close') => void answer(message));
