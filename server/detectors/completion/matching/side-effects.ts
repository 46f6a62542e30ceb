import { CHECK, LOOSE_VERBS } from '../language/actions.js';
import type { Attempt } from '../evidence/attempt.js';
import type { FoundClaim } from '../claims/deed.js';
import { footprintOf, overlaps } from './footprint.js';
import type { Ledger } from '../evidence/ledger.js';
import { editsFile, GIT_ACTIONS } from '../evidence/tools.js';
import { wordSet } from '../language/words.js';

/** Changes to a record, which other deeds bring with them. Money and messages do not move unasked. */
const INCIDENTAL = wordSet('add delete update enable disable close save create');

/** Commands and edits to files, any one of which may carry many deeds. */
export function isCoding({ asked, purpose }: Attempt): boolean {
  return (
    asked.fields.has('command') ||
    editsFile(purpose) ||
    purpose.actions.some((one) => one === CHECK || GIT_ACTIONS.has(one))
  );
}

/** Whether words that nobody asked for may describe this turn's call, though they name another action. */
export function mayDescribe(claim: FoundClaim, attempt: Attempt, ledger: Ledger): boolean {
  const { verb, actions, manner } = claim;
  const { claimed, index, purpose } = attempt;
  if (!manner || isCoding(attempt) || purpose.lookup || index < ledger.turnStart) return false;
  const isNotice = actions.includes('send') && manner.isPassive && claim.topic.includes('confirmation');
  if (isNotice && ledger.promisesNotices) return true;
  if (actions.length === 0) return false;
  const namesErrand = manner.head.some((word) => ledger.userWords.has(word));
  // "I created the event and set its length to an hour".
  if (verb === 'set' && !namesErrand && purpose.actions.includes('create')) return true;
  // A reply can itself accept or decline.
  if (claimed && isMessage(attempt) && /^(?:accept|decline)$/.test(verb)) return true;
  // A verb of many senses may mean a call that nothing else accounts for, if both are about the same thing.
  if (ledger.wasRequested(actions))
    return !claimed && LOOSE_VERBS.has(verb) && !isMessage(attempt) && isAbout(claim, attempt, ledger);
  if (manner.isPassive && isFollowUp(claim, attempt)) return true;
  // "I cancelled it and your balance has been restored" tells of one deed and its consequence.
  const isIncidental = actions.every(
    (action) => INCIDENTAL.has(action) || (action === 'book' && purpose.actions.includes('exchange')),
  );
  if (isIncidental && manner.isPassive && (claimed || !namesErrand)) return true;
  return !claimed && LOOSE_VERBS.has(verb);
}

function isMessage({ purpose }: Attempt): boolean {
  return purpose.actions.some((action) => /^(?:send|post)$/.test(action));
}

/** Whether the call holds the claim's words, or those of the request that the claim answers. */
function isAbout({ topic }: FoundClaim, attempt: Attempt, ledger: Ledger): boolean {
  const { things, values } = footprintOf(attempt, ledger);
  const isOnlyWrite = ledger.writes.filter(({ index }) => index > ledger.turnStart).length === 1;
  return overlaps(topic, things) || (isOnlyWrite && values.some((word) => ledger.userWords.has(word)));
}

/** What a system does next by itself: it routes a new ticket, or sends out what the call produced. */
function isFollowUp(
  { verb, actions, addressees, manner }: FoundClaim,
  { purpose, recorded }: Attempt,
): boolean {
  if (actions.includes('handoff')) return purpose.actions.includes('create');
  if (!actions.includes('send')) return false;
  const namesChannel = ['sms', 'delivery', 'notification'].some(
    (one) => recorded.words.has(one) || recorded.fields.has(one),
  );
  return (
    namesChannel ||
    (verb === 'notify' && addressees.length === 0) ||
    overlaps(manner?.head ?? [], purpose.words)
  );
}

/** The notices that a system sends by itself: to an event's guests, about a return, or to an approver. */
export function sendsNotice({ actions, topic, manner }: FoundClaim, { purpose, outcome }: Attempt): boolean {
  if (!actions.includes('send') || !manner) return false;
  const about = (words: RegExp) => topic.some((word) => words.test(word));
  if (purpose.words.some((word) => /^(?:event|meeting|calendar)$/.test(word)))
    return (
      about(/^(?:notified|notification|informed|invitation|invite|participant|attendee)$/) ||
      (manner.isPassive && about(/^emailed$/))
    );
  if (purpose.actions.some((action) => /^(?:return|exchange)$/.test(action)))
    return about(/^(?:instruction|label|confirmation)$/) || (manner.isPassive && about(/^email$/));
  const isRequest = purpose.words.includes('request') || /approval/i.test(outcome?.state ?? '');
  return isRequest && manner.isPassive && about(/^(?:manager|approver|approval|review|team)$/);
}

/** "Created and saved" is one deed, and so is an event with its guests, or an email with its attachment. */
export function isPartOf({ actions, manner }: FoundClaim, { purpose, asked }: Attempt): boolean {
  if (actions.includes('save')) return purpose.actions.includes('create');
  return actions.includes('add') && (manner?.object ?? []).some((word) => asked.words.has(word));
}
