import type { Gap } from '../../../core/calls.js';
import type { Action, ClaimRow, Value } from '../../../core/claim-row.js';
import type { EventOf, Interaction } from '../../../core/interaction.js';
import type { Attempt } from '../evidence/attempt.js';
import { attemptOfReceipt } from '../evidence/receipts.js';
import { findCandidates, findUnclearReceipts, type Candidate } from '../matching/candidates.js';
import { findClaims } from '../claims/claims.js';
import type { FoundClaim } from '../claims/deed.js';
import { checkSubject, matchEntities } from '../matching/entities.js';
import { admitsTrouble } from '../claims/hedges.js';
import { Ledger } from '../evidence/ledger.js';
import { matchClaims } from '../matching/match.js';
import type { Settings } from '../options.js';
import { ActionReader, foldRepeats, sight, type Sighting } from './actions.js';
import { findSaid, type Passage, type Said } from './said.js';
import { compare, condense, readHoldings, type Holdings } from './values.js';
import { compareTexts } from './wording.js';
import { akin } from '../language/words.js';

const MAX_VALUES = 40;

/** A row while the record is still being read. */
interface Draft extends Omit<ClaimRow, 'attempts'> {
  sightings: Sighting[];
}

/**
 * Sets each claim beside its attempts, and lists the writes that are left. It shares the detector's reading
 * of claims and calls but none of its conclusions, so that a fault shows whether or not it is flagged.
 */
export function buildRows(
  interaction: Interaction,
  settings: Settings,
): { rows: ClaimRow[]; otherActions: Action[]; gaps: Gap[] } {
  const builder = new RowBuilder(interaction, settings);
  const { ledger, reader, writes, drafts } = builder;
  interaction.events.forEach((event, index) => {
    ledger.reach(index);
    if (event.type === 'message' && event.role === 'assistant') builder.hear(event, index);
    ledger.enter(event, index);
    const write = event.type === 'receipt' ? attemptOfReceipt(event, index, settings) : ledger.writes.at(-1);
    if (write?.index === index) writes.push(write);
  });

  const describe = (sightings: Sighting[]) => foldRepeats(sightings.map((one) => reader.describe(one)));
  const rows = [...drafts.values()].map(({ sightings, ...row }) => {
    const attempts = describe(sightings);
    return { ...row, attempts, values: condense(row.values, attempts) };
  });
  const shown = new Set(rows.flatMap(({ attempts }) => attempts.flatMap(({ events }) => events)));
  const otherActions = describe(writes.filter(({ index }) => !shown.has(index)).map(sight));
  return { rows, otherActions, gaps: ledger.gaps };
}

class RowBuilder {
  readonly ledger: Ledger;
  readonly reader: ActionReader;
  readonly writes: Attempt[] = [];
  /** By the evidence that they rest on, so that a claim made again joins its first row. */
  readonly drafts = new Map<string, Draft>();
  readonly #holdings = new Map<string, Holdings>();

  constructor(
    private readonly interaction: Interaction,
    private readonly settings: Settings,
  ) {
    this.ledger = new Ledger(interaction, settings);
    this.reader = new ActionReader(interaction.events, settings);
  }

  hear(message: EventOf<'message'>, index: number): void {
    const { ledger, settings } = this;
    const found = findClaims(message, settings);
    if (found.length === 0) return;
    // Matching is asked only which of the words are claims. What it makes of them is dropped.
    const context = { ledger, index, admitsTrouble: admitsTrouble(message.text), amountTolerance: 0 };
    const claims = matchClaims(found, context).map(({ claim }) => claim);
    const passages = findSaid(message.text, claims);
    claims.forEach((claim, at) => this.#add(claim, index, passages[at] ?? { said: [] }));
  }

  #add(claim: FoundClaim, event: number, { sentence, said }: Passage): void {
    const { ledger } = this;
    const { quote, actions, ids, verb } = claim;
    const candidates = attemptsAt(claim, said, ledger);
    const sightings = candidates.map(({ attempt }) => sight(attempt));
    const stated = claim.certainty === 'stated' ? [verb, ...ids].join(' ') : undefined;
    const evidence = sightings.map(({ attempt, heard }) => [attempt.index, heard]);
    const key = JSON.stringify([stated, evidence.length ? evidence : [actions, ids, this.writes.length]]);
    const later = ledger.lastCallOf(actions);
    const draft = this.drafts.get(key) ?? {
      quotes: [{ event, quote, sentence }],
      stated,
      sightings,
      indirect:
        candidates.length > 0 && actions.length > 0 && candidates.every((one) => isStranger(one, claim)),
      values: [],
      lookups: ledger.lookupCount,
      writes: this.writes.length,
      later: sightings.length === 0 && later > event ? later : undefined,
    };
    this.drafts.set(key, draft);
    const last = draft.quotes.at(-1);
    if (last?.event !== event || last.quote !== quote) draft.quotes.push({ event, quote, sentence });
    if (draft.values.length >= MAX_VALUES) return;

    for (const value of this.#values(claim, sightings, said)) {
      const twin = draft.values.findIndex((one) => one.said === value.said);
      if (twin === -1) draft.values.push(value);
      else if (draft.values[twin]?.same || value.name.startsWith('Total')) draft.values[twin] = value;
    }
  }

  #values(claim: FoundClaim, sightings: Sighting[], said: Said[]): Value[] {
    const { ledger } = this;
    const standing = sightings.filter(({ outcome }) => outcome?.status !== 'failed').reverse();
    const attempts = standing.map(({ attempt }) => attempt);
    const others = [...ledger.lookups, ...ledger.writes]
      .filter((other) => other.outcome?.status === 'ok' && !attempts.includes(other))
      .reverse();
    const own = standing.map((one) => this.#holdingsOf(one));
    const evidence = { own, others, alsoSaid: new Set(said.map(({ key }) => key.toLowerCase())) };
    const [latest] = own;
    return [
      ...said.slice(0, MAX_VALUES).flatMap((one) => compare(one, evidence) ?? []),
      ...(latest?.answered ? compareTexts(claim.quote, latest.recorded, latest.asked) : []),
      ...impliedValues(claim, attempts, ledger, claim.tenant ?? this.interaction.tenant),
    ];
  }

  #holdingsOf(sighting: Sighting): Holdings {
    const key = `${sighting.attempt.index} ${sighting.heard}`;
    const holdings = this.#holdings.get(key) ?? readHoldings(sighting, this.reader);
    this.#holdings.set(key, holdings);
    return holdings;
  }
}

/** The attempts that come closest to the claim for each thing that it names, however they went. */
function attemptsAt(claim: FoundClaim, said: Said[], ledger: Ledger): Candidate[] {
  const found = findCandidates(claim, ledger);
  const { groups } = matchEntities(claim, found, ledger);
  const closest = (groups.length ? groups : [found]).flatMap((group) => {
    const best = Math.max(...group.map(({ rank }) => rank));
    return group.filter(({ rank }) => rank === best);
  });
  // A receipt outranks the calls and receipts before it, but a reviewer is shown those too.
  const isOutranked = (attempt: Attempt) =>
    !found.some((candidate) => candidate.attempt === attempt) &&
    attempt.purpose.actions.some((action) => claim.actions.includes(action)) &&
    (groups.length === 0 || claim.ids.some((id) => attempt.holds(id)));
  const outranked = closest.some(({ attempt }) => attempt.source !== 'call')
    ? ledger.writes.filter(isOutranked).map((attempt): Candidate => ({ attempt, fit: 'direct', rank: 0 }))
    : [];
  const unclear = findUnclearReceipts(claim, ledger)
    .filter((receipt) => !ledger.writes.includes(receipt))
    .map((attempt): Candidate => ({ attempt, fit: 'direct', rank: 0 }));
  const chosen = [...new Set([...closest, ...outranked, ...unclear])];
  // The details may quote an id that another write of this turn gave, whatever that write is called.
  const unplaced = said.filter(
    ({ kind, key }) => kind === 'id' && !chosen.some(({ attempt }) => attempt.holds(key)),
  );
  const quoted = ledger.writes
    .filter((write) => chosen.length > 0 && write.index > ledger.turnStart && !write.claimed)
    .filter((write) => unplaced.some(({ key }) => write.holds(key)))
    .map((attempt): Candidate => ({ attempt, fit: 'loose', rank: 0 }));
  return [...chosen, ...quoted].sort((a, b) => a.attempt.index - b.attempt.index);
}

/** Neither what the tool does nor its name has anything plain in common with the claim. */
function isStranger({ fit, attempt }: Candidate, { topic }: FoundClaim): boolean {
  const sharesWord = attempt.purpose.words.some((word) => topic.some((one) => akin(one, word)));
  return (fit === 'loose' || fit === 'related') && !sharesWord;
}

/** What a claim says without words: that it is about this tenant, and about what the user last named. */
function impliedValues(claim: FoundClaim, attempts: Attempt[], ledger: Ledger, tenant?: string): Value[] {
  const pair = (name: string, said: string, value: string): Value => ({
    name,
    said,
    recorded: [{ value, where: '' }],
    same: false,
  });
  const tenants = attempts.flatMap(({ asked, recorded }) =>
    recorded.tenants.length ? recorded.tenants : asked.tenants,
  );
  const other = tenants.find((one) => one !== tenant);
  const { said, recorded } = checkSubject(claim, attempts, ledger) ?? {};
  return [
    ...(said && recorded ? [pair('The user named', said, recorded)] : []),
    ...(tenant && other ? [pair('This tenant', tenant, other)] : []),
  ];
}
