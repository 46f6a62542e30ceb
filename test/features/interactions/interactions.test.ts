import { expect, test } from 'vitest';
import { importInteractions } from '../../../server/features/ingest/import-interactions.js';
import { findImport, listImports } from '../../../server/features/ingest/imports.js';
import { filterSchema } from '../../../server/features/interactions/filter.js';
import { inspectInteraction } from '../../../server/features/interactions/inspect.js';
import { listInteractions } from '../../../server/features/interactions/listing.js';
import { exportInteractions } from '../../../server/features/revisions/revisions.js';
import {
  addLabels,
  addRecords,
  chat,
  collect,
  file,
  jsonLines,
  range,
  refund,
} from '../../support/records.js';
import { useWorkbench } from '../../support/workbench.js';

const bench = useWorkbench();
const exported = async (scope, all = false) => (await collect(exportInteractions(scope, all))).join('');

test('counts add up across batches, and a second import changes nothing', async () => {
  const scope = await bench.project();
  const text = `${jsonLines(range(450).map((id) => chat(`t${id}`)))}oops\n`;
  const rejected = [{ file: 'input', line: 451, message: expect.stringContaining('not valid JSON') }];
  const { id, summary } = await importInteractions(scope, file(text));
  expect(summary).toEqual({ created: 450, updated: 0, unchanged: 0, rejected, warnings: [] });
  expect(await findImport(scope, id, 1)).toMatchObject({
    run: { state: 'done', created: 450, rejected: 1 },
    rejections: [{ line: 451 }],
  });
  expect(await addRecords(scope, text)).toEqual({
    created: 0,
    updated: 0,
    unchanged: 450,
    rejected,
    warnings: [],
  });
});

test('changed content makes a revision, and an export of all revisions rebuilds them, once', async () => {
  const [scope, copy] = [await bench.project(), await bench.project()];
  const history = [refund('a', 'pending'), refund('a', 'pending'), refund('a'), refund('a', 'pending')];
  expect(await addRecords(scope, history)).toMatchObject({ created: 1, updated: 2, unchanged: 1 });
  const all = await exported(scope, true);
  expect(await addRecords(copy, all)).toMatchObject({ created: 1, updated: 2 });
  expect(await addRecords(copy, all)).toMatchObject({ updated: 0, unchanged: 3 });
  expect(await exported(copy, true)).toBe(all);
  expect(JSON.parse(await exported(scope))).toEqual(refund('a', 'pending'));
});

test('NUL, lone surrogates, __proto__ and 64-bit numbers come back exactly', async () => {
  const scope = await bench.project();
  const line = String.raw`{"id":"a{\"b,","events":[{"type":"message","role":"user","text":"\u0000 \ud800 \\u0000"},{"type":"tool_call","id":"c","name":"x\u0000{\",\\","arguments":{"__proto__":{"n":9007199254740993}}}]}`;
  expect(await addRecords(scope, line)).toMatchObject({ created: 1 });
  expect(await exported(scope)).toBe(`${line}\n`);
  expect(await addRecords(scope, line)).toMatchObject({ unchanged: 1 });
  expect(await addRecords(scope, line.replace('993', '992'))).toMatchObject({ updated: 1 });
});

test('an import that breaks off keeps its committed batches and says so', async () => {
  const scope = await bench.project();
  function* bytes() {
    yield Buffer.from(jsonLines(range(250).map((id) => chat(`t${id}`))));
    throw new Error('the disk went away');
  }
  await expect(importInteractions(scope, { name: 'big', bytes: bytes() })).rejects.toThrow('went away');
  expect(await listImports(scope)).toMatchObject([{ state: 'failed', created: 200 }]);
});

test('search and filters find exactly what they name, within the project', async () => {
  const scope = await bench.project();
  await addRecords(await bench.project(), [refund('elsewhere')]);
  await addRecords(scope, [
    refund('ok', 'completed', { release: 'r1', tenant: 'x', started_at: '2026-01-03' }),
    refund('bad', 'pending', { release: 'r2', tenant: 'x', started_at: '2026-01-02' }),
    chat('talk', 'ÉCLAIRS are 100% off', { release: 'r2', started_at: '2026-01-01' }),
  ]);
  await addLabels(scope, 'interaction,label\nbad,unsupported');
  const cases = [
    [{}, 'ok bad talk'],
    [{ q: 'PENDING order_42' }, 'bad'],
    [{ q: 'éclairs' }, 'talk'],
    [{ q: '"are 100%"' }, 'talk'],
    [{ q: '"100% are"' }, ''],
    [{ q: 'assistant' }, ''],
    [{ q: "\0'; --" }, ''],
    [{ label: 'unsupported' }, 'bad'],
    [{ label: 'none' }, 'ok talk'],
    [{ verdict: 'no_claim' }, 'talk'],
    [{ tool: 'issue_refund' }, 'ok bad'],
    [{ release: 'r2', tenant: 'x' }, 'bad'],
  ];
  for (const [filter, ids] of cases) {
    const { interactions } = await listInteractions(scope, filterSchema.parse(filter));
    expect([filter, interactions.map(({ id }) => id).join(' ')]).toEqual([filter, ids]);
  }
});

test('an interaction shows its findings in order, and a trust score from the live detectors', async () => {
  const scope = await bench.project();
  const record = refund('a', 'pending');
  record.events.splice(1, 0, { type: 'message', role: 'assistant', text: 'I have cancelled order_42.' });
  await addRecords(scope, [record]);
  const { marks, trust } = await inspectInteraction(scope, 'a');
  expect(marks[0]).toMatchObject({
    number: 1,
    flag: true,
    event: 1,
    detector: 'completion@1',
    reason: 'no_action',
  });
  expect(marks).toContainEqual(expect.objectContaining({ event: 4, reason: 'premature' }));
  expect(trust.parts[0]).toEqual({ detector: 'completion@1', severity: 'high', points: 60 });
  expect(trust.score).toBe(100 - trust.parts.reduce((sum, { points }) => sum + points, 0));
});

test('a log that repeats an id imports again without change, and a real return makes a revision', async () => {
  const scope = await bench.project();
  const log = [
    refund('a', 'pending', { revision: 'f00' }),
    ...range(250).map((id) => chat(`t${id}`)),
    refund('a'),
  ];
  await addRecords(scope, log);
  expect(await addRecords(scope, log)).toMatchObject({ updated: 0, unchanged: 252 });
  expect(await addRecords(scope, [...log, refund('a', 'failed')])).toMatchObject({
    updated: 1,
    unchanged: 252,
  });
  expect(await addRecords(scope, [log[0]])).toMatchObject({ updated: 1, unchanged: 0 });
  expect((await inspectInteraction(scope, 'a')).revision).toMatchObject({
    number: 4,
    interaction: { attributes: { revision: 'f00' } },
  });
});
