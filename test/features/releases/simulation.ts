// Two releases of known truth, drawn and measured by the product's own code, without a database.
import { stratifyReleases } from '../../../server/features/evaluation/figures/strata.js';
import { measureReleases } from '../../../server/features/releases/measure.js';
import { range } from '../../support/records.js';

/**
 * Of the failures, `caught` are flagged and `unclaimed` are taken for no claim. Of the rest, `alarms` are flagged.
 * `unlogged` of the failures lack the evidence to show it, so their label is insufficient evidence.
 */
export function release(
  random,
  { n = 1500, failing, caught = 0.8, unclaimed = 0.05, alarms = 0.03, unlogged = 0 },
) {
  return range(n).map(() => {
    const [fails, draw] = [random() < failing, random()];
    const [flagged, silent] = fails ? [caught, unclaimed] : [alarms, 0.2];
    const hidden = fails && random() < unlogged;
    const seen = draw < flagged ? 'unsupported' : draw < flagged + silent ? 'no_claim' : 'supported';
    const verdict = hidden || random() < 0.02 ? 'insufficient_evidence' : seen;
    const score = verdict === 'unsupported' ? 0.9 : verdict === 'supported' ? random() / 2 : 0;
    const label = hidden ? 'insufficient_evidence' : fails ? 'unsupported' : 'supported';
    return { label, results: [{ verdict, score }] };
  });
}

/** Draws `size` labels from the two releases, whose order is random already. With 0, nothing is drawn. */
export function compared(frames, size) {
  const strata = size ? stratifyReleases(frames, size).filter(({ members }) => members.length) : [];
  const design = strata.map(({ name, members, drawn }) => {
    return { name, size: members.length, drawn, counted: drawn, held_back: 0, excluded: 0, erased: 0 };
  });
  const releases = ['a', 'b'].map((side, index) => {
    const own = strata.filter(({ name }) => name.startsWith(side));
    const n = frames[index].length;
    const flagged = frames[index].filter(({ results }) => results[0].verdict === 'unsupported').length;
    return {
      release: side,
      n,
      judged: n,
      with_claim: n,
      claims: n,
      undecided_claims: 0,
      flags: [{ reason: null, count: flagged }],
      rows: own.flatMap(({ name, members, drawn }) =>
        members
          .slice(0, drawn)
          .map((one) => ({ ...one, intent: 0, drawn: { strata: [name], counted_in: [0] } })),
      ),
      frame: own.map(({ name, members, drawn }) => ({
        strata: [name],
        results: [],
        count: members.length - drawn,
      })),
    };
  });
  const draws = size ? [{ queue: 'q', strategy: 'stratified', detectors: [], seed: 1, strata: design }] : [];
  return measureReleases({ detector: 'judge@1', draws, releases, intents: [], pairs: null });
}
