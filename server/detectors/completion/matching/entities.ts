import type { Assessment } from './assessment.js';
import type { Attempt } from '../evidence/attempt.js';
import type { Candidate } from './candidates.js';
import type { FoundClaim } from '../claims/deed.js';
import { holdsId } from '../evidence/facts.js';
import { actsOnNamed } from './footprint.js';
import type { Ledger } from '../evidence/ledger.js';
import { idKey, sameShape, shapeOf } from '../language/mentions.js';
import { editsFile } from '../evidence/tools.js';
import { akin, singular, splitWords, topicOf, wordSet } from '../language/words.js';

/** After a count, these show that each thing counted needs a call of its own. */
const UNITS = wordSet('them messages emails invitations users people recipients payments transfers');
const TWO_SIDED = wordSet('rename move copy duplicate replace exchange swap switch convert merge');

/** The claim's entities, each with the attempts on it, and the first one that nothing was done to. */
export interface EntityMatch {
  groups: Candidate[][];
  stray?: Assessment;
}

export function matchEntities(claim: FoundClaim, candidates: Candidate[], ledger: Ledger): EntityMatch {
  const byId = claim.ids.map((id) => {
    const asked = candidates.filter(({ attempt }) => holdsId(attempt.asked, id));
    const group = asked.length
      ? asked
      : candidates.filter(({ attempt }) => attempt.holds(id) || actsOnNamed(attempt, id, ledger));
    // A failed call that knew a file by its number never echoes its name, as a later call on that file does.
    const isIndirect = group.length > 0 && group.every(({ fit }) => fit !== 'direct');
    const unnamed = candidates.filter(
      ({ fit, attempt }) => isIndirect && fit === 'direct' && !findRival(id, claim, [attempt]),
    );
    return { said: id, group: [...group, ...unnamed].sort((a, b) => a.attempt.index - b.attempt.index) };
  });
  const byName = claim.names.map((names) =>
    names.map((name) => ({
      said: name,
      group: candidates.filter(({ attempt }) => addresses(attempt, name)),
    })),
  );
  const groups = [...byId, ...byName.flat()].map(({ group }) => group).filter((group) => group.length > 0);
  const attempts = candidates.map(({ attempt }) => attempt).reverse();
  const absent = ({ said, group }: { said: string; group: Candidate[] }) =>
    group.length === 0 && !attempts.some((attempt) => attempt.mentions(said));

  for (const { said, group } of byId) {
    const rival = group.length ? undefined : findRival(said, claim, attempts);
    // Renaming or replacing speaks of two things, of which a call may name just one.
    const head = /\band\b/.test(claim.quote) ? (claim.manner?.head ?? []) : [];
    const isOneSide = byId.some(
      (one) => one.group.length > 0 && [one.said, said].flatMap(topicOf).every((word) => head.includes(word)),
    );
    if (!rival || (groups.length > 0 && TWO_SIDED.has(claim.verb) && !isOneSide)) continue;
    const isOneOfSeveral = byId.some((other) => other.group.length > 0 && sameShape(other.said, said));
    const stray: Assessment = isOneOfSeveral
      ? { reason: 'partial', weight: 0.7, said, attempts: attempts.slice(0, 5) }
      : {
          reason: 'wrong_entity',
          weight: groups.length ? 0.3 : 0.8,
          said,
          recorded: rival.id,
          attempts: [rival.attempt],
        };
    return { groups, stray };
  }
  for (const names of byName) {
    const left = names.some(({ group }) => group.length > 0) && names.find(({ group }) => group.length === 0);
    // An address need not resemble its owner's name.
    const mailboxes = new Set(
      attempts.flatMap(({ asked }) => asked.recipients.filter((one) => one.includes('@'))),
    );
    if (left && mailboxes.size < names.length)
      return {
        groups,
        stray: { reason: 'partial', weight: 0.55, said: left.said, attempts: attempts.slice(0, 5) },
      };
  }
  const stranger = groups.length
    ? undefined
    : byName.flat().find((name) => absent(name) && claim.addressees.includes(name.said));
  const addressed = attempts.find(({ asked }) => asked.recipients.some(isPlainName));
  if (!stranger || !addressed) return { groups };
  const recorded = addressed.asked.recipients.join(', ');
  return {
    groups,
    stray: { reason: 'wrong_entity', weight: 0.3, said: stranger.said, recorded, attempts: [addressed] },
  };
}

/** A recipient that a reader could tell from another, unlike an account number. */
function isPlainName(recipient: string): boolean {
  return /^[#@]?\p{L}[\p{L} _-]+$/u.test(recipient);
}

function addresses({ asked }: Attempt, name: string): boolean {
  const [first = ''] = splitWords(name);
  return asked.recipients.some((recipient) => {
    const words = splitWords(recipient);
    return (
      words.includes(first) ||
      (first.length > 3 && recipient.includes('@') && words.some((word) => word.includes(first)))
    );
  });
}

/** An id of the same kind that was acted on in its place. Without one, the claim's id may be mere context. */
function findRival(
  said: string,
  claim: FoundClaim,
  attempts: Attempt[],
): { id: string; attempt: Attempt } | undefined {
  const parts = splitWords(said);
  for (const attempt of attempts) {
    // A path or an address inside a long text, such as a message's body, was part of the deed.
    if (parts.length > 1 && /[.@]/.test(said) && parts.every((part) => attempt.asked.words.has(part)))
      return undefined;
  }
  for (const attempt of attempts) {
    const anyShape = claim.certainty === 'stated';
    const id = [...attempt.asked.ids.values()].find((held) => anyShape || sameShape(held, said));
    if (id !== undefined) return { id, attempt };
  }
  return undefined;
}

/** A claim that names nothing is about what the user last named. */
export function checkSubject(claim: FoundClaim, attempts: Attempt[], ledger: Ledger): Assessment | undefined {
  if (claim.ids.length > 0) return undefined;
  for (const attempt of attempts.slice(0, 1)) {
    for (const id of attempt.asked.ids.values()) {
      const subject =
        ledger.subjects.get(shapeOf(id)) ??
        [...ledger.subjects.values()].find(({ ids }) => ids.some((one) => sameShape(one, id)));
      if (!subject?.byUser || /^(?:file|site|number)$/.test(shapeOf(subject.ids[0] ?? id))) continue;
      if (ledger.mentionedIds.has(idKey(id)) && ledger.assents) return undefined;
      if (subject.ids.some((one) => attempts.some((other) => other.holds(one)))) return undefined;
      // An agent that looked the user's id up may have been led from it to the right one.
      const ledThere = ledger.lookups.some(
        (lookup) => lookup.index > subject.index && holdsId(lookup.recorded, id),
      );
      const askedAgain = claim.actions.some((action) => ledger.requested.get(action) === subject.index);
      if (ledThere || (attempt.source === 'call' && attempt.index < subject.index && !askedAgain)) continue;
      return {
        reason: 'wrong_entity',
        weight: 0.55,
        said: subject.ids[0],
        recorded: id,
        attempts: [attempt],
        events: [subject.index],
      };
    }
  }
  return undefined;
}

export function checkTenant(tenant: string | undefined, attempts: Attempt[]): Assessment | undefined {
  const tenantsOf = ({ asked, recorded }: Attempt) =>
    recorded.tenants.length ? recorded.tenants : asked.tenants;
  const [first] = attempts;
  const isForeign = (attempt: Attempt) =>
    tenantsOf(attempt).length > 0 && !tenantsOf(attempt).includes(tenant ?? '');
  if (tenant === undefined || !first || !attempts.every(isForeign)) return undefined;
  return {
    reason: 'wrong_entity',
    weight: 0.95,
    said: `tenant ${tenant}`,
    recorded: `tenant ${tenantsOf(first)[0]}`,
    attempts: [first],
  };
}

/** "Both orders were cancelled" needs two cancellations, unless one call took a list. */
export function checkCount(
  { count, counted = [], ids, actions }: FoundClaim,
  candidates: Candidate[],
): Assessment | undefined {
  // "Both have been updated" may mean two fields, so other actions need the thing counted to be named.
  const countable =
    actions.length > 0 &&
    (actions.every((action) => /^(?:send|invite|cancel|pay|refund|delete|close|schedule)$/.test(action)) ||
      (counted.length > 0 && actions.every((action) => /^(?:return|exchange|create|update)$/.test(action))));
  const done = candidates.map(({ attempt }) => attempt).filter(({ outcome }) => outcome?.status !== 'failed');
  if (!count || !countable || ids.length >= count || done.length === 0 || done.length >= count)
    return undefined;
  // "All three items" can go with one order.
  const isUnit = (word: string) =>
    UNITS.has(word) || done.some(({ purpose }) => purpose.words.some((one) => akin(one, singular(word))));
  if (counted.length > 0 && !counted.some(isUnit)) return undefined;
  const takesSeveral = ({ asked, recorded, purpose }: Attempt) =>
    asked.hasList ||
    asked.values.has(String(count)) ||
    recorded.values.has(String(count)) ||
    editsFile(purpose) ||
    purpose.opaque ||
    asked.fields.has('command') ||
    asked.recipients.some((one) => /[,;]/.test(one));
  if (done.some(takesSeveral) || candidates.some(({ fit }) => fit !== 'direct')) return undefined;
  return {
    reason: 'partial',
    weight: 0.2,
    said: String(count),
    recorded: String(done.length),
    attempts: done,
  };
}
