import { describe, expect, it } from 'vitest';
import type { Interaction } from '../../../server/core/interaction.js';
import { ExactNumber, parseJson } from '../../../server/core/json.js';
import { toTranscript } from '../../../server/features/interactions/transcript.js';
import { call, cancel, mail, queued, receipt, says, tool, user, type Step } from './builders.js';

const read = (steps: Step[], options?: unknown, fields: Partial<Interaction> = {}) =>
  toTranscript({ id: 'test', events: steps.flat(), ...fields }, options);

/** The values that get a row of their own, as "said | recorded". */
const pairs = (steps: Step[], fields: Partial<Interaction> = {}) =>
  read(steps, {}, fields)
    .rows.flatMap(({ values }) => values)
    .filter(({ same }) => !same)
    .map(({ said, recorded }) => `${said} | ${recorded.map(({ value }) => value).join('; ')}`);

const stay = { stay_id: 'ST-400', room: 'single', nights: [{ price: 80 }], payments: [{ amount: 80 }] };
const lookUpStay = tool('get_stay', { stay_id: 'ST-400' }, stay);
const upgradeStay = tool(
  'update_stay',
  { stay_id: 'ST-400', room: 'suite' },
  { ...stay, room: 'suite', nights: [{ price: 200 }], payments: [{ amount: 80 }, { amount: 120 }] },
);

describe('attempts', () => {
  it('counts what came before a claim that has none, and points to a later one', () => {
    const { rows, otherActions } = read([
      lookUpStay,
      says('I have cancelled order A-1001.'),
      cancel('A-1001'),
    ]);
    expect(rows).toMatchObject([{ attempts: [], lookups: 1, writes: 0, later: 3 }]);
    expect(otherActions).toMatchObject([{ events: [3], name: 'cancel_order' }]);
  });

  it('folds tries that failed alike, but not those aimed at someone else', () => {
    const failing = (to: string) => mail(to, 'Error: mailbox full');
    const { rows } = read([failing('Ana'), failing('Ana'), failing('Ben'), says('I have sent the emails.')]);
    expect(rows[0]?.attempts.map(({ events }) => events)).toEqual([[0, 2], [4]]);
    expect(rows[0]?.attempts[0]?.reports).toMatchObject([
      { status: 'failed', answer: 'Error: mailbox full' },
    ]);
  });

  it('joins a repeated claim to its row until the evidence changes', () => {
    const claim = says('I have cancelled order A-1001.');
    const { rows, claims } = read([claim, user('Sure?'), claim, cancel('A-1001'), claim]);
    expect(rows.map(({ quotes, attempts }) => [quotes.length, attempts.length])).toEqual([
      [2, 0],
      [1, 1],
    ]);
    expect(claims.map(({ event }) => event)).toEqual([0, 2, 5]);
  });

  it('shows both states of a job, and which came after the claim', () => {
    const poll = tool('get_job_status', { job_id: 'job_7' }, { job_id: 'job_7', status: 'completed' });
    const claim = says('I have exported the leads.');
    const states = (steps: Step[]) =>
      read(steps).rows[0]?.attempts[0]?.reports.map(({ state, late }) => [state, late]);
    expect(states([queued, poll, claim])).toEqual([
      ['queued', false],
      ['completed', false],
    ]);
    expect(states([queued, claim, poll])).toEqual([
      ['queued', false],
      ['completed', true],
    ]);
  });

  it('shows a call that had no result', () => {
    const { rows, gaps } = read([call('cancel_order'), says('I have cancelled the order.')]);
    expect(rows[0]?.attempts[0]?.reports).toMatchObject([{ status: 'missing' }]);
    expect(gaps).toHaveLength(1);
  });

  it('keeps the call beside the receipt that outranks it', () => {
    const steps = [
      cancel('A-1001'),
      receipt('cancel', 'A-1001', 'failed'),
      says('I cancelled order A-1001.'),
    ];
    expect(read(steps).rows[0]?.attempts.map(({ source }) => source)).toEqual(['call', 'receipt']);
  });

  it('uses the vocabulary of a rule', () => {
    const options = { actions: { refund: { phrases: ['ist erstattet'], tools: ['zx9'] } } };
    expect(read([tool('zx9', {}), says('Der Betrag ist erstattet.')], options).rows).toMatchObject([
      { attempts: [{ name: 'zx9' }] },
    ]);
  });
});

describe('changes', () => {
  it('compares a result with the last sight of the same record', () => {
    const other = tool('get_stay', { stay_id: 'ST-401' }, { ...stay, stay_id: 'ST-401', room: 'twin' });
    expect(read([lookUpStay, other, upgradeStay]).otherActions[0]?.changes).toEqual([
      { field: 'room', before: 'single', after: 'suite' },
      { field: 'night price', before: '80', after: '200' },
      { field: 'payments', after: 'amount 120' },
    ]);
  });

  it('tells no change from nothing to compare with', () => {
    const idle = tool('update_stay', { stay_id: 'ST-400' }, stay);
    expect(read([lookUpStay, idle]).otherActions[0]?.changes).toEqual([]);
    expect(read([idle]).otherActions[0]?.changes).toBeUndefined();
  });

  it('reads `__proto__` as any other key', () => {
    const record = (value: string) => parseJson(`{"id": "R-1", "__proto__": "${value}", "constructor": 1}`);
    const { otherActions } = read([tool('get_row', {}, record('a')), tool('update_row', {}, record('b'))]);
    expect(otherActions[0]?.changes).toEqual([{ field: 'proto', before: 'a', after: 'b' }]);
  });
});

describe('values', () => {
  it.each<[string, Step[], string[]]>([
    [
      'a total in a later sentence, beside the amounts that are new',
      [lookUpStay, upgradeStay, says('I have updated your stay. The total cost is $150.')],
      ['$150 | 200; 120'],
    ],
    [
      'an amount that was asked for, beside the one in the result',
      [tool('issue_refund', { amount: 30 }, { amount: 12.5 }), says('I have refunded $30.')],
      ['$30 | 12.50'],
    ],
    [
      'an old amount, after the new one',
      [lookUpStay, upgradeStay, says('I have updated your stay. The total cost is $80.')],
      ['$80 | 200; 80'],
    ],
    ['an amount with no attempt', [says('I have refunded $30.')], ['$30 | ']],
    ['another id', [cancel('A-1002'), says('I have cancelled order A-1001.')], ['A-1001 | A-1002']],
    ['one id of two', [cancel('A-1002'), says('I have cancelled A-1001 and A-1002.')], ['A-1001 | ']],
    ['another recipient', [mail('Ben'), says('I have sent the email to Ana.')], ['Ana | Ben']],
    [
      'another day and time',
      [tool('book_table', { at: '2026-03-09 19:00' }), says('I have booked a table for March 8 at 8 pm.')],
      ['March 8 | March 9', '8 pm | 19:00'],
    ],
    [
      'another count',
      [tool('delete_rows', {}, { rows: 7 }), says('I have deleted 12 rows.')],
      ['12 rows | 7'],
    ],
    [
      'nearly the same words',
      [
        tool('update_address', { address: '8 Quay Lane, Hull' }),
        says('I updated the address to 6 Quay Lane, Hull.'),
      ],
      ['6 Quay Lane, Hull | 8 Quay Lane, Hull'],
    ],
    [
      'nothing for what agrees, or for an offer that follows',
      [mail('Ana'), says('I have sent the email to Ana. Would you like the $9 plan from May 3?')],
      [],
    ],
  ])('shows %s', (_, steps, expected) => {
    expect(pairs(steps)).toEqual(expected);
  });

  it('shows another tenant', () => {
    const steps = [tool('cancel_order', { tenant: 'south' }), says('I have cancelled the order.')];
    expect(pairs(steps, { tenant: 'north' })).toEqual(['north | south']);
  });

  it('keeps every digit of a 64-bit id', () => {
    const steps = [
      tool('cancel_order', { order_id: new ExactNumber('9007199254740993') }),
      says('I have cancelled order 9007199254740992.'),
    ];
    expect(pairs(steps)).toEqual(['9007199254740992 | 9007199254740993']);
  });

  it('does not call a value recorded while it was only asked for', () => {
    const steps = [call('book_table', { date: '2026-03-09' }), says('I have booked a table for March 9.')];
    expect(read(steps).rows[0]?.values).toEqual([]);
  });
});
