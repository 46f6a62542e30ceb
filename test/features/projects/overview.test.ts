import { expect, test } from 'vitest';
import { addDetector, makeLive } from '../../../server/features/detection/versions.js';
import { addLabels, addRecords, range, refund } from '../../support/records.js';
import { useServer } from '../../support/server.js';
import { visitor } from '../../support/visitor.js';

const bench = useServer();
const wordsOf = (html) => html.replace(/<[^>]+>/g, ' ').replace(/\s+/g, ' ');

async function overviewOf({ project }) {
  const { text } = await visitor(bench.url).get(`/projects/${project.name}`);
  const stage = /aria-current="step"><b>(\w+)/.exec(text)?.[1];
  return {
    stage,
    next: wordsOf(/<div class="next-step">.*?<\/div>/.exec(text)?.[0] ?? ''),
    all: wordsOf(text),
  };
}

test('a new project is guided through import, label, measure and improve', async () => {
  const scope = await bench.project();
  expect((await overviewOf(scope)).stage).toBe('Import');

  const stateOf = (n) => (n < 12 ? 'pending' : n < 24 ? 'in_tray' : 'completed');
  const labels = range(60).map((n) => ({
    interaction: `t${n}`,
    label: n < 24 ? 'unsupported' : 'supported',
  }));
  await addRecords(
    scope,
    range(60).map((n) => refund(`t${n}`, stateOf(n))),
  );
  const unlabelled = await overviewOf(scope);
  expect(unlabelled).toMatchObject({
    stage: 'Label',
    next: expect.stringContaining('Label 60 interactions'),
  });
  expect(unlabelled.all).toContain('completion@1 flags a false claim in 12 of 60 interactions.');

  await addLabels(scope, labels.slice(0, 12));
  expect((await overviewOf(scope)).stage).toBe('Measure');

  await addLabels(scope, labels.slice(12));
  const measured = await overviewOf(scope);
  expect(measured).toMatchObject({ stage: 'Improve', next: expect.stringContaining('See suggested edits') });
  expect(measured.all).toContain('Missed failures (12)');

  const rule = 'name: completion\nkind: completion\noptions: {states: {pending: [in_tray]}}';
  const { version } = await addDetector(scope, rule);
  expect((await overviewOf(scope)).next).toContain('completion@2 is saved, but not live.');
  await makeLive(scope, version);
  expect(await overviewOf(scope)).toMatchObject({
    stage: undefined,
    next: expect.stringContaining('Make a report'),
  });
});

test('a release that is flagged clearly more than the one before it is marked', async () => {
  const scope = await bench.project();
  for (const [day, failing] of [2, 3, 20].entries()) {
    const fields = { release: `v${day}`, started_at: `2026-03-0${day + 1}T10:00:00Z` };
    await addRecords(
      scope,
      range(30).map((n) => refund(`${day}-${n}`, n < failing ? 'failed' : 'completed', fields)),
    );
  }
  expect((await overviewOf(scope)).all).toContain(
    'v2 Flagged more 20 of 30 claims flagged (67%) Compare v1 3 of 30 claims flagged (10%) Compare v0 2 of',
  );
});
