import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { applyMigrations } from '../../../server/platform/database/migrate.js';
import { enterSchemaBefore } from '../../support/earlier-schema.js';
import { lostResult, noCall } from '../../support/monitoring.js';
import { addRecords, chat, refund } from '../../support/records.js';
import { useWorkbench } from '../../support/workbench.js';

const bench = useWorkbench();
const COPIED = [
  'projects',
  'questions',
  'detectors',
  'detector_versions',
  'interactions',
  'revisions',
  'results',
];

test('results from before the monitor get their tools and findings, whatever their text holds', async () => {
  const odd = refund('odd', 'failed \0 \ud800 \\u0000');
  odd.events[1].name = 'issue_refund\0';
  odd.events.push({ type: 'message', role: 'assistant', text: 'I have cancelled your subscription \ud800.' });
  await addRecords(await bench.project(), [
    odd,
    refund('fine'),
    lostResult('lost'),
    noCall('idle'),
    chat('hi'),
  ]);

  await bench.db.transaction().execute(async (db) => {
    const filed = async () => [
      (await sql`select revision_id, claim_tools, claim_verdicts from results order by 1`.execute(db)).rows,
      (await sql`select * from findings order by revision_id, position`.execute(db)).rows,
    ];
    const expected = await filed();
    expect(expected[1]).toHaveLength(4);

    await enterSchemaBefore(db, '009');
    const copies = COPIED.map(
      (table) => `into_${table} as (insert into ${table}
        select (json_populate_record(null::${table}, to_json(t))).* from public.${table} t)`,
    );
    await sql.raw(`with ${copies.join()} select`).execute(db);
    await applyMigrations(db);
    expect(await filed()).toEqual(expected);
  });
});
