import type { Interaction } from '../../core/interaction.js';
import type { DetectorKind, Judgement } from '../kind.js';
import { findClaims } from './claims/claims.js';
import { explain } from './explain.js';
import { guideline } from './guideline.js';
import { admitsTrouble } from './claims/hedges.js';
import { Ledger } from './evidence/ledger.js';
import { matchClaims } from './matching/match.js';
import { compileOptions, optionsSchema, type Options, type Settings } from './options.js';

/** Checks the assistant's claims that something is done against the tool results and receipts before them. */
export const completion: DetectorKind<Options> = {
  kind: 'completion',
  revision: 2,
  description: 'A claim that an action is done, which the tool results and receipts before it do not back.',
  severity: 'high',
  guideline,
  options: optionsSchema,
  prepare(options) {
    const settings = compileOptions(options);
    return (interaction) => judge(interaction, settings);
  },
};

export function judge(interaction: Interaction, settings: Settings): Judgement[] {
  const { events, tenant } = interaction;
  const claimsAt = events.map((event) =>
    event.type === 'message' && event.role === 'assistant' ? findClaims(event, settings) : [],
  );
  const lastClaim = claimsAt.findLastIndex((claims) => claims.length > 0);
  if (lastClaim === -1) return [];

  const ledger = new Ledger(interaction, settings);
  const { amountTolerance } = settings;
  return events.slice(0, lastClaim + 1).flatMap((event, index) => {
    const claims = claimsAt[index] ?? [];
    ledger.reach(index);
    const matched =
      event.type === 'message' && claims.length > 0
        ? matchClaims(claims, {
            ledger,
            index,
            tenant,
            amountTolerance,
            admitsTrouble: admitsTrouble(event.text),
          })
        : [];
    ledger.enter(event, index);
    return matched.map(({ claim, assessment }) => explain(claim, assessment, index));
  });
}
