import type { Gap } from '../../core/calls.js';
import type { Judgement } from '../kind.js';

/** What is judged: an event, and the words in it or the tool that it concerns. */
export type Place = Pick<Judgement, 'event' | 'quote' | 'tool'>;
type Fault = NonNullable<Judgement['finding']> & { score: number };

const MAX_EVIDENCE = 12;
const UNDECIDED_SCORE = 0.35;

function tidy({ reason, message, evidence }: Omit<Fault, 'score'>): Judgement['finding'] {
  return { reason, message, evidence: [...new Set(evidence)].sort((a, b) => a - b).slice(0, MAX_EVIDENCE) };
}

export function clear(place: Place): Judgement {
  return { ...place, verdict: 'supported', score: 0 };
}

export function flag(place: Place, fault: Fault): Judgement {
  const score = Math.round(Math.min(1, fault.score) * 100) / 100;
  return { ...place, verdict: 'unsupported', score, finding: tidy(fault) };
}

export function abstain(place: Place, reason: string, message: string, evidence: number[] = []): Judgement {
  const finding = tidy({ reason, message, evidence });
  return { ...place, verdict: 'insufficient_evidence', score: UNDECIDED_SCORE, finding };
}

/**
 * Flags something that is missing. It abstains if the record has a gap, because the missing thing may be in
 * the gap.
 */
export function flagAbsence(place: Place, fault: Fault, gap: Gap | undefined): Judgement {
  if (!gap) return flag(place, fault);
  const message = `${fault.message} But the record has a gap, so it cannot tell: ${gap.message}.`;
  return abstain(place, 'incomplete_record', message, gap.event === undefined ? fault.evidence : [gap.event]);
}
