// Times how fast 1 and 2 workers run every live version on a backlog, on the Postgres server in DATABASE_URL.
// Usage, after a build: node test/benchmarks/workers.mjs [INTERACTIONS]
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as pause } from 'node:timers/promises';
import pg from 'pg';
import { demoCases } from '../../dist/server/demo/index.js';

const SIZE = Number(process.argv[2] ?? 10_000);
const MAIN = 'dist/server/main.js';
const NAME = `saydo_benchmark_${process.pid}`;

async function connect(url) {
  const client = new pg.Client(url);
  await client.connect();
  return client;
}

const urlOf = (name) => Object.assign(new URL(process.env.DATABASE_URL), { pathname: `/${name}` }).href;
const envOf = (name) => ({ ...process.env, DATABASE_URL: urlOf(name) });

async function time(name, count) {
  const db = await connect(urlOf(name));
  const workers = Array.from({ length: count }, () =>
    spawn(process.execPath, [MAIN, 'worker'], { env: envOf(name), stdio: ['ignore', 'pipe', 'inherit'] }),
  );
  await Promise.race(workers.map(({ stdout }) => once(stdout, 'data')));
  const start = performance.now();
  while ((await db.query('select from batches limit 1')).rowCount) await pause(100);
  const seconds = (performance.now() - start) / 1000;
  for (const worker of workers) worker.kill();
  await Promise.all(workers.map((worker) => once(worker, 'close')));
  const { rows } = await db.query('select count(*) as results from results');
  await db.end();
  const rate = Math.round(SIZE / seconds);
  console.log(
    `${count} at work: ${seconds.toFixed(1)} s, ${rate} interactions/s, ${rows[0].results} results`,
  );
}

const cases = demoCases();
const input = Array.from({ length: SIZE }, (_, n) =>
  JSON.stringify({ ...cases[n % cases.length].interaction, id: `i${n}` }),
).join('\n');
const server = await connect(process.env.DATABASE_URL);
try {
  await server.query(`create database ${NAME}_1`);
  execFileSync(process.execPath, [MAIN, 'import', '-'], { env: envOf(`${NAME}_1`), input });
  await server.query(`create database ${NAME}_2 template ${NAME}_1`);
  for (const count of [1, 2]) await time(`${NAME}_${count}`, count);
} finally {
  for (const count of [1, 2]) await server.query(`drop database if exists ${NAME}_${count} with (force)`);
  await server.end();
}
