import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../support/cleanup.js';
import { saydo } from '../../support/cli.js';
import { runningDatabase } from '../../support/database.js';
import { jsonLines, range, refund } from '../../support/records.js';

test('a CI job fails on flags, is settled by labels, and keeps a report that verifies', async () => {
  const [folder, { env }] = [scratchFolder(), await runningDatabase()];
  const run = (...args) => saydo(args, env, folder);
  const [write, read] = [
    (name, text) => fs.writeFileSync(join(folder, name), text),
    (name) => fs.readFileSync(join(folder, name), 'utf8'),
  ];
  const [A, B] = ['v1', '=v2, <b>"it\'s"</b>'];
  // The first fails in 30 of 100, and its log shows 2. The second never fails, but 20 of its logs say so.
  const records = range(200).map((n) =>
    refund(`t${n}`, n < 2 || n >= 180 ? 'failed' : 'completed', {
      release: n < 100 ? A : B,
      intent: n % 100 < (n < 100 ? 80 : 30) ? 'private-intent' : 'other',
      attributes: { task: `private-task-${n % 100}` },
    }),
  );
  write('runs.jsonl', jsonLines(records));
  await run('import', 'runs.jsonl');
  const compare = (...more) => run('releases', 'compare', A, B, ...more);

  const unlabelled = await compare('--fail-on-regression');
  expect(unlabelled.code).toBe(1);
  expect(unlabelled.stdout.split('\n')[0]).toMatch(
    /is flagged more often than v1: 20 of 100 .* Labels would settle/,
  );
  expect(unlabelled.stdout).toContain(
    `--releases v1 --releases '=v2, <b>"it'\\''s"</b>' --detector completion@1`,
  );
  expect((await compare()).code).toBe(0);

  const draw = [
    'queues',
    'create',
    'both',
    '--strategy',
    'stratified',
    '--size',
    '140',
    '--seed',
    '1',
    '--json',
  ];
  const { items } = (await run(...draw, '--releases', A, '--releases', B)).json;
  const labelOf = (id) => (Number(id.slice(1)) < 30 ? 'unsupported' : 'supported');
  write(
    'labels.jsonl',
    jsonLines(items.map((id) => ({ interaction: id, label: labelOf(id), reviewer: 'model' }))),
  );
  await run('labels', 'import', 'labels.jsonl');

  const { code, json } = await compare(
    '--fail-on-regression',
    '--pair-by',
    'task',
    '--out',
    'r.json',
    '--json',
  );
  expect({ code, ...json }).toMatchObject({
    code: 0,
    basis: 'labels',
    conclusion: 'b_better',
    next: null,
    report: 1,
  });
  expect((await run('releases', 'compare', B, A, '--fail-on-regression')).code).toBe(1);
  expect((await run('releases', 'compare', A, 'v3')).code).toBe(2);

  expect(JSON.stringify(json)).toMatch(/private-intent.*private-task.*Your refund/);
  expect(read('r.json')).not.toMatch(/private-|Your refund/);
  expect((await run('report', 'verify', 'r.json', '--json')).json).toMatchObject({
    verified: true,
    conclusion: json.summary,
  });
  for (const change of [
    (report) => (report.comparison.difference.high -= 0.01),
    (report) => (report.comparison.conclusion = 'a_better'),
    (report) => (report.releases[1].rows[0].label = 'unsupported'),
    (report) => (report.draws[0].strata[0].size += 5),
    (report) => (report.conclusion = 'All is well.'),
  ]) {
    const report = JSON.parse(read('r.json'));
    change(report);
    write('changed.json', JSON.stringify(report));
    expect((await run('report', 'verify', 'changed.json')).code, String(change)).toBe(1);
  }

  for (const format of ['html', 'md', 'csv']) await compare('--out', `r.${format}`);
  expect(read('r.html')).toContain('is better than v1');
  expect(read('r.html') + read('r.md')).not.toContain('<b>"it');
  const [header, ...rows] = read('r.csv').trim().split(/\r?\n/);
  expect(header).toMatch(/weight,weighted_label$/);
  expect(rows.at(-1)).toMatch(/^"'=v2/);
  const weights = rows.filter((row) => row.startsWith('v1')).map((row) => row.split(',').slice(-2));
  const failed = weights.reduce(
    (sum, [weight, label]) => sum + (label === 'unsupported' ? Number(weight) : 0),
    0,
  );
  expect(failed / 100).toBeCloseTo(json.a.failed_share.value);
});
