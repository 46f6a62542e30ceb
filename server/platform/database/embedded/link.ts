import { Mutex, withTimeout, type MutexInterface } from 'async-mutex';
import { UnavailableError } from '../../../core/errors.js';
import type { Reply } from '../pool.js';

/** An error in a form that can be sent between threads or processes. */
export interface Failure {
  error: { message: string; code?: string };
}

/** The engine's last message, when it cannot go on. */
export interface Crash {
  crash: Failure['error'];
}

export interface Query {
  sql: string;
  parameters: readonly unknown[];
  name?: string;
}

/** Sole use of the engine's one connection, until it is released. */
export interface Lease {
  /** The lease before this one was somebody else's. */
  handedOver: boolean;
  query(query: Query): Promise<Reply>;
  release(): void;
}

/** Access to the engine: in this process, or through the process that has locked the folder. */
export interface Link {
  /** Resolves to nothing when the link has ended and a new one is needed. The holder names a guest as `user`. */
  acquire(user?: object): Promise<Lease | undefined>;
  close(): Promise<void>;
}

export function toFailure(error: unknown): Failure {
  const { message = String(error), code } = error as { message?: string; code?: string };
  return { error: { message, code } };
}

export function unwrap<T extends object>(answer: T | Failure): T {
  if ('error' in answer) throw Object.assign(new Error(answer.error.message), { code: answer.error.code });
  return answer;
}

/** Guards the one connection. The wait has a limit, so that a deadlock shows as an error and not a hang. */
export function connectionMutex(timeoutMs = 120_000): MutexInterface {
  const busy = new UnavailableError('The embedded database is busy. Try again in a moment.');
  return withTimeout(new Mutex(), timeoutMs, busy);
}
