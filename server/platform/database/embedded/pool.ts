import { existsSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError, messageOf, UnavailableError } from '../../../core/errors.js';
import type { Pool } from '../pool.js';
import type { Channel } from './channel.js';
import { Engine } from './engine.js';
import type { Link } from './link.js';
import { takeLock, type Lock } from './lock.js';
import { freeBytes, Restarts } from './room.js';
import { host, visit } from './sharing.js';

/** A pool of one connection to the embedded Postgres in `folder`, whichever process runs it. */
export function embeddedPool(folder: string, notify: (message: string) => void, alone = false): Pool {
  let current: Promise<Link> | undefined;
  const restarts = new Restarts(() => freeBytes(folder));
  return {
    async connect() {
      // If the lock holder exits between our transactions, we take the lock or connect to the next holder.
      for (;;) {
        const linking = (current ??= openLink(resolve(folder), notify, alone, restarts));
        const forget = () => {
          if (current === linking) current = undefined;
        };
        const link = await linking.catch((error: unknown) => {
          forget();
          throw error;
        });
        const lease = await link.acquire();
        if (lease) {
          return {
            session: link,
            handedOver: lease.handedOver,
            query: (sql, parameters, name) => lease.query({ sql, parameters, name }),
            release: () => lease.release(),
          };
        }
        forget();
      }
    },
    async end() {
      await (await current?.catch(() => undefined))?.close();
    },
  };
}

async function openLink(
  folder: string,
  notify: (message: string) => void,
  alone: boolean,
  restarts: Restarts,
): Promise<Link> {
  if (process.platform === 'win32') {
    throw new UnavailableError('The embedded database needs Linux, macOS or WSL. Set DATABASE_URL instead.');
  }
  let outcome: Awaited<ReturnType<typeof takeLock>>;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    outcome = await takeLock(join(folder, 'lock'));
  } catch (error) {
    throw new UnavailableError(`Cannot use ${folder} for data (set SAYDO_DATA): ${messageOf(error)}`);
  }
  if ('holder' in outcome) {
    if (!alone) return visit(outcome.holder);
    outcome.holder.destroy();
    throw new InputError(
      `Saydo is running on ${folder}. Stop it first, or point SAYDO_DATA at a new folder.`,
    );
  }

  const path = join(folder, 'postgres');
  const { lock } = outcome;
  let engine: Engine | undefined;
  try {
    return await restarts.attempt(() => {
      if (!existsSync(path))
        notify(`Creating the embedded database in ${folder}. This takes a few seconds, once.`);
      return hold(lock, (engine = new Engine(path)));
    });
  } finally {
    // An engine releases the lock itself, when it stops.
    if (!engine) lock.release();
  }
}

async function hold(lock: Lock, engine: Engine): Promise<Link> {
  const guests = new Set<Channel>();
  lock.onGuest = (guest) => {
    guests.add(guest);
    void host(guest, engine).then(() => guests.delete(guest));
  };
  void engine.stopped.then(() => {
    lock.release();
    for (const guest of guests) guest.destroy();
  });

  // A folder that does not open fails here, with its cause, instead of being tried again without end.
  const lease = await engine.acquire();
  await lease?.query({ sql: 'select 1', parameters: [] }).finally(() => lease.release());
  return engine;
}
