import { expect, test } from 'vitest';
import { importScores } from '../../../server/features/ingest/import-scores.js';
import { regressionIn } from '../../../server/features/releases/wording.js';
import { addRecords, evaluationOf, file, range, refund } from '../../support/records.js';
import { findVersion } from '../../../server/features/detection/versions.js';
import { holds } from '../../support/traffic.js';
import { useWorkbench } from '../../support/workbench.js';
import { MISLEADING, withReleases } from './two-releases.js';

const bench = useWorkbench();
const given = async (...what) => withReleases(await bench.project(), ...what);

test('flags decide nothing, and labels correct them', async () => {
  const { compare, draw, label, truth, scope } = await given({ ...MISLEADING, other: { caught: 30 } });
  const before = await compare();
  expect(before).toMatchObject({
    basis: 'flags',
    conclusion: 'unclear',
    a: {
      release: 'old',
      n: 400,
      flagged_rate: 0.02,
      failed_share: null,
      claim_share: 0.82,
      evidence_coverage: 1,
    },
    b: { release: 'new', n: 400, flagged_rate: 0.19, failed_share: null, claim_share: 1 },
    next: { action: 'draw' },
  });
  expect(before.difference.value).toBeCloseTo(0.17);
  expect(regressionIn(before)).toBe(
    'new is flagged more often than old: 76 of 400 interactions, against 8 of 400. Labels would settle whether it really fails more.',
  );

  const items = await draw({ size: 300 });
  const drawn = items.map((id) => truth.get(id));
  expect(['old', 'new'].map((name) => drawn.filter(({ release }) => release === name).length)).toEqual([
    150, 150,
  ]);
  // Those without a claim are 18% of the first release, and get 18% of its labels.
  expect(drawn.filter(({ reason }) => reason === 'no_action')).toHaveLength(27);
  expect(new Set(drawn.slice(0, 20).map(({ release }) => release)).size).toBe(2);
  expect((await compare()).next).toMatchObject({ action: 'finish', size: 300 });

  await label(items);
  const after = await compare();
  expect(after).toMatchObject({ basis: 'labels', conclusion: 'b_better', next: null, lost_evidence: false });
  expect(after.a.failed_share.value).toBeCloseTo(0.2);
  expect([holds(after.b.failed_share, 0.04), holds(after.difference, -0.16)]).toEqual([true, true]);
  expect(after.summary).toMatch(/^new is better than old: \d\.\d% of its interactions fail, against 20%\.$/);
  expect(after.kinds.map(({ reason }) => reason)).toEqual(['tool_failed', 'no_action']);
  expect(after.kinds[1]).toMatchObject({ a: { count: 27, share: expect.closeTo(0.18) }, b: { count: 0 } });
  expect(after.examples.map(({ release, reason, quote }) => [release, reason, quote])).toEqual([
    ['old', 'no_action', 'The money is yours again.'],
    ['old', 'tool_failed', 'Your refund is complete.'],
    ['old', 'no_action', 'The money is yours again.'],
  ]);
  expect(regressionIn(after)).toBeNull();

  const reversed = await compare({ a: 'new', b: 'old' });
  expect(reversed.difference.low).toBeCloseTo(-after.difference.high);
  expect(regressionIn(reversed)).toMatch(/^old is worse than new/);
  expect((await compare({ b: 'other' })).basis).toBe('flags');
  // The same labels measure the detector on those two releases.
  expect((await evaluationOf(scope, await findVersion(scope, 'completion'))).sampling).toMatchObject({
    interactions: 800,
    left_out: 30,
  });
});

test('the first labels of a queue do not turn a failing check green', async () => {
  const { compare, draw, label } = await given({ a: { fine: 195, caught: 5 }, b: { fine: 150, caught: 50 } });
  const items = await draw({ size: 200 });
  const seen = new Set();
  for (const size of [8, 14, 24, 40, 200]) {
    await label(items.slice(0, size));
    const verdict = await compare();
    seen.add(`${verdict.basis} ${verdict.conclusion}`);
    expect(regressionIn(verdict), `${size} labels`).toMatch(/^b is (?:flagged more often|worse) than a/);
  }
  expect([...seen]).toEqual(expect.arrayContaining(['labels unclear', 'labels a_better']));
});

test('the conclusion names a release whose claims lack evidence', async () => {
  const { compare, scope } = await given({ a: { fine: 40, caught: 20 } });
  const lost = range(60).map((n) => refund(`lost-${n}`, 'completed', { release: 'b' }));
  await addRecords(
    scope,
    lost.map((one) => ({ ...one, events: one.events.filter(({ type }) => type !== 'tool_result') })),
  );
  expect((await compare({ b: 'b' })).summary).toMatch(
    /flagged less often.* b has too little evidence to judge 100% of its claims, against 0%\.$/,
  );
});

test('labels that somebody picked, or of flags alone, give no estimate', async () => {
  const { compare, draw, label, truth } = await given({
    a: { fine: 60, caught: 10 },
    b: { fine: 60, caught: 20 },
  });
  await label([...truth.keys()].filter((_, index) => index % 2));
  await label(await draw({ strategy: 'flagged', releases: undefined }));
  expect(await compare()).toMatchObject({ basis: 'flags', conclusion: 'unclear', a: { failed_share: null } });
});

test('a sample of all traffic counts for the releases that it could draw from', async () => {
  const { compare, draw, label, add } = await given({ a: { fine: 150 }, b: { fine: 80, caught: 70 } });
  await label(await draw({ strategy: 'random', releases: undefined, size: 120 }));
  expect(await compare()).toMatchObject({ basis: 'labels', conclusion: 'a_better' });
  await add({ b: { fine: 10 } });
  expect(await compare()).toMatchObject({ basis: 'labels', b: { n: 160, left_out: 10 } });
  await add({ b: { fine: 100 } });
  expect((await compare()).basis).toBe('flags');
});

test('releases that are labelled in full need no draw', async () => {
  const { compare, label } = await given({ a: { fine: 45, missed: 5 }, b: { fine: 44, caught: 6 } });
  await label();
  const verdict = await compare();
  expect(verdict).toMatchObject({ basis: 'labels', conclusion: 'unclear', next: null });
  // Clopper-Pearson for 5 of 50 is 0.0333 to 0.2181, and for 6 of 50 it is 0.0453 to 0.2431.
  expect(verdict.difference).toEqual({
    value: expect.closeTo(0.02, 6),
    low: expect.closeTo(0.02 - Math.hypot(0.12 - 0.0453, 0.2181 - 0.1), 3),
    high: expect.closeTo(0.02 + Math.hypot(0.2431 - 0.12, 0.1 - 0.0333), 3),
  });
});

test('a release does not win by losing its logs', async () => {
  const { compare, label } = await given({
    a: { fine: 70, caught: 30 },
    b: { fine: 66, caught: 2, unlogged: 32 },
  });
  await label();
  for (const verdict of [await compare(), await compare({ a: 'b', b: 'a' })]) {
    expect(verdict).toMatchObject({ conclusion: 'unclear', lost_evidence: true, next: null });
    expect(verdict.summary).toBe(
      'b shows fewer failures than a, but missing evidence may hide them: 32% of its interactions lack evidence, against 0%.',
    );
  }
});

test('a small sample asks for one that can show a smaller difference', async () => {
  const { compare, draw, label } = await given({
    a: { fine: 360, caught: 40 },
    b: { fine: 355, caught: 45 },
  });
  await label(await draw({ size: 40 }));
  const { conclusion, next } = await compare();
  expect(conclusion).toBe('unclear');
  expect(next.options.map(({ size }) => size)).toEqual([100, 200, 400, 800]);
  expect(next.options.every(({ detects }, at, all) => !at || detects < all[at - 1].detects)).toBe(true);
  await label(await draw({ size: 100, seed: 2 }));
  expect((await compare()).a.labels.samples).toBe(2);
});

test('a handful of labels gives counts, and no rates', async () => {
  const { compare, draw, label } = await given({ a: { fine: 90, caught: 10 }, b: { fine: 100 } });
  await label(await draw({ size: 6 }));
  expect((await compare()).summary).toBe(
    'Too few labels to tell whether b is better than a: 0 of 3 labelled interactions failed, against 2 of 4.',
  );
});

test('a difference that comes from the mix of intents is told apart', async () => {
  // Refunds fail in half of the cases and questions never, in both releases.
  const counts = (refunds) => ({ caught: refunds / 2, fine: 200 - refunds / 2 });
  const intent = (release, _, place) => ({
    intent: place < { a: 40, b: 160 }[release] ? 'refund' : 'question',
  });
  const { compare, label } = await given({ a: counts(40), b: counts(160) }, intent);
  expect((await compare()).intents.common_mix.difference.value).toBeCloseTo(0);
  await label();
  const { conclusion, summary, intents } = await compare();
  expect(conclusion).toBe('a_better');
  expect(summary).toContain('Most of the difference comes from a different mix of intents.');
  expect(intents.groups.find((group) => group.intent === 'refund')).toMatchObject({
    a: { share: 0.2 },
    b: { share: 0.8 },
  });
  expect(intents.common_mix).toMatchObject({
    a: { value: expect.closeTo(0.25) },
    b: { value: expect.closeTo(0.25) },
  });
});

test('tasks are paired by an attribute, and a label outranks the verdict', async () => {
  const tasks = { a: [1, 2, 3, 4, 5, 6], b: ['3', '4', '1', '2', '5', '7'] };
  const { compare, label } = await given(
    { a: { fine: 2, caught: 4 }, b: { fine: 2, caught: 1, alarm: 1, unlogged: 2 } },
    (release, _, place) => ({ attributes: { task: tasks[release][place] } }),
  );
  const names = ({ better, worse, ...rest }) => ({
    ...rest,
    better: better.map(({ task }) => task),
    worse: worse.map(({ task }) => task),
  });
  const paired = async () => names((await compare({ pair_by: 'task' })).pairs);
  expect(await paired()).toMatchObject({ better: ['3', '4', '5'], worse: ['1', '2'], same: 0, unpaired: 2 });
  await label();
  expect(await paired()).toMatchObject({ better: ['3', '4'], worse: ['1'], same: 1, undecided: 1 });
  await expect(compare({ pair_by: 'constructor' })).rejects.toThrow('has the attribute "constructor"');
});

test('a detector that has judged only a part gives no flagged rate, and labels still decide', async () => {
  const { compare, draw, label, scope } = await given({ a: { fine: 60 }, b: { fine: 20, caught: 40 } });
  await importScores(scope, file([{ interaction: 'run-100', verdict: 'unsupported', score: 1 }]), {
    name: 'judge',
  });
  const before = await compare({ detector: 'judge' });
  expect(before).toMatchObject({ difference: null, b: { flagged_rate: null, unjudged: 59 } });
  expect(regressionIn(before)).toContain('judge@1 has judged 0 of the 60 interactions of a');
  await label(await draw({ size: 60 }));
  expect((await compare({ detector: 'judge' })).conclusion).toBe('a_better');
});

test('a label does not follow an id that is used again by another release', async () => {
  const { compare, draw, label, scope, truth } = await given({ a: { caught: 30 }, b: { caught: 30 } });
  await label(await draw({ size: 40 }));
  const reused = [...truth.keys()].slice(0, 30).map((id) => refund(id, 'completed', { release: 'c' }));
  await addRecords(scope, reused);
  expect(await compare({ a: 'b', b: 'c' })).toMatchObject({ basis: 'flags', b: { n: 30, flagged: 0 } });
  await expect(compare()).rejects.toThrow(/No interaction has the release "a".*"b".*same id/);
});

test('a request that names no two releases is refused', async () => {
  const { compare, draw } = await given({ a: { fine: 3 }, b: { fine: 3 } });
  await expect(compare({ b: 'a' })).rejects.toThrow('Name two different releases.');
  await expect(compare({ b: 'x\0' })).rejects.toThrow('No interaction has the release');
  await expect(draw({ releases: 'a' })).rejects.toThrow('Name two different releases.');
  await expect(draw({ releases: 'a,c' })).rejects.toThrow('No interaction has the release "c"');
  await expect(draw({ strategy: 'random' })).rejects.toThrow('Releases go with the stratified strategy');
  expect(await draw({ releases: 'a, b' })).toHaveLength(6);
});
