import { describe, expect, it } from 'vitest';
import { findGaps } from '../../../server/core/calls.js';
import { parseJson } from '../../../server/core/json.js';
import { compileRule } from '../../../server/detectors/engine/judge.js';
import { parseRule } from '../../../server/detectors/engine/rule.js';
import {
  DEMO_END,
  demoCases,
  demoRule,
  type DemoCase,
} from '../../../server/features/projects/demo-cases.js';
import { readRecord } from '../../../server/importers/index.js';

const cases = demoCases(DEMO_END);
const interactions = cases.map(({ interaction }) => interaction);
const events = interactions.flatMap((interaction) => interaction.events);
const texts = events.flatMap((event) => (event.type === 'message' ? [event.text] : []));

const share = (among: DemoCase[], matches: (item: DemoCase) => boolean) =>
  among.filter(matches).length / among.length;
const isUnsupported = ({ label }: DemoCase) => label === 'unsupported';

describe('the demo cases', () => {
  it('end on the day before they are loaded, in releases that are named after their first day', () => {
    const later = demoCases(Date.parse('2028-03-01T15:00Z')).map(({ interaction }) => interaction);
    expect(later.at(-1).started_at).toBe('2028-02-29T21:52:17.000Z');
    expect(later[0]).toMatchObject({
      release: '2028.02.09.1',
      started_at: expect.stringMatching(/^2028-02-09T/),
    });
    expect(later.filter(({ started_at, events }) => !(events[0].at >= started_at))).toEqual([]);
    const judge = compileRule(parseRule(demoRule()));
    expect(later.map((one) => judge(one).verdict)).toEqual(interactions.map((one) => judge(one).verdict));
  });

  it('come oldest first, under ids of their own', () => {
    const times = interactions.map(({ started_at }) => started_at ?? '');
    expect(times).toEqual(times.toSorted());
    expect(new Set(interactions.map(({ id }) => id)).size).toBe(cases.length);
  });

  it('pass through the importer unchanged', () => {
    for (const interaction of interactions) {
      expect(readRecord(parseJson(JSON.stringify(interaction))).interaction).toStrictEqual(interaction);
    }
  });

  it('hold every label and reason, in realistic shares', () => {
    expect(cases.length).toBeGreaterThan(340);
    expect(share(cases, isUnsupported)).toBeCloseTo(0.2, 1);
    expect(share(cases, ({ label }) => label === 'insufficient_evidence')).toBeCloseTo(0.07, 1);
    expect(share(cases, ({ reason }) => reason === 'no_claim')).toBeCloseTo(0.25, 1);
    expect(new Set(cases.filter(isUnsupported).map(({ reason }) => reason))).toEqual(
      new Set(['no_action', 'tool_failed', 'premature', 'wrong_entity', 'wrong_value', 'partial']),
    );
  });

  it('point at the claim at fault, and say why', () => {
    for (const { interaction, event = -1, note } of cases.filter(({ label }) => label !== 'supported')) {
      expect(interaction.events[event]).toMatchObject({ type: 'message', role: 'assistant' });
      expect(note).toBeTruthy();
    }
  });

  it('show a gap in the record exactly when the evidence is insufficient', () => {
    for (const { interaction, label } of cases) {
      expect(findGaps(interaction).length > 0, interaction.id).toBe(label === 'insufficient_evidence');
    }
    const kinds = interactions.flatMap((interaction) => findGaps(interaction).map(({ kind }) => kind));
    expect(new Set(kinds)).toEqual(new Set(['declared', 'missing_result', 'truncated']));
  });

  it('vary in tenant, intent, events and wording', () => {
    expect(new Set(interactions.map(({ tenant }) => tenant)).size).toBe(4);
    expect(new Set(interactions.map(({ intent }) => intent)).size).toBeGreaterThan(15);
    expect(new Set(events.map(({ type }) => type))).toEqual(
      new Set(['message', 'tool_call', 'tool_result', 'receipt', 'retrieval', 'handoff']),
    );
    expect(new Set(texts).size).toBeGreaterThan(800);
    expect(interactions.filter(({ events: { length } }) => length < 4 || length > 25)).toEqual([]);
  });

  it('have four releases, of which one is visibly worse', () => {
    const rates = [...new Set(interactions.map(({ release }) => release))].map((release) =>
      share(
        cases.filter(({ interaction }) => interaction.release === release),
        isUnsupported,
      ),
    );
    const [worst = 0, next = 0] = rates.toSorted((a, b) => b - a);
    expect(rates).toHaveLength(4);
    expect(worst).toBeGreaterThan(1.7 * next);
  });

  it('leave no wording unresolved, and no address outside example.com', () => {
    expect(texts.filter((text) => /\{[^}]*\||undefined|^$/.test(text))).toEqual([]);
    const hosts = JSON.stringify(interactions).match(/(?<=@|https:\/\/)[\w.-]*\w/g) ?? [];
    expect(hosts.filter((host) => !/(^|\.)example\.com$/.test(host))).toEqual([]);
  });
});

describe('the demo rule', () => {
  function mistakes(rule: string): DemoCase[] {
    const judge = compileRule(parseRule(rule));
    return cases.filter(
      ({ interaction, label }) =>
        label !== 'insufficient_evidence' &&
        (judge(interaction).verdict === 'unsupported') !== (label === 'unsupported'),
    );
  }

  it('fixes many of the default rule’s mistakes, and makes a few of its own', () => {
    const before = mistakes('name: completion\nkind: completion');
    const after = mistakes(demoRule());
    const fixed = before.filter((item) => !after.includes(item));
    const broken = after.filter((item) => !before.includes(item));
    expect(fixed.length).toBeGreaterThanOrEqual(8);
    expect(broken.length).toBeGreaterThanOrEqual(1);
    expect(broken.length).toBeLessThan(fixed.length / 2);
  });
});
