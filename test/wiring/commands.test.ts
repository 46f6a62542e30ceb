import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { COMMANDS, programFor } from '../../server/wiring/commands.js';
import { scratchFolder } from '../support/cleanup.js';
import { launch, saydo, serve } from '../support/cli.js';
import { emptyDatabase } from '../support/database.js';
import { chat, jsonLines, range, refund } from '../support/records.js';

const folder = scratchFolder();
const write = (name, text) => writeFileSync(join(folder, name), text);
const run = (line) => saydo(line.split(' '), env, folder);
let env, server;

// The commands below run beside a server, which on the embedded engine holds the folder.
beforeAll(async () => {
  ({ env } = await emptyDatabase());
  server = await serve(env);
  const ids = range(20);
  write('traces.jsonl', jsonLines(ids.map((id) => refund(`t${id}`, id < 8 ? 'pending' : 'completed'))));
  write(
    'labels.csv',
    ['interaction,label', ...ids.map((id) => `t${id},${id < 8 ? 'unsupported' : 'supported'}`)].join('\n'),
  );
  write('lax.yaml', 'name: completion\nkind: completion\noptions:\n  states:\n    complete: [pending]\n');
  expect((await run('import traces.jsonl --json')).json).toEqual({
    created: 20,
    updated: 0,
    unchanged: 0,
    rejected: [],
    warnings: [],
  });
  expect((await run('labels import labels.csv --json')).json.created).toBe(20);
  expect((await run('detectors add lax.yaml --json')).json).toEqual({ detector: 'completion@2' });
});

test('the exports take the filters of the list, and refuse one that would select everything', async () => {
  expect((await run('export --verdict unsupported --labelled --json')).json).toHaveLength(8);
  expect((await run('labels export --search t19 --json')).json).toMatchObject([{ interaction: 't19' }]);
  expect((await run('results export completion@1 --search t7 --json')).json).toMatchObject([
    { interaction: 't7', revision: 1, verdict: 'unsupported', findings: [{ reason: 'premature' }] },
  ]);
  expect((await run('results export completion --verdict unsupported')).stdout.trim()).toBe(
    'interaction,revision,verdict,score,findings,explanation',
  );
  for (const filter of ['--verdict bad', '--tenant=', '--tennant a', '--tool a --tool b', '--to soon'])
    expect([filter, await run(`export ${filter}`)]).toMatchObject([filter, { code: 2, stdout: '' }]);
});

test('`detectors off` says what was live', async () => {
  expect((await run('detectors off loop --json')).json).toEqual({ detector: null, previous: 'loop@1' });
  expect((await run('detectors off loop --json')).json).toEqual({ detector: null, previous: null });
  expect((await run('detectors off nobody')).code).toBe(2);
});

test('each module defines the commands that it is loaded for', async () => {
  for (const [names] of COMMANDS) {
    const { program } = await programFor(['--project', 'serve', names[0]], {});
    expect(program.commands.map((command) => command.name())).toEqual(names);
  }
});

test.each(['--help', '-h evaluate', '--project x help'])('`%s` lists every command', async (line) => {
  const { stdout } = await saydo(line.split(' '), env);
  for (const name of COMMANDS.flatMap(([names]) => names)) expect(stdout).toContain(`\n  ${name} `);
});

test('the running server sees what commands store', async () => {
  expect((await (await fetch(`${server.url}/api/v1/projects/default/interactions`)).json()).total).toBe(20);
});

test('import stores the good records, names the bad line and exits 2', async () => {
  write('mixed.jsonl', `${jsonLines([chat('a')])}{"events": 1}\n`);
  const { code, json, stderr } = await run('import mixed.jsonl --project other --json');
  expect([code, json.created, stderr]).toEqual([2, 1, 'mixed.jsonl:2: events: expected a list\n']);
  expect((await run('export --project other')).stdout).toBe(jsonLines([chat('a')]));
});

test('import previews a folder without making its project, then takes it, and standard input', async () => {
  cpSync('fixtures/logs/mcp.jsonl', join(folder, 'logs/day 1/server.log'));
  cpSync('fixtures/logs/wire-gemini.jsonl', join(folder, 'logs/calls'));
  for (const other of ['README.md', '.DS_Store']) write(`logs/${other}`, 'no log');
  const preview = await run('import logs --dry-run --project logs --json');
  expect(preview).toMatchObject({
    code: 0,
    stderr: '',
    json: { created: 2, rejected: [], formats: { MCP: 1, 'Gemini calls': 1 }, events: { tool_call: 2 } },
  });
  expect((await run('export --project logs')).stderr).toContain('There is no project "logs"');
  expect((await run('import logs --project logs --json')).json.created).toBe(2);
  const { child, ended } = launch(['import', '-', '--project', 'logs'], env, folder);
  child.stdin.end(readFileSync('fixtures/logs/mcp.jsonl'));
  expect((await ended).stdout).toBe('0 created, 0 updated, 1 unchanged, 0 rejected.\n');
});

test('run counts verdicts, and queues create lists its items', async () => {
  expect((await run('run completion@1 --json')).json).toEqual({
    unsupported: 8,
    unjudged: 0,
    left: 0,
    supported: 12,
    insufficient_evidence: 0,
    no_claim: 0,
    error: 0,
  });
  const { json } = await run(
    'queues create q --strategy flagged --detector completion@1 --size 3 --seed 0 --json',
  );
  expect(json).toEqual({ queue: 'q', items: range(3).map(() => expect.stringMatching(/^t[0-7]$/)) });
});

test("evaluate holds a requirement to the interval's lower limit, and an undefined figure fails", async () => {
  // Eight of eight: the lower limit is 0.025^(1/8) = 0.63.
  const { code, json } = await run('evaluate completion@1 --require recall>=0.6 --json');
  expect([code, json.labelled.recall.low]).toEqual([0, expect.closeTo(0.025 ** (1 / 8), 8)]);
  expect((await run('evaluate completion@1 --require recall>=0.7')).code).toBe(1);
  expect((await run('evaluate completion@2 --require precision>=0')).code).toBe(1);
});

test('a failed check exits 1 also when nobody reads its output', async () => {
  const { child, ended } = launch(['evaluate', 'completion@2', '--require', 'recall>=0.5'], env, folder);
  child.stdout.destroy();
  expect((await ended).code).toBe(1);
});

test('compare fails on a regression only', async () => {
  const { code, json } = await run('compare completion@1 completion@2 --fail-on-regression --json');
  expect([code, json.broken.length, json.p_value]).toEqual([1, 8, expect.closeTo(2 / 256, 8)]);
  expect((await run('compare completion@2 completion@1 --fail-on-regression')).code).toBe(0);
});

test('an outside detector is imported and reported on', async () => {
  write('judge.csv', 'interaction,score\nt0,0.9\nt19,0.8');
  expect((await run('detectors import judge judge.csv --json')).json).toEqual({
    detector: 'judge@1',
    warnings: [],
  });
  expect((await run('report judge --format md')).stdout).toContain(
    'caught 1 of 8 failures and raised 1 false alarm',
  );
  await run('report judge completion@1 --out r.html');
  const html = readFileSync(join(folder, 'r.html'), 'utf8');
  expect(html).toContain('completion@1 catches 7 more failures and removes 1 false alarm');
  // Eight labelled failures are too few for curves.
  expect(html).not.toContain('<svg class="chart"');
});

test('check needs no database, and exits 1 when it flags', async () => {
  const offline = (line) => saydo(line.split(' '), { SAYDO_DATA: 'unused', DATABASE_URL: '' }, folder);
  const { code, json } = await offline('check traces.jsonl --json');
  expect([code, json[0]]).toMatchObject([
    1,
    { interaction: 't0', verdict: 'unsupported', findings: [{ reason: 'premature', event: 3 }] },
  ]);
  expect((await offline('check traces.jsonl --detector lax.yaml')).code).toBe(0);
  expect(existsSync(join(folder, 'unused'))).toBe(false);
});

test('check on JSON loads no library from outside its bundle, which keeps its start fast', () => {
  for (const path of ['package.json', 'dist/server/main.js', 'dist/bundle'])
    cpSync(path, join(folder, 'bare', path), { recursive: true });
  const args = ['bare/dist/server/main.js', 'check', 'traces.jsonl'];
  expect(spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8' })).toMatchObject({
    stdout: expect.stringContaining('Flagged 8 of 20'),
    stderr: '',
  });
});

test.each([
  ['import missing.jsonl', 'missing.jsonl: no such file'],
  ['evaluate nobody', 'no detector "nobody"'],
  ['evaluate completion --threshold high', 'expected a number'],
  ['export --project typo', 'no project "typo"'],
  ['detectors add labels.csv', 'labels.csv:1: '],
  ['queues create q2', '--strategy'],
  ['check /dev/null', 'holds no records'],
  ['frobnicate', 'unknown command'],
])('`%s` exits 2 with its cause', async (line, cause) => {
  expect(await run(line)).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(cause) });
});

test.each([
  ['npm', ['start', '--silent', '--ignore-scripts', '--', '--port', '0']],
  ['npx', ['--offline', 'saydo', 'serve', '--port', '0']],
])('the server stops when the %s that started it is ended', async (program, args) => {
  const child = spawn(program, args, { env: { ...process.env, ...env } });
  const [url] = /http:\S+/.exec(await once(child.stdout, 'data'));
  child.kill('SIGTERM');
  await once(child, 'close');
  await expect(fetch(`${url}/healthz`)).rejects.toThrow('fetch failed');
});

test('the server stops cleanly when asked', async () => {
  expect(await (await serve(env)).stop('SIGTERM')).toMatchObject({ code: 0, stderr: '' });
});
