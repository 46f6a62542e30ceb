import { isRemote, SEVERITIES, type Version } from '../../core/detector.js';
import { versionName } from '../../core/names.js';
import { count, percent } from '../../core/text.js';
import type { Scope } from '../../platform/database/scope.js';
import {
  ALL,
  byGroup,
  ratesOf,
  summarise,
  trustOf,
  type FlagPattern,
  type Grouping,
  type Rate,
  type Span,
  type Tally,
} from '../detection/index.js';
import { dayOf } from './periods.js';

/** Rates from stored results only. Without `by` there is one row, even with no claim. Groups are sorted by name. */
export async function rates(scope: Scope, version: Version, by?: Grouping, span: Span = {}): Promise<Rate[]> {
  const rateOf = (group: string | null, tally: Tally): Rate => ({
    group,
    ...ratesOf(tally),
    ...(isRemote(version) && { covered: tally.judged / (tally.judged + tally.unjudged || 1) }),
  });
  if (!by) {
    const { byVersion } = await summarise(scope, span).results([version]);
    return [rateOf(ALL, byVersion(version))];
  }
  const parts = await summarise(scope, span).tallies(version, by === 'release' ? 'day' : by);
  return byGroup(by === 'day' ? parts.map((part) => ({ ...part, group: dayOf(part.time) })) : parts).map(
    (tally) => rateOf(tally.group, tally),
  );
}

type Basis = Record<'judged' | 'unjudged' | 'inherited' | 'arriving', number>;

/** What a period's rates are not computed from, for the page and the command alike. */
export function describeBasis(version: Version, { judged, unjudged, inherited, arriving }: Basis): string[] {
  const [name, others] = [versionName(version), unjudged.toLocaleString('en')];
  const period = `${count(judged + unjudged, 'interaction')} in this period`;
  return [
    unjudged &&
      (isRemote(version)
        ? `These rates cover ${percent(judged / (judged + unjudged))} of the ${period}: ${name} is not run on the other ${others}. Interactions that were picked for labelling may not be typical.`
        : `${name} has no result for ${others} of the ${period}. That lowers its evidence coverage.`),
    inherited &&
      `${count(inherited, 'interaction was', 'interactions were')} erased or had expired before ${name} could run. The verdicts of the version that was live then are counted instead.`,
    arriving &&
      `${count(arriving, 'conversation is', 'conversations are')} still arriving, and will count within a minute.`,
  ].filter((sentence) => typeof sentence === 'string');
}

export interface MeanTrust {
  /** From 0 to 100, over the interactions that have a score. */
  mean: number | null;
  scored: number;
  /** How many of those a live version flags. */
  flagged: number;
}

/** `judged` is how many interactions the main detector has a result for. */
export function meanTrustOf(patterns: FlagPattern[], judged: number): MeanTrust {
  const result = { verdict: 'unsupported' as const, claims: [] };
  let [flagged, unscored, pointsDeducted] = [0, 0, 0];
  for (const { interactions, ...counts } of patterns) {
    const flags = SEVERITIES.flatMap((severity) =>
      Array.from({ length: counts[severity] }, () => ({ detector: '', severity, result })),
    );
    if (flags.length) flagged += interactions;
    else unscored += interactions;
    pointsDeducted += interactions * (100 - (trustOf(flags).score ?? 100));
  }
  // The two counts are read one after the other, and a result may come in between.
  const scored = Math.max(judged - unscored, flagged);
  return { mean: scored ? 100 - pointsDeducted / scored : null, scored, flagged };
}
