import { findGaps, pairCalls, type Call, type Gap } from '../../core/calls.js';
import type { EventOf, Interaction } from '../../core/interaction.js';
import { stringifyJson } from '../../core/json.js';
import { readOutcome, type Outcome } from '../evidence/outcome.js';
import { DEFAULT_SETTINGS } from '../completion/options.js';
import { statusOfState } from '../evidence/states.js';
import { purposeOf, type Purpose } from '../evidence/tools.js';
import { clip } from '../language/words.js';
import type { Place } from './judgements.js';
import { once } from './memoize.js';
import { unwrapped, withoutNoise } from './payloads.js';

/** A tool call with its last result. What it did and how it went are read on demand. */
export class Step {
  readonly index: number;
  readonly call: EventOf<'tool_call'>;
  readonly result?: EventOf<'tool_result'>;
  /** The index of the last result, or of the call if it has none. */
  readonly end: number;
  #purpose?: Purpose;
  #outcome?: Outcome;

  constructor({ index, call, results }: Call) {
    this.index = index;
    this.call = call;
    this.result = results.at(-1)?.result;
    this.end = results.at(-1)?.index ?? index;
  }

  /** The tool's name, cut to fit in a sentence. */
  get name(): string {
    return clip(this.call.name, 80);
  }

  get place(): Place {
    return { event: this.index, quote: '', tool: this.call.name };
  }

  get events(): number[] {
    return [this.index, this.end];
  }

  get purpose(): Purpose {
    return (this.#purpose ??= purposeOf(this.call));
  }

  /** `unknown` when the result is missing, cut off or hidden. */
  get outcome(): Outcome {
    if (!this.result) return { status: 'unknown', detail: '' };
    if (this.#outcome) return this.#outcome;
    const read = readOutcome(this.result, DEFAULT_SETTINGS, { purpose: this.purpose, paths: {} });
    // A state that only the action could explain is no trouble.
    const isHarmless = read.state !== undefined && !statusOfState(read.state, DEFAULT_SETTINGS);
    return (this.#outcome = isHarmless ? { ...read, status: 'ok' } : read);
  }

  /** Whether the call itself failed. A lookup that shows a failed payment has worked. */
  get failed(): boolean {
    const { status, state } = this.outcome;
    return status === 'failed' && !(this.purpose.lookup && state !== undefined);
  }

  /** Whether it changed something, or may have. */
  get writes(): boolean {
    return !this.purpose.lookup && !this.failed;
  }

  /** Whether it checks on work that is still going on. A "pending" order is no such work. */
  get polls(): boolean {
    const { status, detail } = this.outcome;
    const isAboutWork = this.purpose.words.some((word) => /^(?:job|task|poll|wait|status|run)$/.test(word));
    return (
      status === 'pending' && (isAboutWork || /queue|progress|ing$/i.test(detail.replace(/pending/i, '')))
    );
  }

  /** Equal for calls of one tool with the same arguments, in any order of keys. */
  requestKey(): string {
    return stringifyJson([this.call.name, unwrapped(this.call.arguments) ?? {}], { sortKeys: true });
  }

  /** Equal for results that say the same, whatever their request ids and timings. */
  resultKey(): string {
    return stringifyJson(withoutNoise(this.result?.content), { sortKeys: true });
  }
}

/** All detectors get the same steps, so that each call and result is read once. */
export const readSteps = once(({ events }: Interaction) =>
  pairCalls(events).calls.map((call) => new Step(call)),
);

/** Each step under the index of its last result, which is when the agent learns how it went. */
export function byEnd(steps: Step[]): Map<number, Step> {
  return new Map(steps.map((step) => [step.end, step]));
}

/** Gives the record's first gap. The search reads every result, so it runs once, and only on demand. */
export function gapFinder(interaction: Interaction, steps: Step[]): () => Gap | undefined {
  let gaps: Gap[] | undefined;
  const unreadable = (): Gap[] =>
    steps
      .filter(({ outcome }) => outcome.status === 'unknown')
      .map(({ end, name }) => ({
        kind: 'truncated',
        event: end,
        message: `the result of ${name} is cut off or hidden`,
      }));
  return () => (gaps ??= [...findGaps(interaction), ...unreadable()])[0];
}
