import { DAY } from '../../core/time.js';
import type { StoredLabel } from './queries/labels.js';
import { authorKey, type FilledLabelRow } from './repeats.js';

/** Midnight in UTC stands for a date without a time; see `givenAt`. */
export function isDateAlone(time: Date): boolean {
  return time.getTime() % DAY === 0;
}

/** When each reviewer last labelled each piece of evidence, while the rows of a file are added. */
export class LabelTimeline {
  private readonly latest = new Map<string, number>();

  constructor(stored: StoredLabel[]) {
    for (const label of stored) this.add(label, label.evidence_hash, label.given_at);
  }

  /** Returns whether the label is older than the reviewer's latest, and so does not count. */
  add(label: FilledLabelRow | StoredLabel, evidence: string, time: Date): boolean {
    if (label.retracted_at) return false;
    const key = `${authorKey(label)} ${evidence}`;
    const latest = this.latest.get(key) ?? -Infinity;
    this.latest.set(key, Math.max(latest, time.getTime()));
    return latest > time.getTime() + (isDateAlone(time) ? DAY - 1 : 0);
  }
}
