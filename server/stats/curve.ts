import { isFailure, isSound, mass, type Row } from './sample.js';

interface Curve {
  /** One per distinct score, from high to low. Recall here is among the failures that were decided. */
  points: { threshold: number; precision: number; recall: number }[];
  /** The share of failures on which the detector did not abstain: the most that any threshold can catch. */
  recallCeiling: number | null;
  averagePrecision: number | null;
  rocAuc: number | null;
}

export function curve(rows: readonly Row[]): Curve {
  const steps = new Map<number, { failures: number; sound: number }>();
  let [failures, sound, abstained] = [0, 0, 0];
  for (const row of rows) {
    if (row.decision === 'notEligible' || (!isFailure(row) && !isSound(row))) continue;
    const [failed, fine] = isFailure(row) ? [mass(row), 0] : [0, mass(row)];
    if (row.decision === 'abstain') {
      abstained += failed;
      continue;
    }
    const step = steps.get(row.score) ?? { failures: 0, sound: 0 };
    steps.set(row.score, { failures: step.failures + failed, sound: step.sound + fine });
    failures += failed;
    sound += fine;
  }
  const recallCeiling = failures + abstained > 0 ? failures / (failures + abstained) : null;
  if (failures === 0) return { points: [], recallCeiling, averagePrecision: null, rocAuc: null };

  let [caught, falseFlags, averagePrecision, area] = [0, 0, 0, 0];
  const points = [...steps]
    .sort(([a], [b]) => b - a)
    .map(([threshold, step]) => {
      area += step.sound * (caught + step.failures / 2);
      caught += step.failures;
      falseFlags += step.sound;
      const precision = caught / (caught + falseFlags);
      averagePrecision += step.failures * precision;
      return { threshold, precision, recall: caught / failures };
    });
  return {
    points,
    recallCeiling,
    averagePrecision: averagePrecision / failures,
    rocAuc: sound > 0 ? area / (failures * sound) : null,
  };
}
