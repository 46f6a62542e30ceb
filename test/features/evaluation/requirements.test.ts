import { execFile, execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import MarkdownIt from 'markdown-it';
import { beforeAll, expect, test } from 'vitest';
import { scratchFolder } from '../../support/cleanup.js';
import { saydo } from '../../support/cli.js';
import { runningDatabase } from '../../support/database.js';
import { ENGINE } from '../../support/needs.js';
import { jsonLines, range, refund } from '../../support/records.js';

const folder = scratchFolder();
const write = (name, text, options) => writeFileSync(join(folder, name), text, options);
const read = (name) => readFileSync(join(folder, name), 'utf8');
const run = (line) => saydo(line.split(' '), database.env, folder);
let database;

const RULE = 'name: completion\nkind: completion\n';
const LAX = `${RULE}options:\n  states:\n    complete: [pending]\n`;
const idOf = (n) => (n ? `t${n}` : '<b>@octocat</b>|x');

// Of 300 refunds, 30 are pending and flagged. Only those are drawn and labelled, and 10 others picked by hand.
beforeAll(async () => {
  database = await runningDatabase();
  for (const name of ['eval', 'rules', 'bin', 'work']) mkdirSync(join(folder, name));
  write(
    'eval/interactions.jsonl',
    jsonLines(range(300).map((n) => refund(idOf(n), n < 30 ? 'pending' : 'completed'))),
  );
  const labels = range(40).map((n) => `${idOf(n)},${n < 30 ? 'unsupported' : 'supported'}`);
  write('eval/labels.csv', ['interaction,label', ...labels].join('\n'));
  write('lax.yaml', LAX);
  await run('import eval/interactions.jsonl');
  await run('labels import eval/labels.csv');
  await run('detectors add lax.yaml');
});

test('a requirement rests on the basis that is named, and a missing estimate fails', async () => {
  const requiring = (rest) => run(`evaluate completion@1 --require ${rest}`);
  expect(await requiring('recall>=0.1 --basis population')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('there is no population'),
  });
  await run('queues create flags --strategy flagged --detector completion@1');
  expect(await requiring('recall>=0.8')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('--basis population'),
  });
  expect(await requiring('precision>0.8 --basis population')).toMatchObject({ code: 0, stderr: '' });
  // Flags alone say nothing about misses.
  expect((await requiring('recall>=0.1 --basis population')).code).toBe(1);
});

test('summaries are appended, say why a check failed, and keep ids as text', async () => {
  expect(
    (await run('evaluate completion@1 --require recall>=0.95 --require f1>=.5 --summary out.md')).code,
  ).toBe(1);
  expect(
    (await run('compare completion@1 completion@2 --fail-on-regression --summary out.md --json')).json.broken,
  ).toHaveLength(30);
  const html = new MarkdownIt({ html: true }).render(read('out.md'));
  expect(html.match(/<h3>.*/g)).toEqual([
    '<h3>❌ Failed: completion@1</h3>',
    '<h3>❌ Failed: completion@2 against completion@1</h3>',
  ]);
  // 30 of 30: the lower limit is 0.025^(1/30).
  expect(html).toContain('recall is 100%, but may be as low as 88.4%; more labels would narrow the interval');
  expect(html.match(/<td>(Met|Not met)/g)).toEqual(['<td>Not met', '<td>Met', '<td>Not met', '<td>Met']);
  expect(html).toContain('+     complete: [pending]');
  expect(html).toContain('and 10 more');
  expect(html).not.toMatch(/<b>|@octocat/);
});

test('report verify needs no database, and exits 1 on a changed figure', async () => {
  await run('report completion@1 --threshold 0.7 --miss-cost 2 --out r.json');
  const verify = () =>
    saydo(['report', 'verify', 'r.json', '--json'], { DATABASE_URL: '', SAYDO_DATA: 'unused' }, folder);
  expect(await verify()).toMatchObject({ code: 0, json: { verified: true } });
  expect(existsSync(join(folder, 'unused'))).toBe(false);
  const report = JSON.parse(read('r.json'));
  expect(report.evaluations[0]).toMatchObject({ threshold: 0.7, thresholds: { miss_cost: 2 } });
  report.evaluations[0].labelled.n = 400;
  write('r.json', JSON.stringify(report));
  expect(await verify()).toMatchObject({
    code: 1,
    json: { differences: [{ path: 'evaluations[0].labelled.n', stated: 400, computed: 40 }] },
  });
});

test.each([
  ['evaluate completion --require recall>=80', 'a share from 0 to 1'],
  ['evaluate completion --summary nowhere/out.md', 'nowhere/out.md: no such file'],
  ['report completion --out eval', 'eval: is a folder'],
  ['report completion@1 completion@2 --threshold 0.5', 'A threshold goes with one version'],
  ['report verify lax.yaml', 'lax.yaml: this is not the JSON form of a report'],
])('`%s` exits 2 with its cause', async (line, cause) => {
  expect(await run(line)).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(cause) });
});

// The recipe always uses the embedded engine, so once is enough.
test.runIf(ENGINE === 'embedded')(
  'the documented recipe fails a rule that is worse than the one in git',
  async () => {
    write('eval/check.sh', /```sh\n([^]*?)```/.exec(readFileSync('docs/guides/ci.md', 'utf8'))[1]);
    write('bin/saydo', `#!/bin/sh\nexec "${process.execPath}" "${resolve('dist/server/main.js')}" "$@"\n`, {
      mode: 0o755,
    });
    // The script's scratch folder leads to an empty database that is running already.
    symlinkSync((await runningDatabase()).dataFolder, join(folder, 'work/data'));
    write('bin/mktemp', `#!/bin/sh\necho "${join(folder, 'work')}"\n`, { mode: 0o755 });
    write('rules/completion.yaml', RULE);
    const git = (line) =>
      execFileSync(
        'git',
        `-c user.name=t -c user.email=t@example.com -c commit.gpgsign=false ${line}`.split(' '),
        { cwd: folder },
      );
    ['init -q', 'add rules', 'commit -qm rule'].forEach(git);
    write('rules/completion.yaml', LAX);
    const PATH = join(folder, 'bin') + delimiter + process.env.PATH;
    const { code, stderr } = await promisify(execFile)('sh', ['eval/check.sh'], {
      cwd: folder,
      env: { PATH, BASE: 'HEAD', TMPDIR: folder },
    }).catch((failure) => failure);
    expect([code, stderr]).toEqual([1, expect.stringContaining('Regression')]);
    expect(read('summary.md').match(/Failed/g)).toHaveLength(2);
  },
);
