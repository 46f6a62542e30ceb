import { findPredicates, type Predicate } from './grammar.js';
import { tokenize, type Sentence } from '../language/sentences.js';
import { wordSet } from '../language/words.js';

const CLAUSE_END = wordSet('; but however while so');

/** A predicate with the words around it. */
export interface Clause {
  predicate: Predicate;
  /** The sentence up to the predicate. */
  lead: string;
  /** The words that name what was acted on. */
  object: string[];
  wordBefore: string;
  /** The clause from its auxiliaries on, and the whole of it. */
  tail: string;
  own: string;
  quote: string;
  /** The sentence after the verb. */
  rest: string;
  isLast: boolean;
}

export function splitClauses({ text, own }: Sentence): Clause[] {
  const tokens = tokenize(own);
  const words = tokens.map(({ word }) => word);
  const predicates = findPredicates(words);
  const starts = predicates.map((predicate, at) => subjectStart(words, predicate, predicates[at - 1]));
  const offset = (at: number) => tokens[at]?.start ?? own.length;
  const subjects = new Map<Predicate, string[]>();
  return predicates.map((predicate, position) => {
    const start = starts[position] ?? 0;
    let end = predicate.at + 1;
    while (end < (starts[position + 1] ?? words.length) && !CLAUSE_END.has(words[end] ?? '')) end++;
    while (end > predicate.at + 1 && /^(?:and|,|then|also)$/.test(words[end - 1] ?? '')) end--;
    const stop = end >= words.length ? own.length : (tokens[end - 1]?.end ?? own.length);
    const subject =
      (predicate.follows && subjects.get(predicate.follows)) ?? words.slice(start, predicate.from);
    subjects.set(predicate, subject);
    return {
      predicate,
      lead: own.slice(0, offset(predicate.from)),
      object: predicate.passive ? subject : words.slice(predicate.at + 1, end),
      wordBefore: words[predicate.from - 1] ?? '',
      tail: own.slice(offset(predicate.from), stop),
      own: own.slice(offset(start), stop),
      quote: text.slice(offset(start), stop),
      rest: own.slice(offset(predicate.at + 1)),
      isLast: position === predicates.length - 1,
    };
  });
}

/** Where a clause begins: at "I", or for a passive at the conjunction that sets it off from what went before. */
function subjectStart(words: string[], predicate: Predicate, before: Predicate | undefined): number {
  if (!predicate.passive || predicate.follows) return predicate.from;
  const floor = before ? before.at + 1 : 0;
  for (let at = predicate.from - 2; at >= floor; at--) {
    const [word = '', next = ''] = [words[at], words[at + 1]];
    const opensSubject = /^(?:the|a|an|your|it|all|they)$/.test(next);
    if (CLAUSE_END.has(word) && next !== ',') return at + 1;
    if (word === 'and' && (before || (words[at - 1] === ',' && opensSubject))) return at + 1;
    if ((word === ',' || word === ':') && opensSubject) return at + 1;
  }
  return before ? Math.max(floor, predicate.from - 4) : 0;
}
