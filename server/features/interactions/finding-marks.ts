import { flagCount, type Finding, type Result } from '../../core/result.js';

/** A finding as an interaction's page marks it. */
export interface FindingMark extends Finding {
  number: number;
  detector: string;
  /** False when the detector only lacked evidence. */
  flag: boolean;
}

/** Flags come first, in conversation order, so the first unsupported step is number 1. Abstentions follow. */
export function markFindings(results: { detector: string; result: Result }[]): FindingMark[] {
  return results
    .flatMap(({ detector, result }) => {
      const flags = flagCount(result);
      return result.findings.map((finding, index) => ({ ...finding, detector, flag: index < flags }));
    })
    .sort((a, b) => Number(b.flag) - Number(a.flag) || (a.event ?? 1e9) - (b.event ?? 1e9))
    .map((mark, index) => ({ ...mark, number: index + 1 }));
}
