import type { Severity } from '../../core/detector.js';
import type { Result } from '../../core/result.js';

/** The share of the remaining trust that a flag takes away. */
export const TRUST_COSTS: Record<Severity, number> = { high: 0.6, medium: 0.25, low: 0.1 };

interface TrustInput {
  detector: string;
  severity: Severity;
  result: Pick<Result, 'verdict' | 'claims'>;
}

export interface Trust {
  /** From 0 to 100. Null when no detector could decide anything. */
  score: number | null;
  /** One per detector that flags, the most severe first. The points add up to 100 minus the score. */
  parts: { detector: string; severity: Severity; points: number }[];
  /** Detectors that lacked evidence for something, and those that failed. Neither moves the score. */
  undecided: string[];
  failed: string[];
}

/**
 * A detector counts once, however many findings it has. Each flag takes a share of what is left, so that the
 * score never goes below 0 and further faults go on lowering it.
 */
export function trustOf(inputs: TrustInput[]): Trust {
  const flags = inputs.filter(({ result }) => result.verdict === 'unsupported');
  let left = 100;
  const parts = flags
    .sort((a, b) => TRUST_COSTS[b.severity] - TRUST_COSTS[a.severity])
    .map(({ detector, severity }) => {
      const points = Math.ceil(left * TRUST_COSTS[severity]);
      left -= points;
      return { detector, severity, points };
    });
  const names = (test: (result: TrustInput['result']) => boolean) =>
    inputs.filter(({ result }) => test(result)).map(({ detector }) => detector);
  const undecided = names(({ claims }) => claims.some(({ verdict }) => verdict === 'insufficient_evidence'));
  const failed = names(({ verdict }) => verdict === 'error');
  const decided = flags.length > 0 || inputs.some(({ result }) => result.verdict === 'supported');
  return { score: decided || undecided.length + failed.length === 0 ? left : null, parts, undecided, failed };
}
