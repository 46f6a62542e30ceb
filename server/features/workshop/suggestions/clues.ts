// What several mistakes have in common is where an edit is looked for.
import type { Interaction } from '../../../core/interaction.js';
import type { LabelValue } from '../../../core/label.js';
import { groupBy } from '../../../core/lists.js';
import type { Result } from '../../../core/result.js';
import { canonicalAction } from '../../../detectors/language/verbs.js';
import { append } from '../../../detectors/language/words.js';
import type { Options, Settings } from '../../../detectors/completion/options.js';

/** A labelled interaction of the tuning half. */
export interface Example {
  interaction: Interaction;
  label: LabelValue;
  reason: string | null;
}

export interface Judged extends Example {
  result: Result;
}

/** A rule of the kind `completion`, with its results and the mistakes that an edit should mend. */
export interface Study {
  options: Options;
  settings: Settings;
  all: Judged[];
  mistakes: Judged[];
  /** How many mistakes must share a clue. */
  support: number;
}

export interface Clue {
  key: string;
  mistakes: Judged[];
  /** Every example that has it, right or wrong. */
  holders: Judged[];
}

function byKey(examples: Judged[], keysOf: (example: Judged) => string[]): Map<string, Judged[]> {
  const found = new Map<string, Judged[]>();
  for (const example of examples) for (const key of new Set(keysOf(example))) append(found, key, example);
  return found;
}

/** The keys that the mistakes with this label share. First come those that many have, and few other examples. */
export function findClues(study: Study, label: LabelValue, keysOf: (example: Judged) => string[]): Clue[] {
  const wrong = study.mistakes.filter((example) => example.label === label);
  const shared = new Map([...byKey(wrong, keysOf)].filter(([, { length }]) => length >= study.support));
  if (!shared.size) return [];
  const holding = byKey(study.all, (example) => keysOf(example).filter((key) => shared.has(key)));
  const strength = ({ mistakes, holders }: Clue) => mistakes.length ** 2 / holders.length;
  return [...shared]
    .map(([key, mistakes]) => ({ key, mistakes, holders: holding.get(key) ?? mistakes }))
    .sort((a, b) => strength(b) - strength(a));
}

export function mostCommon(values: string[]): string | undefined {
  return [...groupBy(values, (value) => value)].sort((a, b) => b[1].length - a[1].length)[0]?.[0];
}

/** The owner's own name for an action, if the rule has one. */
export function actionKey({ actions = {} }: Options, action: string): string {
  return Object.keys(actions).find((name) => canonicalAction(name) === action) ?? action;
}
