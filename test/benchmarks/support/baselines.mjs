// What the engine needs for the same bytes with no Saydo: a table of a key and a text, compressed as Saydo's is.
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { from as copyFrom } from 'pg-copy-streams';
import { openDurable } from '../../../dist/server/platform/database/embedded/durable.js';
import { seconds } from './figures.mjs';
import { connected, emptyDatabase } from './saydo.mjs';

const TABLE =
  'create table bare (id bigint generated always as identity primary key, document text compression lz4)';
// Neither character occurs in JSON, so each line is one value.
const copy = (source) =>
  `copy bare (document) from ${source} (format csv, quote E'\\x01', delimiter E'\\x02')`;

async function readAndParse(db) {
  for (let after = 0; ;) {
    const { rows } = await db.query('select * from bare where id > $1 order by id limit 500', [after]);
    if (!rows.length) return;
    for (const { document } of rows) JSON.parse(document);
    after = rows.at(-1).id;
  }
}

async function time(db, load) {
  await db.query(TABLE);
  const copied = await seconds(load);
  await db.query('vacuum analyze bare');
  return { copy: copied, read: await seconds(() => readAndParse(db)) };
}

async function copyInBlobs(db, file) {
  let rest = Buffer.alloc(0);
  for await (const chunk of createReadStream(file, { highWaterMark: 5_000_000 })) {
    const end = chunk.lastIndexOf('\n') + 1;
    await db.query(copy(`'/dev/blob'`), [], { blob: new Blob([rest, chunk.subarray(0, end)]) });
    rest = chunk.subarray(end);
  }
}

/** The seconds for a COPY of the file, and for reading and parsing all of it again. */
export async function bare(engine, file) {
  const { DATABASE_URL, SAYDO_DATA } = await emptyDatabase(engine);
  if (DATABASE_URL) {
    return connected(DATABASE_URL, (db) =>
      time(db, () => pipeline(createReadStream(file), db.query(copyFrom(copy('stdin'))))),
    );
  }
  const db = await openDurable(join(SAYDO_DATA, 'postgres'));
  return time(db, () => copyInBlobs(db, file)).finally(() => db.close());
}
