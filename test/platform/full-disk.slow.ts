import fs from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/cleanup.js';
import { saydo, saydoProcess, serve } from '../support/cli.js';
import { emptyDatabase } from '../support/database.js';
import { jsonLines, range, refund } from '../support/records.js';
import { requestsTo } from '../support/requests.js';

/** A disk on which the embedded engine's writes can be made to fail. */
function disk(env) {
  const flag = join(scratchFolder(), 'full');
  const preload = JSON.stringify(resolve('test/support/full-disk.cjs'));
  return {
    env: { ...env, FULL_DISK: flag, NODE_OPTIONS: `--require ${preload}` },
    fill: (files) => fs.writeFileSync(flag, files),
    free: () => fs.rmSync(flag),
  };
}

const FULL = /disk is full/;

test('a log that cannot be written ends the engine, which says why and comes back with every label', async () => {
  const { env, fill, free } = disk((await emptyDatabase('embedded')).env);
  const { url, stop } = await serve(env);
  const { api, label } = requestsTo(url);
  await api('interactions', jsonLines(range(3).map((n) => refund(`t${n}`))));
  await api('queues', '{"name": "q", "strategy": "random"}');

  expect((await label('before'))[0]).toBe(200);
  fill('pg_wal');
  for (const note of ['ends the engine', 'finds it unable to start'])
    expect(await label(note)).toEqual([503, expect.stringMatching(FULL)]);
  free();
  await expect.poll(async () => (await fetch(`${url}/healthz`)).status).toBe(200);
  expect((await label('between'))[0]).toBe(200);

  fill('pg_wal');
  const command = await saydoProcess(['import', '-'], env, '.', jsonLines([refund('beside the server')]));
  expect(command).toMatchObject({ code: 3, stderr: expect.stringMatching(FULL) });
  free();
  await expect.poll(async () => (await fetch(`${url}/healthz`)).status).toBe(200);
  expect((await label('after'))[0]).toBe(200);

  expect((await stop('SIGTERM')).code).toBe(0);
  const { json } = await saydo(['labels', 'export', '--json'], env);
  expect(json.map(({ note }) => note)).toEqual(['before', 'between', 'after']);
});

test('on a nearly full disk, the server starts, pages and exports go on, and writing waits for room and says why', async () => {
  const { env, fill, free } = disk((await emptyDatabase('embedded')).env);
  await saydo(['import', '-'], env, '.', jsonLines(range(3).map((n) => refund(`t${n}`))));
  await saydo(['queues', 'create', 'q', '--strategy', 'random'], env);
  await (await serve(env)).stop('SIGTERM');

  fill('nearly');
  const { url, stop } = await serve(env);
  const { label } = requestsTo(url);
  expect(await label('refused')).toEqual([503, expect.stringMatching(FULL)]);
  for (const page of ['', '/interactions', '/interactions/t1', '/evaluate'])
    expect((await fetch(`${url}/projects/default${page}`)).status).toBe(200);
  expect((await saydo(['export', '--json'], env)).json).toHaveLength(3);
  free();
  expect((await label('saved'))[0]).toBe(200);
  expect((await stop('SIGTERM')).code).toBe(0);
});

test.each(['base', 'pg_wal'])(
  'a first start with no room for %s says so, and the next one works',
  async (files) => {
    const { env, fill, free } = disk({ SAYDO_DATA: scratchFolder(), DATABASE_URL: '' });
    fill(`/${files}/`);
    expect(await saydoProcess(['export'], env)).toMatchObject({
      code: 3,
      stderr: expect.stringMatching(FULL),
    });
    free();
    expect(await saydo(['export', '--json'], env)).toMatchObject({ code: 0, json: [] });
  },
);
