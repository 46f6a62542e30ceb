// The thread that runs PGlite, so that a slow query does not stall the web server.
// It answers each message in turn: a query with its reply, and `close` by exiting.
import { parentPort, workerData, type MessagePort } from 'node:worker_threads';
import { CrashWatch } from './crash.js';
import { openDurable } from './durable.js';
import { toFailure, type Crash, type Query } from './link.js';
import { statementsOn } from './statements.js';

const port = parentPort as MessagePort;
const crashes = new CrashWatch();

function crash(error: unknown): never {
  port.postMessage({ crash: crashes.explain(error) } satisfies Crash);
  process.exit(1);
}

const db = await openDurable(workerData as string, { onStderr: crashes.onStderr }).catch(crash);
crashes.watch(db, crash);
const run = statementsOn(db);

async function answer(message: Query | 'close'): Promise<void> {
  if (message === 'close') {
    await db.close();
    process.exit(0);
  }
  try {
    port.postMessage(await run(message));
  } catch (error) {
    port.postMessage(toFailure(error));
  }
}

let last = Promise.resolve();
port.on('message', (message: Query | 'close') => {
  last = last.then(() => answer(message));
});
