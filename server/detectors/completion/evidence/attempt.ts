import type { Call } from '../../../core/calls.js';
import type { EventOf } from '../../../core/interaction.js';
import { jsonToText, type Json } from '../../../core/json.js';
import type { FoundClaim } from '../claims/deed.js';
import { holdsId, pinFacts, readFacts, type Facts } from './facts.js';
import { pathsFor, type Settings } from '../options.js';
import type { Outcome } from './outcome.js';
import { valuesAt, type Paths } from '../paths.js';
import { readRecords, type ListedRecord } from './records.js';
import { purposeOf, type Purpose } from './tools.js';
import { splitWords } from '../language/words.js';

const MAX_WORDING = 30_000;

/** One try at doing something: a call, a receipt or a handoff. */
export class Attempt {
  /** The latest word on it so far, and the events that gave it. Undefined until a result arrives. */
  outcome?: Outcome;
  readonly reports: number[] = [];
  /** Whether a result stands anywhere in the record, if only after the claim. */
  answered = true;
  /** Whether some claim has already been matched to it by name. */
  claimed = false;
  /** The first claims that it bore out, each with its message. */
  readonly owners: { claim: FoundClaim; index: number }[] = [];
  /** For a receipt: its place among the receipts by time, as a later one replaces an earlier. */
  order = 0;
  #result?: Json;
  #asked?: Facts;
  #recorded?: Facts;
  #wording?: string;
  #records?: ListedRecord[];

  constructor(
    readonly source: 'call' | 'receipt' | 'handoff',
    readonly index: number,
    readonly name: string,
    readonly purpose: Purpose,
    readonly request: Json | undefined,
    readonly paths: Paths = {},
  ) {}

  // Most payloads never meet a claim, so they are read on demand.
  get asked(): Facts {
    return (this.#asked ??= this.#read(this.request));
  }

  get recorded(): Facts {
    return (this.#recorded ??= this.#read(this.#result));
  }

  /** Equal for receipts, or handoffs, that report on the same action. */
  get subject(): string {
    return `${this.name.toLowerCase()} ${[...this.asked.values].join(' ')}`;
  }

  get result(): Json | undefined {
    return this.#result;
  }

  get records(): ListedRecord[] {
    return (this.#records ??= readRecords(this.#result));
  }

  /** The words of its arguments and result in their order, each between spaces. */
  get wording(): string {
    const wordsOf = (payload: Json | undefined) =>
      splitWords(
        jsonToText(payload ?? '')
          .slice(0, MAX_WORDING)
          .replaceAll('\\n', ' '),
      );
    return (this.#wording ??= ` ${wordsOf(this.request).concat(wordsOf(this.#result)).join(' ')} `);
  }

  #read(payload: Json | undefined): Facts {
    if (Object.keys(this.paths).length === 0) return readFacts(payload);
    return pinFacts(readFacts(payload), (value) => {
      const inResult = valuesAt(this.#result, this.paths[value]);
      return inResult.length ? inResult : valuesAt(this.request, this.paths[value]);
    });
  }

  report(index: number, outcome: Outcome, content?: Json): void {
    this.outcome = outcome;
    this.reports.push(index);
    if (content === undefined) return;
    this.#result = content;
    this.#recorded = this.#wording = this.#records = undefined;
    if (Object.keys(this.paths).length > 0) this.#asked = undefined;
  }

  /** Whether any word of the text appears anywhere in it. */
  mentions(text: string): boolean {
    const { asked, recorded, purpose } = this;
    return splitWords(text).some(
      (word) => asked.words.has(word) || recorded.words.has(word) || purpose.words.includes(word),
    );
  }

  holds(id: string): boolean {
    return holdsId(this.asked, id) || holdsId(this.recorded, id);
  }
}

export function attemptOfCall({ index, call, results }: Call, settings: Settings): Attempt {
  const purpose = purposeOf(call, settings);
  const paths = pathsFor(purpose.actions, settings);
  const attempt = new Attempt('call', index, call.name, purpose, call.arguments, paths);
  attempt.answered = results.length > 0;
  return attempt;
}

const HANDOFF_STATUS = { requested: 'pending', accepted: 'ok', rejected: 'failed' } as const;

export function attemptOfHandoff({ id, to, state }: EventOf<'handoff'>, index: number): Attempt {
  const purpose = { actions: ['handoff'], opaque: false, lookup: false, words: [] };
  const attempt = new Attempt('handoff', index, `handoff to ${to}`, purpose, { id });
  attempt.report(index, { status: HANDOFF_STATUS[state], detail: state, state });
  return attempt;
}
