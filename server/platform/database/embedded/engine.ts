import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { Worker } from 'node:worker_threads';
import { messageOf, UnavailableError } from '../../../core/errors.js';
import { DISK_FULL } from '../outages.js';
import type { Reply } from '../pool.js';
import {
  connectionMutex,
  unwrap,
  type Crash,
  type Failure,
  type Lease,
  type Link,
  type Query,
} from './link.js';
import { Maintenance } from './maintenance.js';
import { isNearlyFull } from './room.js';

const MAINTENANCE_INTERVAL_MS = 10 * 60_000;
const READ_ONLY = '25006';

/** The embedded Postgres in a thread of this process. Only the holder of the folder's lock may start one. */
export class Engine implements Link {
  /** Resolves when the thread has ended, for whatever reason. */
  readonly stopped: Promise<void>;
  private readonly worker: Worker;
  private readonly mutex = connectionMutex();
  private readonly maintenance = new Maintenance((sql) => this.query({ sql, parameters: [] }));
  private readonly asked: { resolve(answer: Reply | Failure): void; reject(error: Error): void }[] = [];
  private failure?: Error;
  private lastUser?: object;
  private readOnly = false;

  constructor(private readonly path: string) {
    // A thread cannot load TypeScript, so this names the compiled file, also under test.
    const file = createRequire(import.meta.url).resolve('#embedded-worker');
    this.worker = new Worker(file, { workerData: path, execArgv: [] });
    const failed = ({ message, code }: Failure['error']) =>
      this.fail(`The embedded database in ${path} failed: ${message}`, code);
    this.worker.on('message', (answer: Reply | Failure | Crash) =>
      'crash' in answer ? failed(answer.crash) : this.asked.shift()?.resolve(answer),
    );
    this.worker.on('error', (error) => failed({ message: messageOf(error) }));
    const timer = setInterval(() => void this.tidyWhenFree(), MAINTENANCE_INTERVAL_MS).unref();
    this.stopped = new Promise((resolve) => {
      this.worker.once('exit', () => {
        clearInterval(timer);
        this.fail('The embedded database has stopped.');
        resolve();
      });
    });
  }

  async acquire(user?: object): Promise<Lease | undefined> {
    await this.mutex.acquire();
    if (this.failure) {
      this.mutex.release();
      // The folder can be taken again only then.
      await this.stopped;
      return undefined;
    }
    await this.followRoom();
    const handedOver = user !== this.lastUser;
    this.lastUser = user;
    return {
      handedOver,
      query: async (query) => {
        const reply = await this.query(query).catch((error: Error & { code?: string }) => {
          throw this.readOnly && error.code === READ_ONLY ? Object.assign(error, { code: DISK_FULL }) : error;
        });
        this.maintenance.count(query, reply);
        return reply;
      },
      release: () => void this.maintenance.run('if heavy').then(() => this.mutex.release()),
    };
  }

  /** Lets those already waiting have their turn first. */
  async close(): Promise<void> {
    const inTurn = await this.mutex.acquire().then(
      () => true,
      () => false,
    );
    if (inTurn) await this.maintenance.run('if worthwhile');
    this.worker.postMessage('close');
    await this.stopped;
    this.mutex.release();
  }

  /** On a nearly full disk it refuses to write, and goes on reading. A failure here shows in the next query. */
  private async followRoom(): Promise<void> {
    try {
      const full = isNearlyFull(dirname(this.path));
      if (full !== this.readOnly)
        await this.query({ sql: `set default_transaction_read_only = ${full}`, parameters: [] });
      this.readOnly = full;
    } catch {}
  }

  /** The first cause stands, for the queries under way and all later ones. */
  private fail(message: string, code?: string): void {
    this.failure ??= Object.assign(new UnavailableError(message), { code });
    for (const query of this.asked.splice(0)) query.reject(this.failure);
  }

  private async tidyWhenFree(): Promise<void> {
    const lease = await this.acquire(this.maintenance).catch(() => undefined);
    if (lease) await this.maintenance.run('if changed');
    lease?.release();
  }

  private async query(query: Query): Promise<Reply> {
    if (this.failure) throw this.failure;
    return unwrap(
      await new Promise<Reply | Failure>((resolve, reject) => {
        this.worker.postMessage(query);
        this.asked.push({ resolve, reject });
      }),
    );
  }
}
