import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../support/cleanup.js';
import { saydo, serve } from '../../support/cli.js';
import { emptyDatabase, open } from '../../support/database.js';
import { chat, jsonLines, range } from '../../support/records.js';

test('an import that meets a file size limit says so, and how many records it had stored', async () => {
  const settings = await emptyDatabase();
  const db = await open(settings);
  await sql`create function trouble() returns trigger language plpgsql as $$ begin
    raise 'could not extend file "base/5/1": File too large' using errcode = 'XX000'; end $$`.execute(db);
  await sql`create trigger trouble before insert on interactions
    for each row when (new.external_id = 't200') execute function trouble()`.execute(db);
  const texts = [jsonLines([chat('first')]), jsonLines(range(201).map((n) => chat(`t${n}`)))];
  const said = (stored) =>
    expect.stringMatching(`file size limit[^]*stored ${stored} records. Importing again is safe`);

  const folder = scratchFolder();
  texts.forEach((text, n) => writeFileSync(join(folder, `${n}.jsonl`), text));
  expect(await saydo(['import', folder], settings.env)).toMatchObject({ code: 3, stderr: said(201) });

  const { url } = await serve(settings.env);
  const form = new FormData();
  for (const text of texts) form.append('file', new Blob([text]), 'log.jsonl');
  for (const [path, body, stored] of [
    ['api/v1/projects/default/interactions', texts[1], 200],
    ['projects/default/imports/interactions', form, 201],
  ]) {
    const reply = await fetch(`${url}/${path}`, { method: 'POST', body });
    expect([reply.status, await reply.text()]).toEqual([503, said(stored)]);
  }

  await sql`drop trigger trouble on interactions`.execute(db);
  const { json } = await saydo(['import', folder, '--json'], settings.env);
  expect(json).toMatchObject({ created: 1, unchanged: 201 });
});
