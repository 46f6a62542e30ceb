import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/cleanup.js';
import { launch, saydo, saydoProcess, serve } from '../support/cli.js';
import { emptyDatabase, unmigratedDatabase } from '../support/database.js';
import { ENGINE } from '../support/needs.js';
import { randomInts } from '../support/random.mjs';
import { chat, jsonLines, range, refund } from '../support/records.js';
import { requestsTo } from '../support/requests.js';

const ROUNDS = Number(process.env.SAYDO_TEST_KILLS ?? 2);
const timeout = 120_000 * (ROUNDS + 1);
const random = randomInts(9);

test(
  `what was acknowledged survives ${ROUNDS} kills during labelling and importing`,
  { timeout },
  async () => {
    const { env } = await emptyDatabase();
    let server = await serve(env);
    const api = (path, body) => requestsTo(server.url).api(path, body);
    await api('interactions', jsonLines(range(20).map((n) => refund(`t${n}`))));
    await api('queues', '{"name": "q", "strategy": "random"}');

    const [notes, ids] = [[], []];
    async function label(note) {
      const body = new URLSearchParams({ label: 'supported', guideline: '1', note });
      const reply = await fetch(`${server.url}/projects/default/queues/q/review/${random(1, 20)}`, {
        method: 'POST',
        body,
        redirect: 'manual',
      });
      expect(reply.status).toBe(303);
      notes.push(note);
    }
    async function send(batch) {
      const records = range(30).map((n) => refund(`${batch}-${n}`));
      expect(await (await api('interactions', jsonLines(records))).json()).toMatchObject({ created: 30 });
      ids.push(...records.map(({ id }) => id));
    }
    /** Until the connection breaks, which `fetch` reports as a TypeError. */
    async function repeat(work, round) {
      try {
        for (let n = 0; ; n++) await work(`${round}.${n}`);
      } catch (error) {
        if (!(error instanceof TypeError)) throw error;
      }
    }

    for (const round of range(ROUNDS)) {
      const before = [notes.length, ids.length];
      const working = Promise.all([repeat(label, round), repeat(send, round)]);
      await expect.poll(() => notes.length > before[0] && ids.length > before[1]).toBe(true);
      await pause(random(0, 500));
      await server.stop('SIGKILL');
      await working;
      server = await serve(env);
    }
    const stored = async (...args) => (await saydo([...args, '--json'], env)).json;
    const [labels, interactions] = [await stored('labels', 'export'), await stored('export')];
    expect(labels.map(({ note }) => note)).toEqual(expect.arrayContaining(notes));
    expect(new Set(labels.map(({ note }) => note)).size).toBe(labels.length);
    const present = new Set(interactions.map(({ id }) => id));
    expect(ids.filter((id) => !present.has(id))).toEqual([]);
  },
);

test(`the database opens after ${ROUNDS} kills during its first start`, { timeout }, async () => {
  const fresh = async () =>
    ENGINE === 'embedded'
      ? { SAYDO_DATA: scratchFolder(), DATABASE_URL: '' }
      : (await unmigratedDatabase()).env;
  const opens = async (env) =>
    expect(await saydoProcess(['export', '--json'], env)).toMatchObject({ code: 0, json: [] });
  // The kills are spread over the time that a first start takes on this machine.
  const began = performance.now();
  await opens(await fresh());
  const takes = performance.now() - began;
  for (const round of range(ROUNDS)) {
    const env = await fresh();
    const { child, ended } = launch(['export'], env, '.');
    await pause(takes * (0.3 + (0.7 * (round + 0.5)) / ROUNDS));
    child.kill('SIGKILL');
    await ended;
    await opens(env);
  }
});

test.runIf(ENGINE === 'embedded')(
  'commands that start at once on a half-made folder lose nothing',
  async () => {
    const folder = scratchFolder();
    const env = { SAYDO_DATA: join(folder, 'data'), DATABASE_URL: '' };
    fs.mkdirSync(join(folder, 'data/postgres.new/base'), { recursive: true });
    const imports = range(3).map((n) => {
      fs.writeFileSync(join(folder, `${n}.jsonl`), jsonLines(range(250).map((id) => chat(`${n}-${id}`))));
      return saydoProcess(['import', `${n}.jsonl`, '--json'], env, folder);
    });
    expect((await Promise.all(imports)).map(({ json, stderr }) => json?.created ?? stderr)).toEqual([
      250, 250, 250,
    ]);
    expect((await saydo(['export', '--json'], env)).json).toHaveLength(750);
  },
);
