import { expect, onTestFinished, test } from 'vitest';
import { versionName } from '../../../server/core/names.js';
import { KINDS } from '../../../server/detectors/index.js';
import { updateBuiltIns } from '../../../server/features/detection/built-ins.js';
import { verdictCounts } from '../../../server/features/detection/coverage.js';
import { findQuestion } from '../../../server/features/detection/questions.js';
import { runDetector } from '../../../server/features/detection/run.js';
import {
  addDetector,
  findVersion,
  listVersions,
  makeLive,
} from '../../../server/features/detection/versions.js';
import { compare } from '../../../server/features/evaluation/evaluate.js';
import { importScores } from '../../../server/features/ingest/import-scores.js';
import { findImport, listImports } from '../../../server/features/ingest/imports.js';
import { addLabels, addRecords, addScores, evaluationOf, file, refund } from '../../support/records.js';
import { useWorkbench } from '../../support/workbench.js';

const bench = useWorkbench();
const RULE = 'name: completion\nkind: completion\noptions:\n  states:\n    complete: [pending]\n';
const history = async (scope, name) =>
  (await listVersions(scope))
    .filter((version) => version.name === name)
    .map((version) => versionName(version) + (version.live ? ' live' : ''));

test('a rule file becomes the next version unless it is unchanged, and versions keep their own results', async () => {
  const scope = await bench.project();
  await addRecords(scope, [refund('a', 'pending')]);
  const { version } = await addDetector(scope, RULE);
  expect(await addDetector(scope, RULE)).toEqual({ version, created: false });
  await runDetector(scope, version);
  expect(await verdictCounts(scope, version)).toMatchObject({ supported: 1, unsupported: 0 });
  expect(await verdictCounts(scope, await findVersion(scope, 'completion@1'))).toMatchObject({
    unsupported: 1,
  });
  expect(await history(scope, 'completion')).toEqual(['completion@2', 'completion@1 live']);
  await makeLive(scope, version);
  expect(await history(scope, 'completion')).toEqual(['completion@2 live', 'completion@1']);
});

test('each built-in has its own question, and a label for one says nothing about another', async () => {
  const scope = await bench.project();
  await addRecords(scope, [refund('a', 'pending')]);
  await addLabels(scope, 'interaction,label\na,supported', { question: 'loop' });
  const [loop, completion] = [await findVersion(scope, 'loop'), await findVersion(scope, 'completion')];
  expect([
    (await evaluationOf(scope, loop)).labelled.n,
    (await evaluationOf(scope, completion)).labelled.n,
  ]).toEqual([1, 0]);
  await expect(compare(scope, loop, completion)).rejects.toThrow('different questions');
  await expect(addDetector(scope, 'name: completion\nkind: loop')).rejects.toThrow('answers the question');
});

test("a user's expression gets a question of its own, which tells reviewers what to look for", async () => {
  const scope = await bench.project();
  await addRecords(scope, [refund('a')]);
  const { version } = await addDetector(
    scope,
    'name: long\nkind: expression\ndescription: Too many events\noptions:\n  flag: size(events) > 3',
  );
  await runDetector(scope, version);
  expect(await verdictCounts(scope, version)).toMatchObject({ unsupported: 1 });
  expect((await findQuestion(scope, 'long')).guideline.body).toContain('Too many events');
});

test('new built-in logic gives the live and the newest version a successor, and older ones cannot run', async () => {
  const scope = await bench.project();
  await addRecords(scope, [refund('before', 'pending')]);
  await addDetector(scope, RULE);
  KINDS[0].revision++;
  onTestFinished(() => {
    KINDS[0].revision--;
  });
  await updateBuiltIns(scope);
  await updateBuiltIns(scope);

  expect(await history(scope, 'completion')).toEqual([
    'completion@4',
    'completion@3 live',
    'completion@2',
    'completion@1',
  ]);
  expect((await findVersion(scope, 'completion')).source).toBe(RULE);
  await addRecords(scope, [refund('after', 'pending')]);
  await addLabels(scope, 'interaction,label\nbefore,unsupported\nafter,unsupported');
  const measured = async (name) => evaluationOf(scope, await findVersion(scope, name));
  expect(await measured('completion@1')).toMatchObject({
    labelled: { recall: { value: 0.5 } },
    labels: { uncovered: 1 },
  });
  expect(await measured('completion@3')).toMatchObject({
    labelled: { recall: { value: 1 } },
    labels: { uncovered: 0 },
  });
});

test('appending fills gaps in an outside version and rewrites nothing', async () => {
  const scope = await bench.project();
  await addRecords(scope, [refund('a'), refund('b')]);
  const first = await addScores(scope, 'judge', 'interaction,score\na,0.9');
  const { version, stored, rejected } = await importScores(
    scope,
    file('interaction,score\na,0.1\nb,0.2\nc,1'),
    { name: 'judge', append: true },
  );
  expect([version.id, stored, rejected.map(({ line }) => line)]).toEqual([first.id, 1, [2, 4]]);
  expect(await verdictCounts(scope, version)).toMatchObject({ unsupported: 1, supported: 1 });

  const [listed] = await listImports(scope);
  expect(listed).toMatchObject({ kind: 'scores', state: 'done', created: 1, unchanged: 0, rejected: 2 });
  expect((await findImport(scope, listed.id, 1)).rejections.map(({ line }) => line)).toEqual([2, 4]);
});

test('a file with no usable row makes no version', async () => {
  const scope = await bench.project();
  await expect(addScores(scope, 'judge', 'interaction,score\nnobody,1')).rejects.toThrow(
    'input:2: there is no interaction',
  );
  expect(await history(scope, 'judge')).toEqual([]);
});

test("an outside detector keeps its question, and cannot take a rule's name", async () => {
  const scope = await bench.project();
  await addRecords(scope, [refund('a')]);
  const scores = 'interaction,score\na,1';
  await importScores(scope, file(scores), { name: 'judge', question: 'loop' });
  expect(await addScores(scope, 'judge', 'interaction,score\na,0')).toMatchObject({
    number: 2,
    question: 'loop',
  });
  await expect(addScores(scope, 'completion', scores)).rejects.toThrow('Choose another name');
  await expect(addDetector(scope, 'name: judge\nkind: loop')).rejects.toThrow('Choose another name');
});
