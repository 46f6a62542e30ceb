// Where two releases differ: in the kinds of failure, the mix of intents, and single tasks.
import { difference, mixesDiffer, shareOf } from '../../../stats/difference.js';
import { isFailure, total, type Weighted } from '../../../stats/sample.js';
import type { ReleaseComparison } from '../comparison.js';
import { both, type Both, type ReleaseSample } from '../sample.js';
import type { Unit } from './weighted-labels.js';

/** Labels or flags as weighted rows, each in one group. */
type Grouped<Group> = (Weighted & { group: Group })[];

const isKnown = ({ label }: Weighted) => label !== null;

/** A flag counts as a failure, and anything else as none. */
export function asRows<Group>(flagged: number, others: number, group: Group): Grouped<Group> {
  return [
    { label: 'unsupported', weight: 1, count: flagged, group },
    { label: 'supported', weight: 1, count: others, group },
  ];
}

/** The reviewer's reason, else the detector's. */
const kindOf = (row: Unit['row']): string | null => row?.reason ?? row?.results[0]?.reason ?? null;

export function kindsOf({ releases }: ReleaseSample, labels?: Both<Unit[]>): ReleaseComparison['kinds'] {
  const rows = both(releases, ({ flags }, index): Grouped<string | null> =>
    labels
      ? labels[index].filter(isFailure).map((unit) => ({ ...unit, group: kindOf(unit.row) }))
      : flags.map(({ reason, count }) => ({ label: 'unsupported', weight: 1, count, group: reason })),
  );
  const wholes = both(releases, ({ judged }, index) => (labels ? total(labels[index], isKnown) : judged));
  return [...new Set(rows.flat().map(({ group }) => group))]
    .map((reason) => {
      const [a, b] = both(rows, (all, index) => {
        const own = all.filter(({ group }) => group === reason);
        const count = own.reduce((sum, row) => sum + (row.count ?? 1), 0);
        return { count, share: total(own, isKnown) / (wholes[index] || 1) };
      });
      return { reason, change: b.share - a.share, a, b };
    })
    .sort((x, y) => y.change - x.change);
}

/** Without `labels`, the common mix is that of the flags, if `flagsKnown`. */
export function intentsOf(
  { intents }: ReleaseSample,
  labels: Both<Unit[]> | undefined,
  flagsKnown: boolean,
): ReleaseComparison['intents'] {
  const wholes = both([0, 1] as Both<0 | 1>, (index) =>
    intents.reduce((sum, { counts }) => sum + counts[index].n, 0),
  );
  const groups = intents.map(({ of, counts }) => {
    const [a, b] = both(counts, ({ n }, index) => ({ count: n, share: n / (wholes[index] || 1) }));
    return { of, a, b };
  });
  const differ = mixesDiffer(groups.map(({ a, b }) => [a.count, b.count]));
  const rows = both(wholes, (_, index): Grouped<number | undefined> =>
    labels
      ? labels[index].filter(isKnown).map((unit) => ({ ...unit, group: unit.row?.intent }))
      : intents.flatMap(({ counts: { [index]: one } }, group) =>
          asRows(one.flagged, one.n - one.flagged, group),
        ),
  );
  const average = groups.map(({ a, b }) => (a.share + b.share) / 2);
  return {
    differ,
    groups: groups.some(({ of }) => of) ? groups.filter(({ a, b }) => a.count + b.count) : [],
    common_mix: differ && (labels || flagsKnown) ? atCommonMix(rows, average) : null,
  };
}

/** Reweights each release so that every group that both have makes up its share of `mix`. */
function atCommonMix(
  rows: Both<Grouped<number | undefined>>,
  mix: number[],
): ReleaseComparison['intents']['common_mix'] {
  const sizes = both(rows, (all) => mix.map((_, place) => total(all, ({ group }) => group === place)));
  const shared = mix.map((share, place) => (sizes.every((own) => own[place]) ? share : 0));
  const covers = shared.reduce((sum, share) => sum + share, 0);
  const [a, b] = both(rows, (all, index) => {
    const whole = total(all, ({ group = -1 }) => Boolean(shared[group]));
    const reweighted = all.flatMap(({ group = -1, ...row }) => {
      const factor = ((shared[group] ?? 0) / covers) * (whole / (sizes[index][group] ?? 0));
      return factor > 0 ? { ...row, weight: (row.weight ?? 0) * factor } : [];
    });
    return shareOf(reweighted, isFailure);
  });
  return a && b && { a, b, difference: difference(a, b), covers };
}

export function pairsOf({ pairs }: ReleaseSample): ReleaseComparison['pairs'] {
  if (!pairs) return null;
  const decided = pairs.tasks
    .filter(({ runs }) => runs.every(({ n }) => n))
    .map(({ of, runs }) => {
      const [a, b] = both(runs, ({ n, failed }, index) => ({ ...of[index], n, failed }));
      return { labelled: runs.every(({ n, labelled }) => labelled === n), a, b };
    });
  const changed = (sign: number) =>
    decided.filter(({ a, b }) => Math.sign(b.failed * a.n - a.failed * b.n) === sign);
  return {
    attribute: pairs.attribute,
    better: changed(-1),
    worse: changed(1),
    same: changed(0).length,
    undecided: pairs.tasks.length - decided.length,
    unpaired: pairs.unpaired,
  };
}
