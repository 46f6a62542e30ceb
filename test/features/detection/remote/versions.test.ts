import { describe, expect, test } from 'vitest';
import { parseRule } from '../../../../server/detectors/engine/rule.js';
import { checkAlerts, changeRule } from '../../../../server/features/alerts/index.js';
import {
  addDetector,
  findVersion,
  listVersions,
  loadJudge,
  makeLive,
} from '../../../../server/features/detection/index.js';
import { adoptThreshold } from '../../../../server/features/evaluation/adopt-threshold.js';
import { compare } from '../../../../server/features/evaluation/index.js';
import { reviseGuideline } from '../../../../server/features/labels/guidelines.js';
import { rates } from '../../../../server/features/monitoring/rates.js';
import { expireContent } from '../../../../server/features/privacy/expiry.js';
import { continueMasking, requestMasking } from '../../../../server/features/privacy/mask-stored.js';
import { changePrivacy } from '../../../../server/features/privacy/settings.js';
import { freezeReport, openReport } from '../../../../server/features/reports/reports.js';
import { verifyReport } from '../../../../server/features/reports/verify.js';
import { createQueue } from '../../../../server/features/review/new-queue.js';
import { keptFromJudge } from '../../../../server/features/workshop/judge-trial.js';
import { measureVersions } from '../../../../server/features/workshop/measure-versions.js';
import { runVersion } from '../../../../server/features/workshop/run-version.js';
import { addJudge, addLabelled, refunds, resultOn, useModel } from '../../../support/judges.js';
import { rowsOf, variant } from '../../../support/live.js';
import { storedOf } from '../../../support/privacy.js';
import { addLabels, addRecords, evaluationOf, file, refund } from '../../../support/records.js';
import { useServer } from '../../../support/server.js';
import { guideline } from '../../../wiring/furnish.js';

const bench = useServer();
const UNSURE = {
  only_if: { detector: 'completion', verdicts: ['unsupported', 'insufficient_evidence', 'no_claim'] },
};

async function setUp(options?, sizes = { failed: 4, completed: 6 }) {
  const [scope, model] = [await bench.project(), await useModel()];
  await addLabelled(scope, sizes);
  const version = await addJudge(scope, options);
  return { scope, model, version, run: (request = {}) => runVersion(scope, version, request) };
}

describe('a judge’s version', () => {
  test('is not live, and keeps the guideline that it was added with', async () => {
    const { scope, model, version, run } = await setUp();
    expect(version).toMatchObject({ live: false, question: 'completion' });
    expect((await addJudge(scope)).id).toBe(version.id);
    await reviseGuideline(scope, 'completion', 1, guideline('Only count money.'));
    await run();
    expect(model.calls[0].system).not.toContain('Only count money.');
    expect(parseRule((await addJudge(scope)).source).options.prompt).toContain('Only count money.');
  });

  test('needs room for a conversation', async () => {
    await expect(addJudge(await bench.project(), { max_input_tokens: 1000 })).rejects.toThrow(
      'leaves no room',
    );
  });

  test('can ask a new question, if it says what to look for', async () => {
    const scope = await bench.project();
    await expect(addJudge(scope, {}, { question: 'complation' })).rejects.toThrow(
      'There is no question "complation"',
    );
    const version = await addJudge(scope, {}, { question: 'tone', description: 'The agent is rude.' });
    expect(parseRule(version.source).options.prompt).toContain('The agent is rude.');
  });

  test('counts what it has not run on as not run, never as a miss, also in a report', async () => {
    const { scope, version, run } = await setUp();
    expect(await evaluationOf(scope, version)).toMatchObject({
      not_run: { labelled: 10 },
      labelled: { n: 0 },
    });
    await run({ maxCalls: 7 });
    const evaluation = await evaluationOf(scope, version);
    expect(evaluation).toMatchObject({ not_run: { labelled: 3 }, labelled: { n: 7, recall: { value: 1 } } });
    const { comparison } = await compare(scope, await findVersion(scope, 'completion'), version);
    expect(comparison).toMatchObject({ broken: [], disagreements: null });
    const { report } = await openReport(scope, await freezeReport(scope, version));
    expect(report.evaluations[0].not_run.labelled).toBe(3);
    expect(await verifyReport(file(JSON.stringify(report)))).toMatchObject({ verified: true });
    expect(await rates(scope, version)).toMatchObject([{ claims: 7, unjudged: 3, covered: 0.7 }]);
    const { measured } = await measureVersions(scope, 'completion');
    expect(measured.map((one) => one.evaluation.labelled.n)).toEqual([10, 7]);
  });

  test('estimates all traffic from a run on the drawn labels, with intervals no narrower than after a whole run', async () => {
    const { scope, version, run } = await setUp({}, {});
    const sizes = { failed: 10, pending: 10, completed: 100 };
    await addRecords(
      scope,
      Object.entries(sizes).flatMap(([state, n]) => refunds(state, n)),
    );
    await createQueue(scope, { name: 'sample', strategy: 'stratified', size: 30, seed: 1 });
    const drawn = await rowsOf(
      scope.db,
      `select external_id as interaction from queue_items join revisions r on r.id = revision_id
        join interactions i on i.id = r.interaction_id where i.project_id = ${scope.project.id}`,
    );
    const labelOf = (row) => ({
      ...row,
      label: row.interaction.startsWith('completed') ? 'supported' : 'unsupported',
    });
    await addLabels(scope, drawn.map(labelOf), { source: 'model', reviewer: 'model' });
    await run({ labelled: true, maxCalls: 20 });
    expect(await evaluationOf(scope, version)).toMatchObject({ population: null, not_run: { labelled: 10 } });

    await run({ labelled: true });
    const partly = await evaluationOf(scope, version);
    expect(partly).toMatchObject({
      not_run: { labelled: 0, sampled_from: 90 },
      sampling: { interactions: 120 },
    });
    const { report } = await openReport(
      scope,
      await freezeReport(scope, await findVersion(scope, 'completion'), version),
    );
    expect(await verifyReport(file(JSON.stringify(report)))).toMatchObject({ verified: true });
    await run();
    const whole = await evaluationOf(scope, version);
    expect(whole.not_run).toBeUndefined();
    for (const name of ['precision', 'recall']) {
      const [before, after] = [partly.population[name], whole.population[name]];
      expect(before.value).toBeCloseTo(after.value);
      expect([before.low <= after.low, before.high >= after.high]).toEqual([true, true]);
    }
    expect(partly.population.precision.low).toBeLessThan(whole.population.precision.low);
  });

  test('is called by no page, import, draw, report, alert or expiry, even while it is live', async () => {
    const { scope, model, version } = await setUp();
    await makeLive(scope, version);
    await changeRule(scope, 'judge', { enabled: true });
    await addRecords(scope, refunds('pending', 2, { started_at: '2020-01-01T00:00:00Z' }));
    await createQueue(scope, { name: 'sample', strategy: 'random', detector: 'judge' });
    for (const draw of [{ strategy: 'stratified' }, { strategy: 'disagreement', against: 'completion' }])
      await expect(createQueue(scope, { name: 'split', detector: 'judge', ...draw })).rejects.toThrow(
        'is not run',
      );
    await freezeReport(scope, version);
    await checkAlerts(scope);
    const pages = [
      '',
      'detectors',
      'detectors/judge',
      'detectors/judge/calls',
      'detectors/judge/live',
      'versions',
      'inbox',
    ]
      .concat(
        ['evaluate', 'monitor', 'interactions', 'interactions/failed-0'].map(
          (page) => `${page}?detector=judge`,
        ),
      )
      .concat(
        'compare?a=completion&b=judge',
        'rule?from=judge',
        'rule?kind=llm',
        'interactions?detector=judge&verdict=unsupported',
      )
      .map((page) => `projects/${scope.project.name}/${page}`);
    const routes = ['evaluations/judge', 'comparisons/completion/judge', 'rates/judge'];
    for (const path of [...pages, ...routes.map((route) => `api/v1/projects/${scope.project.name}/${route}`)])
      expect([path, (await fetch(`${bench.url}/${path}`)).status]).toEqual([path, 200]);
    await changePrivacy(scope, { expire_days: 1 });
    await expireContent(scope, new Date(Date.now() + 400 * 86_400_000));
    expect(model.calls).toEqual([]);
  });
});

describe('an answer', () => {
  test('serves a version with another threshold or price, and a revision with the same evidence', async () => {
    const { scope, model, version, run } = await setUp();
    await run();
    const strict = await adoptThreshold(scope, version, 0.95);
    expect((await evaluationOf(scope, strict)).labelled).toMatchObject({ n: 10, recall: { value: 0 } });
    await addJudge(scope, { price: { input: 1, output: 0 } });
    const { measured } = await measureVersions(scope, 'completion');
    expect(measured.map(({ costs }) => costs.perThousand)).toEqual([
      0,
      expect.closeTo(1),
      undefined,
      undefined,
    ]);
    await addRecords(scope, refunds('failed', 4, { release: 'v2' }));
    expect(await run()).toMatchObject({ unsupported: 4, left: 0 });
    expect(model.calls).toHaveLength(10);
  });

  test.each([
    [
      'expiry',
      (scope) =>
        changePrivacy(scope, { expire_days: 1 }).then(() => expireContent(scope, new Date('2100-01-01'))),
    ],
    [
      'masking',
      (scope) =>
        changePrivacy(scope, { patterns: ['Quillon'] })
          .then(() => requestMasking(scope))
          .then(() => continueMasking(scope)),
    ],
  ])('is reached by %s', async (_, remove) => {
    const { scope, run } = await setUp({}, {});
    const record = refund('a', 'failed');
    record.events[3].text = 'Your refund is complete, Quillon.';
    await addRecords(scope, [record]);
    await run();
    expect(await storedOf(scope.db, ['complete, Quillon'])).toContain('replies: complete, Quillon');
    await remove(scope);
    expect(await storedOf(scope.db, ['complete, Quillon'])).toEqual([]);
  });
});

describe('only_if', () => {
  test('lets the rule settle what it is sure of, and counts the failures that this keeps from the judge', async () => {
    const { scope, model, version, run } = await setUp(UNSURE, { failed: 3, completed: 5, succeeded: 2 });
    expect((await evaluationOf(scope, version)).labelled.n).toBe(0);
    expect(await run()).toMatchObject({ unsupported: 3, supported: 7, left: 0 });
    expect(model.calls).toHaveLength(3);
    expect((await resultOn(scope, version, 'completed-0')).explanation).toContain(
      'completion@1 settled this',
    );
    expect(await keptFromJudge(scope, await loadJudge(scope, version))).toMatchObject({
      settled: 7,
      failures: 5,
      kept: 2,
    });
  });

  test('leaves the free cases undone too when the judge’s fail, so that no figure rests on them alone', async () => {
    const { model, run } = await setUp(UNSURE);
    model.reply = () => ({ status: 400 });
    expect(await run()).toMatchObject({ supported: 0, left: 10 });
    model.reply = () => undefined;
    expect(await run()).toMatchObject({ supported: 6, unsupported: 4, left: 0 });
  });

  test('keeps a newer prompt the newest when the live version follows the rule', async () => {
    const { scope, version } = await setUp(UNSURE, {});
    await makeLive(scope, version);
    await addJudge(scope, { ...UNSURE, prompt: 'Newer.' });
    await makeLive(scope, await variant(scope, 'Reworded'));
    const optionsOf = ({ source }) => parseRule(source).options;
    const live = (await listVersions(scope)).find((one) => one.name === 'judge' && one.live);
    expect(optionsOf(await findVersion(scope, 'judge'))).toMatchObject({
      prompt: 'Newer.',
      only_if: { detector: 'completion@2' },
    });
    expect(optionsOf(live)).toMatchObject({
      prompt: optionsOf(version).prompt,
      only_if: { detector: 'completion@2' },
    });
  });

  test('follows the rule’s versions: the newest its newest, and the live one its live one', async () => {
    const { scope, model, version, run } = await setUp(UNSURE);
    await run();
    await makeLive(scope, version);
    const judges = async () =>
      (await listVersions(scope))
        .filter(({ name }) => name === 'judge')
        .map(({ source, live }) => [parseRule(source).options.only_if.detector, live]);
    const next = await variant(scope, 'Reworded');
    expect(await judges()).toEqual([
      ['completion@2', false],
      ['completion@1', true],
    ]);
    await makeLive(scope, next);
    expect(await judges()).toEqual([
      ['completion@2', true],
      ['completion@1', false],
    ]);
    expect((await evaluationOf(scope, await findVersion(scope, 'judge'))).labelled.n).toBe(10);
    expect(model.calls).toHaveLength(4);
  });

  test.each([
    ['nothing', 'no such detector'],
    ['loop', 'answers "loop"'],
    ['judge', 'runs here for free'],
  ])('cannot name %s', async (detector, cause) => {
    const { scope } = await setUp({}, {});
    const rule = `name: second\nkind: llm\noptions: {model: m, only_if: {detector: ${detector}, verdicts: [no_claim]}}`;
    await expect(addDetector(scope, rule)).rejects.toThrow(cause);
  });
});
