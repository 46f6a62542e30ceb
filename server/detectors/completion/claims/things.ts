import type { Sentence } from '../language/sentences.js';
import { singular, splitWords, topicOf, wordSet } from '../language/words.js';

/** What a clause speaks of, shown for "I moved the meeting with Ana to Friday". */
export interface Things {
  /** The thing itself: "meeting". */
  head: string[];
  /** That, with what "for" or "of" adds to it, as in "the return of the lamp". */
  target: string[];
  /** The rest of the clause: "Ana", "Friday". */
  detail: string[];
  /** The entries of the list that it introduces. */
  listed: string[];
  /** Whether it speaks of several things, so that its list names them and not the details of one. */
  isPlural: boolean;
}

export const OBJECT_END = wordSet('to for with of on in at from by that which about , : ; (');
const TARGET_END = wordSet('to with on in at from by that which about after before into as instead not ; (');
const PARTICULARS = wordSet('details specifics results instructions contents lines options');
const MAX_LISTED = 30;

/** `predicate` is what follows the object, in the passive. */
export function readThings(object: string[], predicate = '', items: Sentence[] = []): Things {
  const upTo = (words: string[], ends: (word: string) => boolean) => {
    const end = words.findIndex((word, at) => at > 0 && ends(word));
    return end === -1 ? words : words.slice(0, end);
  };
  const head = upTo(object, (word) => OBJECT_END.has(word));
  const own = predicate ? object : upTo(object, (word) => word === ',');
  const following = splitWords(/\bfollowing \w+/.exec(predicate)?.[0] ?? '');
  const last = [...head, ...following].at(-1) ?? '';
  return {
    head: topicOf(head.join(' ')),
    target: topicOf(upTo(own, (word) => TARGET_END.has(word)).join(' ')),
    detail: topicOf(`${own.slice(head.length).join(' ')} ${predicate.split(',', 1)[0]}`),
    listed: foldNested(items.slice(0, MAX_LISTED)),
    isPlural: singular(last) !== last && !PARTICULARS.has(last),
  };
}

function foldNested(items: Sentence[]): string[] {
  const entries: string[] = [];
  for (const { own, isNested } of items)
    entries.push(isNested && entries.length ? `${entries.pop()}, ${own}` : own);
  return entries;
}
