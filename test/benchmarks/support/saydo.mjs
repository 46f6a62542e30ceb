// Databases and processes of the benchmark's own, which are removed when a part ends.
import { execFile, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as pause } from 'node:timers/promises';
import { promisify } from 'node:util';
import pg from 'pg';

export const MAIN = 'dist/server/main.js';
const cleanups = [];

export const ENGINE_NAMES = { embedded: 'the embedded engine', server: 'a Postgres server' };

export function atEnd(cleanup) {
  cleanups.push(cleanup);
}

export async function cleanUp() {
  while (cleanups.length) await cleanups.pop()();
}

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'saydo-bench-'));
  atEnd(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function connected(url, work) {
  const client = new pg.Client(url);
  await client.connect();
  return work(client).finally(() => client.end());
}

const onServer = (sql) => connected(process.env.DATABASE_URL, (client) => client.query(sql));

/** The settings of a new database, as environment variables. */
export async function emptyDatabase(engine) {
  if (engine === 'embedded') return { DATABASE_URL: '', SAYDO_DATA: scratchFolder() };
  const name = `saydo_bench_${randomBytes(6).toString('hex')}`;
  await onServer(`create database ${name}`);
  atEnd(() => onServer(`drop database ${name} with (force)`));
  return { DATABASE_URL: Object.assign(new URL(process.env.DATABASE_URL), { pathname: `/${name}` }).href };
}

/** The same, with Saydo's tables. */
export async function newDatabase(engine) {
  const env = await emptyDatabase(engine);
  await saydo(env, ['export']);
  return env;
}

/** Starts a program, and returns it with a promise of its end and a way to end it. */
export function start(program, args, options) {
  const child = spawn(program, args, options);
  const ended = once(child, 'close');
  const stop = () => (child.kill(), ended);
  atEnd(stop);
  return { child, ended, stop };
}

export function launch(env, args, output = 'ignore') {
  return start(process.execPath, [MAIN, ...args], {
    env: { ...process.env, ...env },
    stdio: ['pipe', output, 'pipe'],
  });
}

/** The resident memory of a process and its helpers. What they share, such as Node itself, counts in each. */
async function megabytesOf(pid) {
  const { stdout } = await promisify(execFile)('ps', ['-A', '-o', 'pid=,ppid=,rss=']);
  const rows = stdout.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  return rows.reduce(
    (sum, [own, parent, kilobytes]) => sum + ([own, parent].includes(pid) ? kilobytes / 1024 : 0),
    0,
  );
}

/** Runs a command, and returns its seconds from start to exit and the most memory that it was seen to hold. */
export async function saydo(env, args, input) {
  const started = performance.now();
  const { child, ended } = launch(env, args);
  child.stdin.end(input);
  let megabytes = 0;
  const sampling = setInterval(
    () => void megabytesOf(child.pid).then((now) => (megabytes = Math.max(megabytes, now))),
    500,
  );
  const [errors, [code]] = await Promise.all([text(child.stderr), ended]);
  clearInterval(sampling);
  if (code !== 0) throw new Error(`saydo ${args.join(' ')} failed: ${errors}`);
  return { seconds: (performance.now() - started) / 1000, megabytes };
}

export async function serve(env) {
  const { child, ended, stop } = launch(env, ['serve', '--port', '0'], 'pipe');
  child.stderr.pipe(process.stderr);
  const [url] = /http:\S+/.exec(await Promise.race([once(child.stdout, 'data'), ended])) ?? [];
  if (!url) throw new Error('The server did not start.');
  return { url, stop };
}

/** The body of a reply that must succeed. */
export async function ask(url, options) {
  const response = await fetch(url, options);
  const body = await response.text();
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${body.slice(0, 300)}`);
  return body;
}

/** Waits until every live detector has judged all that has arrived. */
export async function caughtUp(url) {
  while (/^saydo_waiting_revisions.* [1-9]\d*$/m.test(await ask(`${url}/metrics`))) await pause(500);
}
