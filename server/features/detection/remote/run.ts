// Runs that call a remote detector, and what they would cost.
import pMap from 'p-map';
import type { Result } from '../../../core/result.js';
import { CHARACTERS_PER_TOKEN, costOf } from '../../../detectors/remote/judge.js';
import type { Scope } from '../../../platform/database/scope.js';
import { Buyer, fromStore, Unanswered, type Limits, type Usage } from './buyer.js';
import { judgeRevision, settledResult, type RemoteJudge } from './judge.js';

/** An estimate reads this many of the interactions. */
const ESTIMATE_SAMPLE = 300;
/** A guess at one reply, which allows for some reasoning. */
const OUTPUT_TOKENS = 400;

export interface RemoteRun extends Limits {
  /** Called for each revision that was tried. It was left undone if there is no result. */
  onTried?: (revisionId: number, result?: Result) => unknown;
}

export interface Spent {
  usage: Usage;
  /** Why calls failed, if any did. */
  problem?: string;
  /** The longest pause that the service asked for. */
  waitMs: number;
  /** It ended before it had tried every revision. */
  stopped: boolean;
}

/** Judges the revisions, several at a time, and calls the service where no reply is stored. */
export async function runRemote(
  scope: Scope,
  judge: RemoteJudge,
  revisionIds: Iterable<number> | AsyncIterable<number>,
  { onTried, ...limits }: RemoteRun = {},
): Promise<Spent> {
  const buyer = new Buyer(scope, judge.rule.options, limits);
  // After a fault the calls under way are still awaited, because they are paid for.
  const faults: unknown[] = [];
  async function* untilStopped() {
    for await (const id of revisionIds) {
      if (buyer.stopped || faults.length) return;
      yield id;
    }
  }
  // What `only_if` settles is stored together with the next answer, and is dropped if that fails. Otherwise a cap or
  // a fault would leave mostly the easy cases judged, and every figure slanted.
  const settled: number[] = [];
  async function store(ids: number[]) {
    for (const id of ids) await judgeRevision(scope, judge, id, fromStore(scope));
  }
  async function judgeOne(id: number) {
    const free = await settledResult(scope, judge, id);
    if (free) {
      settled.push(id);
      return onTried?.(id, free);
    }
    const before = settled.splice(0);
    const outcome = await judgeRevision(scope, judge, id, buyer.askAbout([id]));
    if (!(outcome instanceof Unanswered)) await store(before);
    return onTried?.(id, outcome instanceof Unanswered ? undefined : outcome);
  }
  const { concurrency } = judge.rule.options;
  await pMap(untilStopped(), (id) => judgeOne(id).catch((error: unknown) => void faults.push(error)), {
    concurrency,
  });
  if (faults.length) throw faults[0];
  const { usage, problem, waitMs, stopped } = buyer;
  if (!stopped && !problem) await store(settled);
  return { usage, problem, waitMs, stopped };
}

export interface Estimate {
  interactions: number;
  calls: number;
  /** Undefined without a price. */
  cost?: number;
}

/** What the stored replies already give, and the requests that lack one, by revision id. It calls and stores nothing. */
export async function preview(scope: Scope, judge: RemoteJudge, revisionIds: number[]) {
  const [results, open] = [new Map<number, Result>(), new Map<number, number>()];
  for (const id of revisionIds) {
    const outcome = await judgeRevision(scope, { ...judge, version: undefined }, id, fromStore(scope));
    if (outcome instanceof Unanswered) open.set(id, outcome.request.body.length);
    else if (outcome) results.set(id, outcome);
  }
  const characters = [...open.values()].reduce((sum, length) => sum + length, 0);
  const tokens = {
    input_tokens: characters / CHARACTERS_PER_TOKEN,
    output_tokens: open.size * OUTPUT_TOKENS,
  };
  return { results, open: [...open.keys()], cost: costOf(judge.rule.options, tokens) };
}

/** `revisionIds` are in random order. */
export async function estimateRun(
  scope: Scope,
  judge: RemoteJudge,
  revisionIds: number[],
): Promise<Estimate> {
  const { open, cost } = await preview(scope, judge, revisionIds.slice(0, ESTIMATE_SAMPLE));
  const scale = Math.max(1, revisionIds.length / ESTIMATE_SAMPLE);
  return {
    interactions: revisionIds.length,
    calls: Math.round(open.length * scale),
    cost: cost && cost * scale,
  };
}
