import { sql } from 'kysely';
import { exportInteractions } from '../../server/features/revisions/revisions.js';
import { importReceipts } from '../../server/features/ingest/receipts/import-receipts.js';
import { collect, file } from './records.js';

/** Those of the values that any row of any table holds, in any letter case, each with the table's name. */
export async function storedOf(db, values) {
  const tables = await sql`select tablename from pg_tables where schemaname = 'public'`.execute(db);
  const found = [];
  for (const { tablename } of tables.rows) {
    const { rows } = await sql`select t::text as row from ${sql.table(tablename)} t`.execute(db);
    const dump = rows.map(({ row }) => row.toLowerCase()).join('\n');
    found.push(
      ...values
        .filter((value) => dump.includes(value.toLowerCase()))
        .map((value) => `${tablename}: ${value}`),
    );
  }
  return found;
}

export const addReceipts = async (scope, content) => (await importReceipts(scope, file(content))).summary;

export const exported = async (scope, all = false) =>
  (await collect(exportInteractions(scope, all))).map((line) => JSON.parse(line));

/** A request, one call with its result, and the assistant's answer. */
export function errand(id, { asks = 'Please do it.', tool = 'issue_refund', args = {}, result = {}, says }) {
  return {
    id,
    events: [
      { type: 'message', role: 'user', text: asks },
      { type: 'tool_call', id: 'c1', name: tool, arguments: args },
      { type: 'tool_result', call_id: 'c1', content: result },
      { type: 'message', role: 'assistant', text: says },
    ],
  };
}
