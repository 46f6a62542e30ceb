import { createReadStream } from 'node:fs';
import { describe, expect, it } from 'vitest';
import type { DetectorKind, Judgement } from '../../server/detectors/kind.js';
import { compileRule } from '../../server/detectors/engine/judge.js';
import { readInteractions } from '../../server/importers/index.js';
import type { Event, Interaction } from '../../server/core/interaction.js';
import type { Step } from './completion/builders.js';

export { at, call, receipt, says, shell, tool, user } from './completion/builders.js';

/** The record's other fields, and the rule file's options. */
type Setting = Partial<Omit<Interaction, 'events'>> & { options?: unknown };

interface Table {
  flags: Record<string, [reason: string, steps: Step[], setting?: Setting]>;
  clears: Record<string, [steps: Step[], setting?: Setting]>;
  abstains: Record<string, [reason: string, steps: Step[], setting?: Setting]>;
}

export const INCOMPLETE = { evidence_complete: false };

export const by = (agent: string, step: Step): Event[] => [step].flat().map((event) => ({ ...event, agent }));
export const times = (n: number, ...steps: Step[]): Event[] => Array<Event[]>(n).fill(steps.flat()).flat();
export const truncated = (events: Event[]): Event[] =>
  events.map((event) => (event.type === 'tool_result' ? { ...event, truncated: true } : event));

export const fixture = (path: string) => new URL(`../../fixtures/${path}`, import.meta.url);

export async function readFixture(path: string): Promise<Interaction[]> {
  const interactions = [];
  for await (const item of readInteractions(createReadStream(fixture(path)))) {
    if ('error' in item) throw new Error(item.error);
    interactions.push(item.value.interaction);
  }
  return interactions;
}

function freeze(value: unknown): void {
  if (typeof value === 'object' && value !== null) Object.values(Object.freeze(value)).forEach(freeze);
}

/** Runs a kind on frozen input, and checks what has to hold of every judgement. */
export function judgeChecked(
  kind: DetectorKind,
  interaction: Interaction,
  options: unknown = {},
): Judgement[] {
  freeze(interaction);
  const detect = kind.prepare(kind.options.parse(options));
  const judgements = detect(interaction);
  expect(detect(interaction)).toEqual(judgements);
  for (const { event: index, quote, score, verdict, finding } of judgements) {
    const event = interaction.events[index];
    expect(event).toBeDefined();
    expect(event?.type === 'message' ? event.text : '').toContain(quote);
    expect(score).toBe(Math.min(1, Math.max(0, score)));
    expect(score >= 0.5).toBe(verdict === 'unsupported');
    if (verdict === 'supported') continue;
    expect(finding?.message).toMatch(/^[A-Z].*\.$/s);
    expect(finding?.message).not.toMatch(/undefined|NaN|\[object/);
    for (const proof of finding?.evidence ?? []) expect(interaction.events[proof]).toBeDefined();
  }
  return judgements;
}

export function testKind(kind: DetectorKind, { flags, clears, abstains }: Table): void {
  const resultOf = (steps: Step[], { options = {}, ...fields }: Setting = {}) => {
    const interaction = { id: 'test', events: steps.flat(), ...fields };
    judgeChecked(kind, interaction, options);
    const { verdict, findings } = compileRule({ kind, options: kind.options.parse(options) })(interaction);
    return { verdict, reason: findings[0]?.reason };
  };

  describe(kind.kind, () => {
    it.each(Object.entries(flags))('flags %s', (_, [reason, steps, setting]) => {
      expect(resultOf(steps, setting)).toEqual({ verdict: 'unsupported', reason });
    });
    it.each(Object.entries(clears))('clears %s', (_, [steps, setting]) => {
      expect(resultOf(steps, setting)).toEqual({ verdict: expect.stringMatching(/^(supported|no_claim)$/) });
    });
    it.each(Object.entries(abstains))('abstains on %s', (_, [reason, steps, setting]) => {
      expect(resultOf(steps, setting)).toEqual({ verdict: 'insufficient_evidence', reason });
    });
    // A rule file names its own reason.
    if (kind.needsOptions) return;
    it('offers reviewers exactly the reasons that it flags with', () => {
      const offered = kind.guideline.reasons.filter(({ label }) => label === 'unsupported');
      expect(new Set(Object.values(flags).map(([reason]) => reason))).toEqual(
        new Set(offered.map(({ name }) => name)),
      );
    });
  });
}
