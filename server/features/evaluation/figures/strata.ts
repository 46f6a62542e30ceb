// How each kind of draw splits its frame, and how many items it takes from each part.
import {
  allocate,
  failureShares,
  PAIR_SHARES,
  STRATA,
  stratifier,
  stratumShares,
} from '../../../stats/design.js';
import { SIDES, UNDRAWN, type DRAWS } from '../draw.js';
import type { Results } from '../sample.js';
import { flags } from '../scored.js';
import { decideClaim, sizeOf } from './units.js';

/** One interaction, or `count` that are alike. */
type Judged = { results: Results; count?: number };

interface Stratum<T> {
  name: string;
  members: T[];
  /** How many of its interactions are drawn. */
  drawn: number;
}

function pairOf(member: Judged): keyof typeof PAIR_SHARES {
  if (flags(member, 0)) return flags(member, 1) ? 'both' : 'only_a';
  return flags(member, 1) ? 'only_b' : 'neither';
}

/** With two results per member, a stratified draw groups by which versions flag it. */
export function stratify<T extends Judged>(
  strategy: (typeof DRAWS)[number],
  frame: T[],
  size: number,
): Stratum<T>[] {
  const only = (name: string, belongs: (member: T) => boolean) => [
    { name, members: frame.filter(belongs), drawn: size },
    { name: UNDRAWN, members: frame.filter((member) => !belongs(member)), drawn: 0 },
  ];
  if (strategy === 'random') return only('all', () => true);
  if (strategy === 'flagged') return only('flag', (member) => flags(member, 0));
  if (strategy === 'disagreement') return only('disagree', (member) => flags(member, 0) !== flags(member, 1));
  if (frame[0]?.results.length === 2)
    return shared(frame, size, Object.keys(PAIR_SHARES), pairOf, () => Object.values(PAIR_SHARES));
  return byVerdict(frame, size, stratumShares);
}

/** Each release has strata of its own and half of the items. What a small one cannot fill goes to the other. */
export function stratifyReleases<T extends Judged>(frames: T[][], size: number): Stratum<T>[] {
  const sizes = allocate(frames.map(sizeOf), [1, 1], size);
  return SIDES.flatMap((side, index) =>
    byVerdict(frames[index] ?? [], sizes[index] ?? 0, failureShares).map((stratum) => ({
      ...stratum,
      name: `${side}:${stratum.name}`,
    })),
  );
}

function byVerdict<T extends Judged>(frame: T[], size: number, shares: typeof stratumShares): Stratum<T>[] {
  const decided = (member: T) => decideClaim(member, { index: 0 });
  const stratumOf = stratifier(frame.map((member) => ({ ...decided(member), count: member.count })));
  return shared(frame, size, STRATA, (member) => stratumOf(decided(member)), shares);
}

function shared<T extends Judged>(
  frame: T[],
  size: number,
  names: readonly string[],
  nameOf: (member: T) => string,
  shares: typeof stratumShares,
): Stratum<T>[] {
  const groups = names.map((name) => ({ name, members: frame.filter((member) => nameOf(member) === name) }));
  const sizes = groups.map(({ members }) => sizeOf(members));
  const labels = allocate(sizes, shares(sizes), size);
  return groups.map((group, index) => ({ ...group, drawn: labels[index] ?? 0 }));
}
