import type { Attempt } from '../evidence/attempt.js';
import type { Ledger } from '../evidence/ledger.js';
import { findIds } from '../language/mentions.js';
import type { ListedRecord } from '../evidence/records.js';
import { akin, singular, topicOf } from '../language/words.js';

/** The words by which a claim can point at one call and not at another. */
export interface Footprint {
  /** From its name, its arguments, and the looked-up records whose ids it was given. */
  things: string[];
  /** From the values that it set. */
  values: string[];
  records: ListedRecord[];
}

const MAX_WORDS = 600;
const footprints = new WeakMap<Attempt, Footprint>();

export function footprintOf(attempt: Attempt, ledger: Ledger): Footprint {
  const footprint = footprints.get(attempt) ?? readFootprint(attempt, ledger);
  footprints.set(attempt, footprint);
  return footprint;
}

function readFootprint({ asked, recorded, purpose }: Attempt, ledger: Ledger): Footprint {
  const records = ledger.lookups
    .flatMap((lookup) => lookup.records)
    .filter(({ ids }) => ids.some((id) => asked.values.has(id)));
  // A result that repeats a whole record says nothing about which part of it was changed.
  const result = records.length > 0 ? [] : [...recorded.fields, ...recorded.words];
  const described = topicOf(records.map(({ text }) => text).join(' '));
  const idWords = new Set(
    topicOf([...asked.ids.values(), ...findIds([...asked.values].join(' '))].join(' ')),
  );
  const all = [...purpose.words, ...asked.fields, ...asked.words, ...described, ...result];
  return {
    things: [...new Set(all.map(singular))].slice(0, MAX_WORDS),
    values: [...asked.words]
      .slice(0, MAX_WORDS)
      .map(singular)
      .filter((word) => !idWords.has(word)),
    records,
  };
}

export function overlaps(words: readonly string[], others: readonly string[]): boolean {
  return words.some((word) => others.some((other) => akin(word, other)));
}

/** Whether the call was given the id of a looked-up record with this name, as a file is deleted by its number. */
export function actsOnNamed(attempt: Attempt, name: string, ledger: Ledger): boolean {
  if (!name.includes('.')) return false;
  const words = topicOf(name).join();
  return footprintOf(attempt, ledger).records.some((record) => record.name.join() === words);
}
