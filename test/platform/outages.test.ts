import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { createQueue } from '../../server/features/review/new-queue.js';
import { findProject } from '../../server/platform/projects.js';
import { serve } from '../support/cli.js';
import { emptyDatabase, open } from '../support/database.js';
import { SERVER_URL } from '../support/needs.js';
import { addRecords, jsonLines, refund } from '../support/records.js';
import { requestsTo } from '../support/requests.js';

/** A server in which storing a label runs `statement` first, until it is mended. */
async function troubled(statement, engine?) {
  const settings = await emptyDatabase(engine);
  const db = await open(settings);
  const scope = await findProject(db, 'default');
  await addRecords(scope, [refund('CANARY-ID')]);
  await createQueue(scope, { name: 'q', strategy: 'random' });
  await sql
    .raw(
      `create function trouble() returns trigger language plpgsql as $$ begin ${statement}; return new; end $$`,
    )
    .execute(db);
  await sql`create trigger trouble before insert on labels for each row execute function trouble()`.execute(
    db,
  );
  const server = await serve({ ...settings.env, SAYDO_LOG: 'info' });
  const label = () => requestsTo(server.url).label('CANARY-NOTE');
  return { server, label, mend: () => sql`drop trigger trouble on labels`.execute(db) };
}

for (const [name, statement, words, engine] of [
  ['a full disk', `raise 'could not extend file' using errcode = 'disk_full'`, 'disk is full'],
  [
    'a server that shuts down',
    'perform pg_terminate_backend(pg_backend_pid()), pg_sleep(5)',
    'connection to the database was lost',
    'server',
  ],
]) {
  test.skipIf(engine && !SERVER_URL)(
    `${name} is named, the input is kept, and saving works again afterwards`,
    async () => {
      const { label, mend } = await troubled(statement, engine);
      expect(await label()).toEqual([503, expect.stringMatching(new RegExp(`${words}.*CANARY-NOTE`, 's'))]);
      await mend();
      expect(await label()).toEqual([200, expect.stringMatching('Saved')]);
    },
  );
}

test('the log is JSON Lines, tells of requests and faults, and holds nothing that users wrote', async () => {
  const { server, label } = await troubled('perform new.note::integer');
  expect((await label())[0]).toBe(500);
  for (const path of ['interactions?q=CANARY-SEARCH', 'interactions/CANARY-ID', 'CANARY-PATH'])
    await (await fetch(`${server.url}/projects/default/${path}`)).text();
  const { stderr } = await server.stop('SIGTERM');
  expect(stderr).not.toMatch('CANARY');
  const lines = stderr
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(lines).toContainEqual(
    expect.objectContaining({ level: 'error', error: expect.objectContaining({ code: '22P02' }) }),
  );
  expect(lines).toContainEqual(
    expect.objectContaining({ level: 'info', route: '/interactions/:id', status: 200 }),
  );
});

test('a shutdown finishes the import that is under way', async () => {
  const server = await serve((await emptyDatabase()).env);
  const api = `${server.url}/api/v1/projects/default/interactions`;
  const { readable, writable } = new TransformStream();
  const writer = writable.getWriter();
  const reply = fetch(api, { method: 'POST', body: readable, duplex: 'half' });
  void writer.write(Buffer.from(jsonLines([refund('first', 'x'.repeat(5000))])));
  await expect
    .poll(async () => (await fetch(`${server.url}/projects/default/imports`)).text())
    .toMatch('request');
  const stopped = server.stop('SIGTERM');
  await expect
    .poll(() =>
      fetch(`${server.url}/healthz`).then(
        () => 'up',
        () => 'down',
      ),
    )
    .toBe('down');
  await writer.write(Buffer.from(jsonLines([refund('last')])));
  await writer.close();
  expect([await (await reply).json(), await stopped]).toMatchObject([{ created: 2 }, { code: 0 }]);
});
