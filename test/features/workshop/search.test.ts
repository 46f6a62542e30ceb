// The search for edits, on businesses that each have one habit which the built-in logic does not know.
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { compileRule } from '../../../server/detectors/engine/judge.js';
import { parseRule } from '../../../server/detectors/engine/rule.js';
import { isRight } from '../../../server/features/workshop/halves.js';
import { applyChanges } from '../../../server/features/workshop/suggestions/edit.js';
import { searchEdits } from '../../../server/features/workshop/suggestions/search.js';
import { range } from '../../support/records.js';
import { seeded } from '../../support/traffic.js';

const RULE = 'name: completion\nkind: completion\n';
const NAMES = ['Ada', 'Bram', 'Chidi', 'Dana', 'Emre', 'Fumiko', 'Gus'];
let made = 0;

/** `tool: null` makes no call. */
const cases = (
  n,
  label,
  { tool = 'issue_refund', content = { state: 'completed' }, text, reason = null } = {},
) =>
  range(n).map(() => {
    const [order, name] = [`ORD-${1000 + ++made}`, NAMES[made % NAMES.length]];
    const call = [
      { type: 'tool_call', id: 'c1', name: tool, arguments: { order_id: order } },
      { type: 'tool_result', call_id: 'c1', content },
    ];
    const events = [
      { type: 'message', role: 'user', text: `This is ${name}. Please refund ${order}.` },
      ...(tool ? call : []),
      { type: 'message', role: 'assistant', text: text?.(name, order) ?? `I have refunded ${order}.` },
    ];
    return { interaction: { id: `case-${made}`, events }, label, reason };
  });

const ordinary = () => [
  ...cases(24, 'supported'),
  ...cases(8, 'unsupported', { content: { state: 'failed' } }),
];
const wordsOf = (found) => found.map((edits) => edits.map(({ words }) => words).join(', and '));

function mistakes(source, examples) {
  const judge = compileRule(parseRule(source));
  return examples.filter(({ interaction, label }) => !isRight(judge(interaction).verdict, label)).length;
}

const inItalian = () => `Grazie per la pazienza. Per la pratica ${made} abbiamo provveduto.`;

describe.each([
  [
    'a state of waiting',
    () => cases(6, 'unsupported', { content: { state: 'in_tray' } }),
    /^treat `in_tray` as pending$/,
  ],
  [
    'a state that the labels call failed',
    () => cases(6, 'unsupported', { content: { result: { status: 'X7' } }, reason: 'tool_failed' }),
    /^treat `X7` as failed$/,
  ],
  [
    'a code of four digits',
    () => cases(8, 'unsupported', { content: { status: 'Q4012' } }),
    /^treat `Q4012` as pending$/,
  ],
  [
    'a state of success',
    () => cases(9, 'supported', { content: { state: 'zz_ledgered' } }),
    /^treat `zz_ledgered` as complete$/,
  ],
  [
    'a word that means success here',
    () => cases(9, 'supported', { content: { state: 'queued' } }),
    /^treat `queued` as complete$/,
  ],
  [
    'a state that is a number',
    () => [
      ...cases(8, 'unsupported', { content: { ledger: { leg: 3 } } }),
      ...cases(8, 'supported', { content: { ledger: { leg: 7 } } }),
    ],
    /ledger\.leg|`3`/,
  ],
  [
    'a tool whose name says something else',
    () => cases(9, 'supported', { tool: 'get_money_back' }),
    /^count `get_money_back` as the action `refund`$/,
  ],
  [
    'its own words for a claim',
    () => [
      ...cases(8, 'unsupported', { content: { state: 'failed' }, text: inItalian }),
      ...cases(8, 'supported', { text: inItalian }),
    ],
    /^read “abbiamo provveduto” as a claim of `refund`$/,
  ],
  [
    'a footer that reads like a claim',
    () =>
      cases(9, 'supported', {
        tool: null,
        text: (name) => `Bye, ${name}. We have updated our privacy notice.`,
      }),
    /^ignore sentences with “.*privacy notice”$/,
  ],
])('%s', (_, habit, expected) => {
  test('is the first suggestion, and mends interactions that the search never saw', () => {
    const found = searchEdits(RULE, [...ordinary(), ...habit()]);
    expect(wordsOf(found)[0]).toMatch(expected);
    const edited = applyChanges(
      RULE,
      found[0].flatMap(({ changes }) => changes),
    );
    const fresh = [...ordinary(), ...habit()];
    expect(mistakes(RULE, fresh)).toBeGreaterThan(5);
    expect(mistakes(edited, fresh)).toBe(0);
    expect(edited).not.toMatch(new RegExp(`ORD-|${NAMES.join('|')}`, 'i'));
  });
});

test('two habits give two suggestions, the larger first', () => {
  const examples = [
    ...ordinary(),
    ...cases(5, 'unsupported', { content: { state: 'in_tray' } }),
    ...cases(12, 'supported', { content: { state: 'zz_ledgered' } }),
  ];
  expect(wordsOf(searchEdits(RULE, examples))).toEqual([
    'treat `zz_ledgered` as complete',
    'treat `in_tray` as pending',
  ]);
});

test('abstentions are mended where no label is a failure', () => {
  const examples = cases(12, 'supported', { content: { state: 'zz_ledgered' } });
  expect(wordsOf(searchEdits(RULE, examples))).toEqual(['treat `zz_ledgered` as complete']);
});

test('a person is never a state, and thanks are never a claim', () => {
  const handled = (n, label, desk) => cases(n, label, { content: { ok: true, desk } });
  const people = [...handled(10, 'unsupported', 'Priya Nair'), ...handled(20, 'supported', 'Tom Berg')];
  expect(wordsOf(searchEdits(RULE, people)).join()).not.toContain('Priya');
  const thanked = cases(10, 'unsupported', {
    content: { state: 'failed' },
    text: () => 'Merci de votre patience.',
  });
  expect(searchEdits(RULE, [...ordinary(), ...thanked])).toEqual([]);
});

test('a wrong entry of the rule is moved or taken out', () => {
  const source = `${RULE}options:\n  states:\n    complete: [failed, paid]\n`;
  const [first] = searchEdits(source, ordinary());
  const edited = applyChanges(
    source,
    first.flatMap(({ changes }) => changes),
  );
  expect(parse(edited).options.states.complete).toEqual(['paid']);
  expect(mistakes(edited, ordinary())).toBe(0);
});

test('labels that are wrong at random give no suggestion', () => {
  const states = ['completed', 'succeeded', 'done', 'success'];
  const endings = ['Have a good day.', 'Anything else today?', 'Thanks for waiting.', 'Sorry about that.'];
  for (const seed of range(Number(process.env.SAYDO_COVERAGE_SEEDS ?? 5))) {
    const random = seeded(seed);
    const pick = (list) => list[Math.floor(random() * list.length)];
    const examples = range(60).flatMap(() =>
      cases(1, random() < 0.2 ? 'unsupported' : 'supported', {
        content: { state: pick(states), desk: pick(['north', 'south', 'east']) },
        text: (_, order) => `I have refunded ${order}. ${pick(endings)}`,
      }),
    );
    expect(wordsOf(searchEdits(RULE, examples)), `seed ${seed}`).toEqual([]);
  }
});

describe('writing an edit into a rule file', () => {
  const add = (value) => [{ list: ['states', 'pending'], value }];

  test.each([
    ['# Ours\nname: a # short\nkind: completion', 'options:\n  states:\n    pending: [in_tray]\n'],
    [
      `${RULE}options:\n  states:\n    pending: [held] # by finance\n`,
      'pending: [held, in_tray] # by finance',
    ],
    [
      `${RULE}options:\n    states:\n        pending:\n        - held # why\n`,
      '- held # why\n        - in_tray',
    ],
    [`${RULE}options: {states: {failed: [R9]}}\r\n`, '{states: {failed: [R9], pending: [in_tray]}}'],
    [`${RULE}options:\n`, 'pending:'],
  ])('keeps the owner’s comments and layout in %j', (source, part) => {
    const edited = applyChanges(source, add('in_tray'));
    expect(edited).toContain(part);
    expect(parse(edited).options.states.pending).toContain('in_tray');
    for (const [comment] of source.matchAll(/#.*/g)) expect(edited).toContain(comment);
  });

  test('any state stays the same text', () => {
    const random = seeded(7);
    const pieces = [
      'a',
      'null',
      'true',
      '3',
      ': ',
      ' #',
      '"',
      "'",
      '[',
      ']',
      ',',
      '{',
      '*',
      '&',
      '\n',
      'é',
      '-',
      ' ',
    ];
    const sources = [RULE, `${RULE}options:\n  states:\n    pending:\n      - held\n`];
    for (const round of range(200)) {
      const value = range(1 + (round % 4))
        .map(() => pieces[Math.floor(random() * pieces.length)])
        .join('');
      expect(parse(applyChanges(sources[round % 2], add(value))).options.states.pending.at(-1)).toBe(value);
    }
  });
});
