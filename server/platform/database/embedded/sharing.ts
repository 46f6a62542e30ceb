// How a command works while the server holds the folder: it borrows the server's connection through the
// lock's socket, one transaction at a time. `host` is the holder's side and `visit` the guest's.
import { UnavailableError } from '../../../core/errors.js';
import type { Reply } from '../pool.js';
import { areReviewersPresent, waitForReviewers, setReviewersPresent } from '../../review-priority.js';
import type { Channel } from './channel.js';
import {
  connectionMutex,
  toFailure,
  unwrap,
  type Failure,
  type Lease,
  type Link,
  type Query,
} from './link.js';

type Request = 'acquire' | 'release' | Query;

/** A suspended guest must not block everyone else for ever. */
const SILENCE_MS = 60_000;

export async function host(guest: Channel, engine: Link): Promise<void> {
  let lease: Lease | undefined;
  for (;;) {
    const timer = lease && setTimeout(() => guest.destroy(), SILENCE_MS);
    const request = await guest.receive<Request>();
    clearTimeout(timer);
    try {
      if (request === 'acquire') {
        await waitForReviewers();
        lease = await engine.acquire(guest);
        if (!lease) break;
        guest.send({ reviewers: areReviewersPresent(), handedOver: lease.handedOver });
      } else if (!request || !lease) {
        break;
      } else if (request === 'release') {
        lease.release();
        lease = undefined;
      } else {
        guest.send(await lease.query(request));
      }
    } catch (error) {
      guest.send(toFailure(error));
    }
  }
  guest.destroy();
  // A guest that vanished may have left a transaction open. If this fails, the engine has gone too.
  await lease?.query({ sql: 'rollback', parameters: [] }).catch(() => {});
  lease?.release();
}

export function visit(holder: Channel): Link {
  const mutex = connectionMutex();

  async function query(request: Query): Promise<Reply> {
    holder.send(request);
    const answer = await holder.receive<Reply | Failure>();
    if (!answer)
      throw new UnavailableError('The process that held the embedded database stopped. Try again.');
    return unwrap(answer);
  }

  return {
    async acquire() {
      await mutex.acquire();
      holder.send('acquire');
      const answer = await holder.receive<{ reviewers: boolean; handedOver: boolean } | Failure>();
      if (!answer || 'error' in answer) {
        mutex.release();
        if (answer) throw new UnavailableError(answer.error.message);
        return undefined;
      }
      setReviewersPresent(answer.reviewers);
      return {
        handedOver: answer.handedOver,
        query,
        release() {
          holder.send('release');
          mutex.release();
        },
      };
    },
    async close() {
      await mutex.acquire();
      holder.close();
      mutex.release();
    },
  };
}
