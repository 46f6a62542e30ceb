import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readInteractions } from '../../../../server/importers/index.js';
import { pairCalls } from '../../../../server/core/calls.js';
import { importInteractions } from '../../../../server/features/ingest/import-interactions.js';
import { rebuildTraces } from '../../../../server/features/ingest/telemetry/rebuild-traces.js';
import { collect, file } from '../../../support/records.js';
import { useServer } from '../../../support/server.js';
import { capture, judge, post, postCapture, stored, story } from '../../../support/telemetry.js';

const bench = useServer();

const FILES = readdirSync('fixtures/otlp', { recursive: true }).filter((name) =>
  /\.(json|pb|gz)$/.test(name),
);
const nameOf = (path) => path.replace(/(\/\d+|\.logs)?\.(json|pb)(\.gz)?$/, '');
const NAMES = [...new Set(FILES.map(nameOf))];
const filesOf = (name, encoding = '') =>
  FILES.filter((path) => nameOf(path) === name && path.includes(encoding));
const shuffled = (items, seed) =>
  fc.sample(fc.shuffledSubarray(items, { minLength: items.length }), { seed, numRuns: 1 })[0];

const [SYSTEM, ASK, CALL, PENDING, CLAIM, ...LATER] = [
  'system: You are a support agent.',
  'user: Please refund order_42.',
  'call issue_refund {"order_id":"order_42"}',
  'result {"state":"pending"}',
  'assistant: Your refund is complete.',
  'user: Thanks. When will I see the money?',
  'assistant: It should reach your card within 5 business days.',
];
const FILLER = Array.from({ length: 70 }, (_, n) => `${n % 2 ? 'assistant' : 'user'}: filler ${n}`);

/** The captures that hold less than the whole conversation: its events, its gaps and the verdict. */
const PARTIAL = {
  'otel-manual.truncated': [[CALL, PENDING, CLAIM], ['unreadable_messages'], 'unsupported'],
  'traceloop.responses': [[ASK, PENDING, CLAIM, ...LATER], undefined, 'insufficient_evidence'],
  'openinference-openai.nocontent': [[], ['no_content'], 'no_claim'],
  'otel-openai.nocontent': [
    ['system: ', 'user: ', 'call issue_refund null', 'assistant: ', 'user: ', 'assistant: '],
    ['no_content'],
    'no_claim',
  ],
  'openinference-openai.long': [
    [SYSTEM, ...FILLER, ASK],
    ['dropped_attributes', 'earlier_turns'],
    'no_claim',
  ],
  'otel-values': [[], ['no_content'], 'no_claim'],
};
const TOOL_SPAN_FAILS = /^(otel-manual|openinference-langchain|vercel|langfuse)/;

function expectNormal(name, interaction) {
  const [sdk, variant = 'pending'] = name.split('.');
  expect(interaction.id).toBe(`sess-${sdk}-${variant}`);
  const throws = variant === 'throws';
  const failure = new RegExp(`^${TOOL_SPAN_FAILS.test(name) ? 'error' : 'result'} .*payment gateway timeout`);
  const whole = [SYSTEM, ASK, CALL, throws ? expect.stringMatching(failure) : PENDING, CLAIM, ...LATER];
  const [events, gaps, verdict] = PARTIAL[name] ?? [whole, undefined, 'unsupported'];
  expect(story(interaction)).toEqual(events);
  expect(interaction.attributes['saydo.gaps']).toEqual(gaps);
  expect(interaction.evidence_complete === false).toBe(Boolean(gaps));
  expect(judge(interaction).verdict).toBe(verdict);

  const { calls, orphans } = pairCalls(interaction.events);
  expect(orphans).toHaveLength(name === 'traceloop.responses' ? 1 : 0);
  if (sdk !== 'traceloop-legacy') for (const { call } of calls) expect(call.id).toBe('call_refund_1');
  if (/langchain|bare|long|values/.test(name)) return;
  expect(interaction).toMatchObject({ release: '2026.10.28.2', intent: 'refund_order' });
  expect(interaction.attributes).toMatchObject({
    'app.agent.outcome': throws ? 'failed' : 'pending',
    'app.agent.user_confirmed': false,
  });
  expect(interaction.attributes['app.agent.receipt_id']).toBe(throws ? undefined : 'refund_r42');
}

async function importAll(scope, paths) {
  for (const path of paths) {
    const { summary } = await importInteractions(scope, file(capture(path), path));
    expect([path, summary.rejected]).toEqual([path, []]);
  }
}

function expectAllNormal(interactions) {
  expect(interactions).toHaveLength(NAMES.length);
  for (const name of NAMES) {
    const [sdk, variant = 'pending'] = name.split('.');
    expectNormal(
      name,
      interactions.find(({ id }) => id === `sess-${sdk}-${variant}`),
    );
  }
}

describe.each(NAMES)('%s', (name) => {
  test('makes its conversation without a database', async () => {
    const paths = filesOf(name, '.json');
    const bytes = paths.length === 1 ? capture(paths[0]) : Buffer.from(paths.map(capture).join('\n'));
    const [item, ...others] = await collect(readInteractions([bytes]));
    expect(others).toEqual([]);
    expectNormal(name, item.value.interaction);
  });
});

const byId = (interactions) => interactions.toSorted((a, b) => a.id.localeCompare(b.id));

test('every capture gives the same by file and over HTTP, in any order and with repeats', async () => {
  const [byFile, overHttp] = [await bench.project(), await bench.project()];
  await importAll(
    byFile,
    shuffled(
      FILES.filter((path) => path.includes('.pb')),
      1,
    ),
  );
  const expected = byId(await stored(byFile));
  expectAllNormal(expected);

  for (const path of shuffled([...FILES, ...FILES], 2)) {
    const response = await postCapture(bench.url, overHttp, path);
    expect([path, response.status, await response.text()]).toEqual([
      path,
      200,
      path.includes('.pb') ? '' : '{}',
    ]);
  }
  expect(byId(await stored(overHttp))).toEqual(expected);

  for (const path of FILES.filter((one) => /^(traceloop|otel-openai)\.(logs\.)?json|gzip.json/.test(one))) {
    const { summary } = await importInteractions(byFile, file(capture(path)));
    expect([path, summary]).toEqual([
      path,
      { created: 0, updated: 0, unchanged: 1, rejected: [], warnings: [] },
    ]);
  }
}, 600_000);

test('one span at a time, with rebuilds between, ends in the same conversations', async () => {
  const scope = await bench.project();
  const requests = FILES.filter((path) => path.endsWith('.json')).flatMap((path) => {
    const { resourceSpans } = JSON.parse(capture(path));
    if (!resourceSpans) return [() => postCapture(bench.url, scope, path)];
    return resourceSpans.flatMap(({ resource, scopeSpans }) =>
      scopeSpans.flatMap(({ scope: library, spans }) =>
        spans.map(
          (span) => () =>
            post(bench.url, scope, {
              resourceSpans: [{ resource, scopeSpans: [{ scope: library, spans: [span] }] }],
            }),
        ),
      ),
    );
  });
  for (const [index, send] of shuffled(requests, 3).entries()) {
    expect((await send()).status).toBe(200);
    if (index % 15 === 0) await rebuildTraces(scope);
  }
  const interactions = await stored(scope);
  // The gzipped capture has no plain twin.
  await importAll(scope, filesOf('otel-manual.gzip', '.json'));
  expect(interactions).toHaveLength(NAMES.length - 1);
  expectAllNormal(await stored(scope));
});
