import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { KINDS } from '../../server/detectors/index.js';
import { compileRule } from '../../server/detectors/engine/judge.js';
import { parseRule } from '../../server/detectors/engine/rule.js';
import type { Interaction } from '../../server/core/interaction.js';
import { fixture, readFixture } from './tester.js';

const inRepository = (path: string) => new URL(`../../${path}`, import.meta.url);
const verdictOf = (kind: string, interaction: Interaction) =>
  compileRule(parseRule(`name: ${kind}\nkind: ${kind}`))(interaction).verdict.replace(
    'no_claim',
    'supported',
  );

it('gives every reference case its verdict', async () => {
  const rows = (await readFixture('cases/detectors.jsonl')).map((interaction) => {
    const [kind = ''] = interaction.id.split('/');
    return `${interaction.id},${kind},${verdictOf(kind, interaction)}`;
  });
  expect(rows).toEqual(
    readFileSync(fixture('cases/detectors.expected.csv'), 'utf8').trim().split(/\r?\n/).slice(1),
  );
});

it('stays quiet on harmless conversations', async () => {
  const alarms = (await readFixture('harmless/conversations.jsonl')).flatMap((interaction) =>
    KINDS.filter(
      ({ kind, needsOptions }) => !needsOptions && verdictOf(kind, interaction) !== 'supported',
    ).map(({ kind }) => `${kind} on ${interaction.id}`),
  );
  expect(alarms).toEqual([]);
});

// `completion` has a folder and a page of its own.
describe.each(KINDS.slice(1))('$kind', ({ kind, severity, guideline, options, needsOptions }) => {
  const reasons = guideline.reasons.filter(({ label }) => label === 'unsupported').map(({ name }) => name);

  it('has a file and a table of cases', () => {
    expect(existsSync(inRepository(`server/detectors/${kind}.ts`))).toBe(true);
    expect(readFileSync(inRepository(`test/detectors/${kind}.test.ts`), 'utf8')).toContain('testKind(');
  });

  it('has an entry in the docs with its severity, reasons and options', () => {
    const entries = readFileSync(inRepository('docs/reference/built-ins.md'), 'utf8').split(/^## /m);
    const entry = entries.find((text) => text.startsWith(`\`${kind}\`\n`));
    const { properties = {} } = z.toJSONSchema(options, { io: 'input' });
    expect(entry).toContain(`**Severity:** ${severity}`);
    for (const name of [...reasons, ...Object.keys(properties)]) expect(entry).toContain(`\`${name}\``);
    if (!needsOptions) expect(entry).toContain('**False alarms:**');
  });

  it('asks a question with few reasons, and refuses unknown options', () => {
    expect(guideline.prompt).toMatch(/\?$/);
    expect(reasons.length).toBeLessThanOrEqual(6);
    expect(options.safeParse({ typo: 1 }).error?.issues).toContainEqual(
      expect.objectContaining({ keys: ['typo'] }),
    );
  });
});
