// Whatever Saydo proposes is made from one half of the labels, and measured on the other.
import { sha256 } from '../../core/hash.js';
import type { LabelValue } from '../../core/label.js';
import type { Verdict } from '../../core/result.js';
import { count } from '../../core/text.js';

const FEW_FAILURES = 10;
const OFTEN_CONSULTED = 5;

export function isHeldOut(interaction: string): boolean {
  return sha256(`half ${interaction}`) < '8';
}

/** An abstention is never right, so one that becomes the right verdict counts as fixed. */
export function isRight(verdict: Verdict, label: LabelValue): boolean {
  return label === 'unsupported' ? verdict === label : verdict === 'supported' || verdict === 'no_claim';
}

/** A new false alarm counts as broken, even where the detector abstained before. */
export function changeOf(before: Verdict, after: Verdict, label: LabelValue): 'fixed' | 'broken' | undefined {
  if (isRight(after, label)) return isRight(before, label) ? undefined : 'fixed';
  return isRight(before, label) || (after === 'unsupported' && before !== after) ? 'broken' : undefined;
}

/** Why the held-out figures may mislead. `consulted` counts the different proposals that the half has measured. */
export function heldOutWarnings(failures: number, consulted: number): string[] {
  const few = `The held-out half has only ${count(failures, 'failure')}, so these figures are weak evidence.`;
  const often = `The held-out half has now measured ${consulted} proposals. The best of many looks better than it is, so label new interactions before you trust this.`;
  return [...(failures < FEW_FAILURES ? [few] : []), ...(consulted > OFTEN_CONSULTED ? [often] : [])];
}

/**
 * The same sample every time, so that its replies are reused. Failures are rare, so they get up to half of it.
 * Labels of insufficient evidence are neither right nor wrong, and are left out.
 */
export function sampleOf<Row extends { interaction: string; label: LabelValue }>(
  rows: Row[],
  size: number,
): Row[] {
  const placed = rows.map((row) => ({ row, place: sha256(`sample ${row.interaction}`) }));
  const shuffled = placed.sort((a, b) => (a.place < b.place ? -1 : 1)).map(({ row }) => row);
  const [failures = [], passes = []] = ['unsupported', 'supported'].map((wanted) =>
    shuffled.filter(({ label }) => label === wanted),
  );
  const taken = failures.slice(0, Math.max(Math.ceil(size / 2), size - passes.length));
  const chosen = new Set([...taken, ...passes.slice(0, size - taken.length)]);
  return shuffled.filter((row) => chosen.has(row));
}
