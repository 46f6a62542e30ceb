// Times the rule workshop over HTTP, on 2,000 labelled interactions in a new embedded database.
// Usage, after a build: node test/benchmarks/workshop.mjs [RECORDS.jsonl LABELS.csv]
// The records, by default the demo's, are repeated under new ids.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { demoCases } from '../../dist/server/demo/index.js';

const SIZE = 2000;
const MAIN = 'dist/server/main.js';
const RULE = 'name: completion\nkind: completion\n';
const EDITS = {
  threshold: (n) => `threshold: 0.${n + 5}`,
  state: (n) => `options: {states: {pending: [${['tray', 'ok', 'cancelled', 'r9', 'posted'][n]}]}}`,
  phrase: (n) =>
    `options: {actions: {refund: {phrases: [${['squared', 'has been', 'sorted', 'done', 'refund'][n]}]}}}`,
  'paths, which bear on every call': (n) => `options: {paths: {state: [data.state${n}]}}`,
};

function readCases(records, labels) {
  if (!records) return demoCases();
  const byId = new Map(parse(readFileSync(labels), { columns: true }).map((row) => [row.interaction, row]));
  const lines = readFileSync(records, 'utf8').trim().split('\n');
  return lines.map((line) => JSON.parse(line)).map((one) => ({ ...byId.get(one.id), interaction: one }));
}

const cases = readCases(...process.argv.slice(2));
const env = { ...process.env, DATABASE_URL: '', SAYDO_DATA: mkdtempSync(join(tmpdir(), 'saydo-')) };
function load(command, line) {
  const lines = Array.from({ length: SIZE }, (_, n) =>
    JSON.stringify(line(cases[n % cases.length], `i${n}`)),
  );
  execFileSync(process.execPath, [MAIN, ...command, '-'], { env, input: lines.join('\n') });
}
load(['import'], ({ interaction }, id) => ({ ...interaction, id }));
load(['labels', 'import', '--source', 'model'], ({ label, reason }, id) => ({
  interaction: id,
  label,
  reason,
}));

const server = spawn(process.execPath, [MAIN, 'serve', '--port', '0'], { env });
try {
  const [origin] = /http:\/\/[\d.:]+/.exec(await once(server.stdout, 'data'));
  async function time(path, fields) {
    const start = performance.now();
    const post = fields && {
      method: 'POST',
      body: new URLSearchParams(fields),
      headers: { 'HX-Request': 'true' },
    };
    const response = await fetch(`${origin}/projects/default/${path}`, post);
    const text = await response.text();
    if (response.status !== 204 && !text.includes('2,000 labelled')) throw new Error(text);
    return (performance.now() - start) / 1000;
  }
  console.log(`opening the page: ${(await time('rule?from=completion')).toFixed(2)} s`);
  console.log(`its warm-up: ${(await time('rule/prepare', { base: 'completion@1' })).toFixed(2)} s`);
  for (const [name, edit] of Object.entries(EDITS)) {
    const times = [];
    for (let n = 0; n < 5; n++) times.push(await time('rule/try', { source: RULE + edit(n) }));
    times.sort((a, b) => a - b);
    console.log(`${name}: median ${times[2].toFixed(2)} s, slowest ${times[4].toFixed(2)} s`);
  }
} finally {
  server.kill();
  await once(server, 'close');
  rmSync(env.SAYDO_DATA, { recursive: true });
}
