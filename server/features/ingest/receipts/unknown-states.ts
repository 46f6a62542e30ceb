import type { Event } from '../../../core/interaction.js';
import { count, excerpt } from '../../../core/text.js';
import { statusOfReceipt } from '../../../detectors/evidence/receipts.js';
import { completion } from '../../../detectors/completion/index.js';
import {
  compileOptions,
  DEFAULT_SETTINGS,
  type Options,
  type Settings,
} from '../../../detectors/completion/options.js';
import type { Scope } from '../../../platform/database/scope.js';
import { listVersions, ruleOf } from '../../detection/index.js';

const STATES_NAMED = 50;

/** Collects the states of an import's receipts that no live `completion` rule knows. */
export class UnknownStates {
  readonly #states = new Set<string>();
  #receipts = 0;

  private constructor(private readonly rules: Settings[]) {}

  /** There is no scope if the project does not exist yet. */
  static async of(scope?: Scope): Promise<UnknownStates> {
    const rules = (scope ? await listVersions(scope) : [])
      .filter(({ live, kind }) => live && kind === completion.kind)
      .flatMap((version) => ruleOf(version) ?? [])
      .map(({ options }) => compileOptions(options as Options));
    return new UnknownStates(rules.length ? rules : [DEFAULT_SETTINGS]);
  }

  add(events: Event[]): void {
    for (const event of events) {
      if (event.type !== 'receipt' || this.rules.some((rule) => statusOfReceipt(event, rule) !== 'unknown'))
        continue;
      this.#receipts++;
      if (this.#states.size <= STATES_NAMED) this.#states.add(excerpt(event.state.trim(), 60) || '(empty)');
    }
  }

  warnings(): string[] {
    if (!this.#receipts) return [];
    const states = [...this.#states].map((state, at) => (at < STATES_NAMED ? state : '…')).join(', ');
    return [
      `${count(this.#receipts, 'receipt has', 'receipts have')} a state that the live rule does not know: ${states}. ` +
        'Such a receipt neither supports nor contradicts a claim. To teach a state, list it under ' +
        'states.complete, states.pending or states.failed in the options of the completion and ignored-result rules.',
    ];
  }
}
