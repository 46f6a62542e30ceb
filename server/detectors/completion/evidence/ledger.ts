import { findGaps, pairCalls, type Call, type Gap } from '../../../core/calls.js';
import type { Event, EventOf, Interaction } from '../../../core/interaction.js';
import { CHECK } from '../language/actions.js';
import { attemptOfCall, attemptOfHandoff, type Attempt } from './attempt.js';
import { Conversation } from './conversation.js';
import { handlesOf } from './facts.js';
import { describesRecord, outcomeOfJob } from './jobs.js';
import { idKey } from '../language/mentions.js';
import type { Settings } from '../options.js';
import { readOutcome, readPinnedState, type Outcome } from './outcome.js';
import { placeReceipts, type DueReceipt } from './receipts.js';
import { statusOfState } from './states.js';
import { append } from '../language/words.js';

/** How many recent attempts of one kind a claim is compared with. It keeps the time linear in long records. */
const WINDOW = 40;
const AUTOMATIC_NOTICE =
  /\b(?:receives?|gets?) an? (?:\w{1,20} )?(?:e-?mail|confirmation)\b|\b(?:confirmation|e-?mail)s? (?:is|are|will be) (?:automatically )?sent\b/i;

/** What is on record so far. Events are entered in order, so that a claim meets only what came before it. */
export class Ledger extends Conversation {
  readonly gaps: Gap[];
  /** Whether the agent's instructions say that the system sends confirmations by itself. */
  promisesNotices = false;
  lookupCount = 0;

  readonly #lookups: Attempt[] = [];
  readonly #writes: Attempt[] = [];
  readonly #byAction = new Map<string, Attempt[]>();
  readonly #byId = new Map<string, Attempt[]>();
  readonly #byEvent = new Map<number, Attempt>();
  readonly #waiting = new Map<string, Attempt>();
  readonly #receiptsDue: Map<number, DueReceipt[]>;
  readonly #unclear: Attempt[] = [];
  readonly #lastCallOf = new Map<string, number>();

  constructor(
    interaction: Interaction,
    private readonly settings: Settings,
  ) {
    super();
    const paired = pairCalls(interaction.events);
    this.gaps = findGaps(interaction, paired);
    this.#receiptsDue = placeReceipts(interaction.events, settings);
    for (const call of paired.calls) this.#prepare(call);
  }

  #prepare(call: Call): void {
    const attempt = attemptOfCall(call, this.settings);
    this.#byEvent.set(call.index, attempt);
    for (const { index, result } of call.results) {
      this.#byEvent.set(index, attempt);
      if (typeof result.content === 'string' && /^\W{0,3}redacted\W{0,3}$/i.test(result.content)) {
        this.gaps.push({
          kind: 'truncated',
          event: index,
          message: `the result of ${attempt.name} is redacted`,
        });
      }
    }
    for (const action of attempt.purpose.actions) this.#lastCallOf.set(action, call.index);
  }

  /** Enters the receipts that count from this event on. Call it before judging the event's claims. */
  reach(index: number): void {
    for (const { receipt, isClear } of this.#receiptsDue.get(index) ?? []) {
      if (isClear) this.#add(receipt);
      else this.#unclear.push(receipt);
    }
  }

  enter(event: Event, index: number): void {
    const attempt = this.#byEvent.get(index);
    if (event.type === 'tool_call' && attempt) this.#add(attempt);
    else if (event.type === 'tool_result' && attempt) this.#answer(attempt, event, index);
    else if (event.type === 'handoff') this.#add(attemptOfHandoff(event, index));
    else if (event.type === 'message' && event.role !== 'system') this.hear(event, index);
    else if (event.type === 'message') this.promisesNotices ||= AUTOMATIC_NOTICE.test(event.text);
  }

  get lookups(): Attempt[] {
    return this.#lookups.slice(-WINDOW);
  }

  get writes(): Attempt[] {
    return this.#writes.slice(-WINDOW);
  }

  /** Receipts with an unknown state or time. They are no attempts, so they support no claim. */
  get unclearReceipts(): Attempt[] {
    return this.#unclear.slice(-WINDOW);
  }

  /** Whether a receipt's success was followed by an unknown state, such as `chargeback`. */
  isInDoubt(attempt: Attempt): boolean {
    const follows = (later: Attempt) =>
      later.outcome?.status === 'unknown' && later.order > attempt.order && later.subject === attempt.subject;
    return (
      attempt.source === 'receipt' && attempt.outcome?.status === 'ok' && this.unclearReceipts.some(follows)
    );
  }

  /** The attempts that a claim could rest on, oldest first. */
  candidates(actions: readonly string[], ids: readonly string[]): Attempt[] {
    const lists = [
      this.#writes,
      ...actions.map((action) => this.#byAction.get(action) ?? []),
      ...ids.map((id) => this.#byId.get(idKey(id)) ?? []),
    ];
    return [...new Set(lists.flatMap((list) => list.slice(-WINDOW)))].sort((a, b) => a.index - b.index);
  }

  /** The last call anywhere in the record for one of these actions. */
  lastCallOf(actions: readonly string[]): number {
    return Math.max(-1, ...actions.map((action) => this.#lastCallOf.get(action) ?? -1));
  }

  /** A status check on a pending job whose answer was lost, so that the job may have ended. */
  lostCheckOn(job: Attempt): Attempt | undefined {
    return this.lookups.findLast(
      ({ index, answered, asked }) =>
        index > job.index && !answered && handlesOf(asked).some((key) => this.#waiting.get(key) === job),
    );
  }

  #add(attempt: Attempt): void {
    for (const action of attempt.purpose.actions) append(this.#byAction, action, attempt);
    if (attempt.purpose.lookup) {
      this.lookupCount++;
      this.#lookups.push(attempt);
      return;
    }
    this.#writes.push(attempt);
    for (const key of attempt.asked.ids.keys()) append(this.#byId, key, attempt);
  }

  #answer(attempt: Attempt, result: EventOf<'tool_result'>, index: number): void {
    const { lookup, actions } = attempt.purpose;
    if (lookup && !actions.includes(CHECK) && this.#waiting.size === 0) {
      // Nothing hangs on how this lookup went, so it is not worth reading.
      attempt.report(index, { status: 'ok', detail: '' }, result.content);
      return;
    }
    const outcome = this.#read(attempt, result);
    attempt.report(index, outcome, result.content);
    if (lookup || attempt.purpose.opaque) this.#follow(attempt, result, index);
    if (lookup || outcome.status === 'ok') return;
    if (describesRecord(attempt, outcome, this.settings)) {
      attempt.outcome = { ...outcome, status: 'ok' };
    } else if (outcome.status === 'pending') {
      for (const key of [attempt.asked, attempt.recorded].flatMap(handlesOf)) {
        this.#waiting.set(key, attempt);
      }
    }
  }

  #read(attempt: Attempt, result: EventOf<'tool_result'>): Outcome {
    const read = readOutcome(result, this.settings, attempt);
    const { status, state = '', isPinned } = read;
    // A ticket that is "closed" because the call asked for that shows the call's success.
    if (isPinned && !statusOfState(state, this.settings) && attempt.asked.values.has(state.toLowerCase()))
      return { ...read, status: 'ok' };
    // What the call asked for cannot outweigh a result that reports trouble.
    const asked = status === 'ok' && !isPinned && readPinnedState(attempt.request, attempt, this.settings);
    return asked && statusOfState(asked.state ?? '', this.settings) && asked.status !== 'unknown'
      ? asked
      : read;
  }

  /** A status check on a pending job gives that job its outcome. */
  #follow(check: Attempt, result: EventOf<'tool_result'>, index: number): void {
    for (const key of handlesOf(check.asked)) {
      const job = this.#waiting.get(key);
      if (job?.outcome?.status !== 'pending') continue;
      const outcome = readOutcome(result, this.settings, job);
      const shown = outcomeOfJob(job, key, outcome, this.settings);
      if (shown) job.report(index, shown);
    }
  }
}
