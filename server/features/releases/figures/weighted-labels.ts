// A release's labels, each with the number of its interactions that it stands for.
import type { Weighted } from '../../../stats/sample.js';
import {
  blindRows,
  isOfRelease,
  populationOf,
  sizeOf,
  weighted,
  type Scored,
} from '../../evaluation/index.js';
import type { ReleasePart, ReleaseSample } from '../sample.js';

/** Draws that were not made for a release speak for it only if they could pick this share of it. */
const COVERED = 0.8;

export type Unit = Weighted & { count: number; row?: ReleasePart['rows'][number] };

export interface WeightedLabels {
  units: Unit[];
  /** How many draws its counted labels come from. None, if every interaction has a label. */
  samples: number;
}

/** Null unless every part of the release had a known chance of a label. */
export function weightedLabels({ draws }: ReleaseSample, part: ReleasePart): WeightedLabels | null {
  const toUnit = (unit: Parameters<typeof weighted>[0]) => ({ ...weighted(unit), row: unit.row }) as Unit;
  const current = blindRows(part.rows).filter(({ stale }) => !stale);
  if (current.length && current.length === part.n) {
    const once = (row: Scored) => toUnit({ results: [], label: row.label, weight: 1, count: 1, row });
    return { units: current.map(once), samples: 0 };
  }
  const { units } = populationOf({ draws, ...part });
  const counted = units.flatMap(({ label, row }) => (label && row?.drawn) || []);
  if (!counted.length || units.some(({ weight }) => weight === null)) return null;
  const ownDraw = counted.some(({ strata, counted_in }) =>
    counted_in.some((at) => isOfRelease(strata[at] ?? null)),
  );
  if (!ownDraw && sizeOf(units) < COVERED * part.n) return null;
  return { units: units.map(toUnit), samples: new Set(counted.flatMap(({ counted_in }) => counted_in)).size };
}
