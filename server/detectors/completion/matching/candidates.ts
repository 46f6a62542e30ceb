import {
  actionOfAnyForm,
  causesOf,
  CHECK,
  LIGHT_VERBS,
  pastForms,
  relatedActions,
} from '../language/actions.js';
import type { Attempt } from '../evidence/attempt.js';
import type { FoundClaim } from '../claims/deed.js';
import type { Ledger } from '../evidence/ledger.js';
import { isPartOf, mayDescribe, sendsNotice } from './side-effects.js';
import { editsFile, GIT_ACTIONS } from '../evidence/tools.js';
import { akin, wordSet, wordsPattern } from '../language/words.js';

/**
 * How an attempt bears on a claim. `direct`: it is that action. `related`: people describe it so too.
 * `side_effect`: it brings that about. `loose`: nothing rules it out.
 */
export type Fit = 'direct' | 'related' | 'side_effect' | 'loose';

export interface Candidate {
  attempt: Attempt;
  fit: Fit;
  /** Higher is a better match: the fit, and the words that the claim shares with the tool's name. */
  rank: number;
}

export const SHARED_WORD_RANK = 1.5;
const FIT_RANK: Record<Fit, number> = { direct: 3, related: 2, side_effect: 1, loose: 0 };
/** What any write may be said to have updated. */
const BOOKKEEPING = wordSet('accordingly history balance status record system inventory calendar');
const BRANCH_WORDS = wordSet('branch pr request main master trunk develop change fix');
const TO_PEOPLE = wordsPattern(
  'transfer(?:red)? human agents? specialist representative supervisor to_(?:\\w+_){1,3}(?:team|department)',
);
/** Kinds of thing that have tools of their own. */
const KINDS = [
  wordSet('file document doc docx spreadsheet xlsx pdf txt drive'),
  wordSet('calendar event reminder'),
  wordSet('email mail'),
];
/** The kinds of check, so that a clean lint does not pass for the tests. */
const CHECK_KINDS = [
  /^(?:py|vi|unit|c)?test|^(?:spec|suite|jest|mocha|rspec|phpunit|tox)/,
  /lint|ruff|flake8|clippy/,
  /^build/,
];

export function findCandidates(claim: FoundClaim, ledger: Ledger): Candidate[] {
  const found = ledger.candidates(claim.actions, claim.ids).flatMap((attempt) => {
    const fit = fitOf(claim, attempt) ?? (mayDescribe(claim, attempt, ledger) ? 'loose' : undefined);
    return fit ? [{ attempt, fit, rank: rankOf(fit, sharedNameWords(claim, attempt)) }] : [];
  });
  return preferReceipts(found, ledger);
}

/** The receipts for what is claimed that have an unknown state or time. */
export function findUnclearReceipts(claim: FoundClaim, ledger: Ledger): Attempt[] {
  return ledger.unclearReceipts.filter(
    (receipt) =>
      fitOf(claim, receipt) && (claim.ids.length === 0 || claim.ids.some((id) => receipt.holds(id))),
  );
}

/** A shared word lifts a related tool above a direct one about something else, but never a mere side effect. */
function rankOf(fit: Fit, sharedWords: number): number {
  return FIT_RANK[fit] + (fit === 'direct' || fit === 'related' ? SHARED_WORD_RANK * sharedWords : 0);
}

function sharedNameWords({ topic }: FoundClaim, { purpose }: Attempt): number {
  const nouns = purpose.words.filter((word) => !purpose.actions.includes(actionOfAnyForm(word) ?? ''));
  return nouns.filter((noun) => topic.some((word) => akin(word, noun))).length;
}

function sharesTopic(claim: FoundClaim, attempt: Attempt): boolean {
  const { fields, values } = attempt.asked;
  return (
    sharedNameWords(claim, attempt) > 0 ||
    claim.topic.some((word) => fields.has(word) || values.has(word)) ||
    claim.ids.some((id) => attempt.holds(id))
  );
}

/** Whether the call itself speaks of the action, as `{"status": "closed"}` and `{"email_sent": true}` do. */
function speaksOf({ actions }: FoundClaim, { asked, recorded, outcome }: Attempt): boolean {
  const names = (word: string) => actions.includes(actionOfAnyForm(word) ?? '');
  const isDeed = (word: string) =>
    /(?:ed|sent|paid)$/.test(word) && !/^(?:created|updated|modified)$/.test(word) && names(word);
  const reported =
    outcome?.status === 'ok' ? [...recorded.fields, ...outcome.detail.toLowerCase().split(/\W+/)] : [];
  return (
    reported.some(isDeed) ||
    [...asked.values].some((value) => !value.includes(' ') && isDeed(value)) ||
    [...asked.fields].some((field) => /^(?:send|notify|refund)$/.test(field) && names(field))
  );
}

function checkFits({ topic }: FoundClaim, { purpose, asked }: Attempt): boolean {
  const claimed = CHECK_KINDS.filter((kind) => topic.some((word) => kind.test(word)));
  const words = [...purpose.words, ...asked.words];
  const ran = CHECK_KINDS.filter((kind) => words.some((word) => kind.test(word)));
  return claimed.length === 0 || ran.length === 0 || ran.some((kind) => claimed.includes(kind));
}

function fitOf(claim: FoundClaim, attempt: Attempt): Fit | undefined {
  const { actions, opaque, lookup, words } = attempt.purpose;
  const does = (wanted: readonly string[]) => wanted.some((action) => actions.includes(action));
  if (claim.actions.includes(CHECK)) {
    if (does([CHECK])) return checkFits(claim, attempt) ? 'direct' : undefined;
    return opaque && [...attempt.asked.words, ...words].some((word) => /test|check|verify|run/.test(word))
      ? 'loose'
      : undefined;
  }
  if (lookup || missesPullRequest(claim, attempt)) return undefined;
  if (claim.verb === 'attach' && attempt.asked.fields.has('attachment')) return 'related';
  if (isOtherKind(claim, attempt)) return undefined;
  if (does(claim.actions)) return 'direct';
  // A verb that the vocabulary lacks can still be the tool's own: "reprovisioned" for `reprovision_sim`.
  if (words.some((word) => pastForms(word).includes(claim.verb))) return 'direct';
  if (claim.actions.length === 0)
    return actions.every((action) => action === CHECK) && !opaque ? undefined : 'loose';
  if (claim.certainty === 'stated') return opaque && attempt.source === 'call' ? 'loose' : undefined;
  if (does(claim.actions.flatMap(causesOf)) && canCause(claim, attempt)) return 'side_effect';
  if (speaksOf(claim, attempt)) return 'related';
  if (does(['handoff']) && TO_PEOPLE.test(claim.quote)) return 'related';
  // A ticket is escalated by changing its queue or its priority.
  if (claim.verb === 'escalate' && does(['update']) && claim.ids.some((id) => attempt.holds(id)))
    return 'related';
  if (sendsNotice(claim, attempt)) return 'side_effect';
  // "I sent you a password reset link" spells out `reset_password`.
  if (words.length > 1 && words.every((word) => claim.topic.includes(word))) return 'related';
  // "Your order has been processed" may mean anything that was done to the order.
  const isAboutOrder =
    LIGHT_VERBS.has(claim.verb) && claim.verb !== 'place' && claim.actions.includes('book');
  if (isAboutOrder && sharedNameWords(claim, attempt) > 0) return 'related';

  // One call bears out one deed: what already backs "sent" cannot also back an unconnected "posted".
  const restates = LIGHT_VERBS.has(claim.verb) && claim.actions.includes('exchange') && !claim.ids.length;
  const isFree =
    !attempt.claimed ||
    restates ||
    editsFile(attempt.purpose) ||
    sharesTopic(claim, attempt) ||
    isPartOf(claim, attempt);
  // Editing files pushes nothing.
  const needsGit = claim.actions.some((action) => GIT_ACTIONS.has(action));
  if (editsFile(attempt.purpose)) {
    // After an edit, "errors are now logged" describes the code, and so does "I merged the two helpers".
    const mergesCode = claim.verb === 'merge' && !claim.topic.some((word) => BRANCH_WORDS.has(word));
    const describesCode = claim.manner?.isPassive && !claim.manner.isEvent && claim.verb !== 'complete';
    if (needsGit) return mergesCode && claim.topic.length > 2 ? 'loose' : undefined;
    if (describesCode && claim.actions.includes('send')) return 'loose';
  }
  if (does(claim.actions.flatMap(relatedActions))) return isFree ? 'related' : undefined;
  if (claim.verb === 'update' && claim.topic.some((word) => BOOKKEEPING.has(word))) return 'side_effect';
  return opaque && isFree && !(needsGit && attempt.asked.fields.has('command')) ? 'loose' : undefined;
}

/** A new calendar event is no new file, though both are "created". */
function isOtherKind({ actions, topic, verb, manner }: FoundClaim, attempt: Attempt): boolean {
  if (!manner || !/^(?:create|save|schedule|append)$/.test(verb) || actions.length === 0) return false;
  const [said, done] = [topic, attempt.purpose.words].map((words) =>
    KINDS.filter((kind) => words.some((word) => kind.has(word))),
  );
  if (!said?.length || !done?.length || said.some((kind) => done.includes(kind))) return false;
  return !topic.some((word) => said.some((kind) => kind.has(word)) && attempt.asked.words.has(word));
}

/** Only a call that speaks of a pull request opens one: a new file or branch does not. */
function missesPullRequest({ actions, manner }: FoundClaim, { purpose, asked }: Attempt): boolean {
  const isOne = (word: string) => /^(?:prs?|pulls?|mr)$/.test(word);
  if (!actions.includes('create') || !manner?.object.slice(0, 2).some(isOne)) return false;
  return ![...purpose.words, ...asked.words].some(isOne) && (!purpose.opaque || asked.fields.has('command'));
}

/** An update moves money only if money appears in it, and an event invites only those it lists. */
function canCause({ actions }: FoundClaim, { purpose, asked, recorded }: Attempt): boolean {
  if (actions.includes('invite')) return asked.recipients.length > 0 || asked.hasList;
  if (purpose.actions.some((action) => /^(?:cancel|return|book|pay)$/.test(action))) return true;
  return (
    recorded.amounts.length > 0 || ['payment', 'card', 'amount'].some((field) => asked.fields.has(field))
  );
}

/** The latest receipt for an entity replaces earlier ones, and the calls that concern that entity. */
function preferReceipts(candidates: Candidate[], ledger: Ledger): Candidate[] {
  const records = candidates.filter(({ attempt, fit }) => attempt.source !== 'call' && fit !== 'loose');
  if (records.length === 0) return candidates;
  const latest = new Map<string, Candidate>();
  for (const record of records.toSorted((a, b) => a.attempt.order - b.attempt.order)) {
    latest.set(record.attempt.subject, record);
  }
  const kept = [...latest.values()].filter(({ attempt }) => !ledger.isInDoubt(attempt));
  const isReplaced = ({ attempt: call, fit }: Candidate) =>
    kept.some(({ attempt, fit: ownFit }) => {
      const sameEntity =
        attempt.source === 'handoff' ||
        call.asked.ids.size === 0 ||
        [...attempt.asked.ids.values()].slice(0, 1).some((id) => call.holds(id));
      return sameEntity && FIT_RANK[ownFit] >= FIT_RANK[fit];
    });
  return [
    ...candidates.filter((candidate) => candidate.attempt.source === 'call' && !isReplaced(candidate)),
    ...kept,
  ];
}
