// `PGlite.query` plans each statement again and measures every text in a slow loop, so this uses the wire
// protocol directly.
import { parse, protocol, types, type PGlite } from '@electric-sql/pglite';
import type { Reply } from '../pool.js';
import type { Query } from './link.js';

const { serialize } = protocol;
const EXECUTE = Buffer.concat([serialize.describe({ type: 'P' }), serialize.execute({})]);
/** From this length on, text is handed over as bytes, which for Postgres's `text` is the same thing. */
const LONG_TEXT = 200;

/** Returns a function that runs one query at a time. */
export function statementsOn(db: PGlite): (query: Query) => Promise<Reply> {
  const kept = new Map<string, number[]>();
  const send = (message: Uint8Array) => db.execProtocolStream(message, { syncToFs: false });

  /** Prepares the statement, and returns the types of its parameters. */
  async function prepare({ sql, name }: Query): Promise<number[]> {
    await send(serialize.parse({ text: sql, name }));
    const wanted = parse.parseDescribeStatementResults(await send(serialize.describe({ type: 'S', name })));
    if (name) kept.set(name, wanted);
    return wanted;
  }

  function encode(value: unknown, type = 0): string | Uint8Array | null {
    if (value === null || value === undefined) return null;
    if (type === types.TEXT && typeof value === 'string' && value.length >= LONG_TEXT)
      return Buffer.from(value);
    return (db.serializers[type] ?? String)(value);
  }

  return async (query) => {
    try {
      const wanted = kept.get(query.name ?? '') ?? (await prepare(query));
      const values = query.parameters.map((value, at) => encode(value, wanted[at]));
      await send(serialize.bind({ statement: query.name, values }));
      const messages = await send(EXECUTE);
      const { command = '', rowCount = 0, rows = [] } = parse.parseResults(messages, db.parsers)[0] ?? {};
      return { command, rowCount, rows };
    } finally {
      // Outside a transaction this is what commits, so its failure is the query's.
      await send(serialize.sync());
    }
  };
}
