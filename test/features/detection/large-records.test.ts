import { expect, test } from 'vitest';
import { selectResults } from '../../../server/features/detection/queries/results.js';
import { runDetector } from '../../../server/features/detection/run.js';
import { findVersion } from '../../../server/features/detection/versions.js';
import { exportInteractions, findRevision } from '../../../server/features/revisions/index.js';
import { addRecords, collect, refund } from '../../support/records.js';
import { useWorkbench } from '../../support/workbench.js';

const bench = useWorkbench();

async function resultOf(scope, detector, id) {
  const version = await findVersion(scope, detector);
  await runDetector(scope, version);
  const revision = await findRevision(scope, id);
  return (await selectResults(scope.db, revision.id, [version.id])).get(version.id);
}

test('a large record is judged and exported like a small one', async () => {
  const scope = await bench.project();
  const attributes = { padding: 'word '.repeat(100_000) };
  await addRecords(scope, [refund('small', 'pending'), refund('large', 'pending', { attributes })]);
  const result = await resultOf(scope, 'completion', 'large');
  expect(result.verdict).toBe('unsupported');
  expect(result).toEqual(await resultOf(scope, 'completion', 'small'));
  const exported = (await collect(exportInteractions(scope))).map((line) => JSON.parse(line));
  expect(exported).toMatchObject([{ id: 'small' }, { id: 'large', attributes }]);
});

test('a record of over a million values is rejected alone, and commas in text do not count', async () => {
  const scope = await bench.project();
  const summary = await addRecords(scope, [
    refund('many', 'completed', { attributes: { list: Array.from({ length: 1_000_001 }).fill(0) } }),
    refund('text', 'completed', { attributes: { text: `\\"${','.repeat(1_000_001)}` } }),
  ]);
  expect(summary).toMatchObject({
    created: 1,
    rejected: [{ line: 1, message: 'the JSON holds over a million values' }],
  });
});
