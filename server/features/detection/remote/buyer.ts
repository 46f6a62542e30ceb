// The only code that calls a remote detector. It pays for a reply once, and stores it before anything else.
import { setMaxListeners } from 'node:events';
import { setTimeout as pause } from 'node:timers/promises';
import pRetry from 'p-retry';
import { sha256 } from '../../../core/hash.js';
import { costOf, type Ask, type Reply, type Request } from '../../../detectors/remote/judge.js';
import type { RemoteOptions } from '../../../detectors/remote/kinds.js';
import type { Scope } from '../../../platform/database/scope.js';
import {
  CLAIM_SECONDS,
  claimReply,
  deleteClaim,
  deleteReply,
  renewClaim,
  selectReply,
  updateReply,
  type ReplyKey,
} from '../queries/replies.js';
import { CallError, openService, type Send } from './services.js';

const RETRIES = 4;
const FIRST_PAUSE_MS = 400;
/** A service that asks for a longer pause ends the run. */
const MAX_PAUSE_MS = 60_000;
const POLL_MS = 200;

/** There is no reply to this request for now. */
export class Unanswered extends Error {
  constructor(readonly request: Request) {
    super('The request has no reply.');
  }
}

export interface Limits {
  /** Asked before every call, retries too. */
  mayCall?: () => boolean | Promise<boolean>;
  /** Told of each call that the service turned away, and so has not billed. */
  onTurnedAway?: () => unknown;
  /** No call starts after it. Those under way are finished and stored. */
  signal?: AbortSignal;
  /** Ends the calls under way. */
  cutOff?: AbortSignal;
}

export interface Usage {
  calls: number;
  input_tokens: number;
  output_tokens: number;
  /** Null without a price. */
  cost: number | null;
}

function keyOf({ project }: Scope, { body, variant = '' }: Request): ReplyKey {
  return { projectId: project.id, hash: sha256(variant + body) };
}

/** Answers from the stored replies alone. */
export function fromStore(scope: Scope): Ask {
  return async (request) =>
    (await selectReply(scope.db, keyOf(scope, request))) ?? Promise.reject(new Unanswered(request));
}

/** The calls of one run. */
export class Buyer {
  /** Why the last failed call failed, as a sentence. */
  problem?: string;
  /** The longest pause that the service has asked for. */
  waitMs = 0;
  private readonly used = { calls: 0, input_tokens: 0, output_tokens: 0 };
  private readonly ended = new AbortController();
  private readonly signal: AbortSignal;
  private failuresInARow = 0;
  private send?: Promise<Send>;

  constructor(
    private readonly scope: Scope,
    private readonly options: RemoteOptions,
    private readonly limits: Limits = {},
  ) {
    this.signal = AbortSignal.any(limits.signal ? [this.ended.signal, limits.signal] : [this.ended.signal]);
    setMaxListeners(0, this.signal);
  }

  get stopped(): boolean {
    return this.signal.aborted;
  }

  get usage(): Usage {
    return { ...this.used, cost: costOf(this.options, this.used) ?? null };
  }

  /** `revisionIds` are what the requests are made from. */
  askAbout(revisionIds: number[]): Ask {
    return async (request) => {
      const key = keyOf(this.scope, request);
      for (;;) {
        const state = await claimReply(this.scope.db, key, revisionIds);
        if (typeof state === 'object') return state;
        if (state === 'claimed') return this.buy(key, request);
        if (state === 'erased' || this.stopped) throw new Unanswered(request);
        await pause(POLL_MS);
      }
    };
  }

  /** Lets the request be asked again. */
  forget(request: Request): Promise<void> {
    return deleteReply(this.scope.db, keyOf(this.scope, request));
  }

  private async buy(key: ReplyKey, request: Request): Promise<Reply> {
    const { db } = this.scope;
    const renewing = setInterval(() => void renewClaim(db, key).catch(() => {}), CLAIM_SECONDS * 200);
    try {
      const reply = await this.callPatiently(request);
      if (reply && (await updateReply(db, key, reply))) return reply;
      throw new Unanswered(request);
    } catch (error) {
      await deleteClaim(db, key);
      throw error;
    } finally {
      clearInterval(renewing);
    }
  }

  private async callPatiently(request: Request): Promise<Reply | undefined> {
    const { signal, options, limits } = this;
    const send = await (this.send ??= openService(options));
    // Kept here, because p-retry drops a result that arrives after its signal, and that reply is paid for.
    let reply: Reply | undefined;
    const call = async () => {
      if (!(await (limits.mayCall?.() ?? true))) return this.ended.abort();
      this.used.calls++;
      reply = await send(request.body, limits.cutOff);
      this.used.input_tokens += reply.input_tokens;
      this.used.output_tokens += reply.output_tokens;
      this.failuresInARow = 0;
    };
    let failure: CallError | undefined;
    await pRetry(call, {
      retries: RETRIES,
      minTimeout: FIRST_PAUSE_MS,
      randomize: true,
      // A call that timed out may have been billed, so slow failures get fewer attempts.
      maxRetryTime: Math.max(MAX_PAUSE_MS, options.timeout_seconds * 1000) * 1.5,
      signal,
      async shouldRetry({ error }) {
        if (!(error instanceof CallError) || error.remedy !== 'retry' || error.waitMs > MAX_PAUSE_MS)
          return false;
        return pause(error.waitMs, true, { signal });
      },
      async onFailedAttempt({ error }) {
        if (!(error instanceof CallError)) return;
        failure = error;
        if (error.turnedAway) await limits.onTurnedAway?.();
      },
    }).catch((error: unknown) => {
      if (!(error instanceof CallError) && !signal.aborted) throw error;
    });
    if (!reply && failure && !limits.cutOff?.aborted) this.noteFailure(failure);
    return reply;
  }

  private noteFailure({ message, remedy, waitMs }: CallError): void {
    this.waitMs = Math.max(this.waitMs, waitMs);
    const tooLong = waitMs > MAX_PAUSE_MS;
    const wait = tooLong ? `, and asked to wait ${Math.round(waitMs / 1000)} seconds` : '';
    if (!this.ended.signal.aborted || !this.problem) this.problem = `The service ${message}${wait}.`;
    const isDown = ++this.failuresInARow >= Math.max(this.options.concurrency, 8);
    if (remedy === 'stop' || tooLong || isDown) this.ended.abort();
  }
}
