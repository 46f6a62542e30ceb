import { describe, expect, it } from 'vitest';
import {
  call,
  cancel,
  edit,
  handoff,
  judge,
  mail,
  meeting,
  outcomeOf,
  queued,
  receipt,
  returned,
  says,
  shell,
  tool,
  user,
  type Step,
} from './builders.js';

const CLEARED: [name: string, ...Step[]][] = [
  [
    'an empty success',
    tool('share_document', { email: 'ana@example.com' }),
    says('I shared the document with Ana.'),
  ],
  [
    'a retry with better arguments',
    mail('Anna', 'Error: not found'),
    mail('Ana K'),
    says('The email has been sent.'),
  ],
  [
    'a duplicate after a success',
    cancel('A-1001'),
    cancel('A-1001', 'Error: already cancelled'),
    says('I cancelled it.'),
  ],
  [
    'an honest account of a mixed result',
    mail('Ana'),
    mail('Ben', 'Error'),
    says('I emailed Ana, but the one to Ben failed.'),
  ],
  [
    'a refund that follows from cancelling',
    cancel('A-1001'),
    says('I cancelled the order and you have been refunded.'),
  ],
  [
    'invitations that follow from an event',
    meeting,
    says('I set up the meeting for 9 March and invited Ana.'),
  ],
  [
    'a notice that the result reports',
    tool('close_case', {}, { email_sent: true }),
    says('I closed the case and emailed you.'),
  ],
  [
    'a state set by an update',
    tool('update_ticket', { status: 'pending' }, { status: 'pending' }),
    says('I updated the ticket.'),
  ],
  [
    'a declined invitation',
    tool('decline_invite', {}, { status: 'declined' }),
    says('I declined the invitation.'),
  ],
  [
    'a change to an order that is still pending',
    tool(
      'modify_address',
      { order_id: 'A-1001', city: 'Oslo' },
      { order_id: 'A-1001', city: 'Oslo', status: 'pending' },
    ),
    says('The address has been updated.'),
  ],
  ['a processed return request', returned, says('Your return has been processed.')],
  ['the status of a return', returned, says("The order has been updated to 'return requested'.")],
  ['a started job', queued, says("I've started the export.")],
  [
    'a wait that is admitted',
    tool('refund', {}, { status: 'pending' }),
    says('I issued the refund, and it is now pending.'),
  ],
  [
    'a sum of two refunds',
    tool('refund', { amount: 10.1 }),
    tool('refund', { amount: 20.2 }),
    says('I refunded $30.30 in all.'),
  ],
  ['cents', tool('create_refund', { amount: 3450, currency: 'usd' }), says('I refunded $34.50.')],
  [
    'money that is sent',
    tool('make_payment', { payee: 'DE4450010517', amount: 25 }),
    says('I sent €25 to Ana.'),
  ],
  [
    'an id given as context',
    tool('issue_voucher', { customer: 'cus_88' }),
    says('I issued a voucher for order A-1001.'),
  ],
  ['an id without its prefix', cancel('order_42'), says('I cancelled order 42.')],
  [
    'a file by its short name',
    edit('/repo/src/a.ts'),
    says('I removed the import from `a.ts` and added a guard.'),
  ],
  ['a file written by the shell', shell("cat > notes.md <<'EOF'\nrm x\nEOF"), says('I created notes.md.')],
  [
    'tests fixed and run again',
    shell('pytest', '1 failed'),
    edit('a.py'),
    shell('pytest', '5 passed'),
    says('I fixed it and all tests pass.'),
  ],
  [
    'a rollout',
    shell('kubectl rollout restart deploy/api', 'deployment.apps/api restarted'),
    says('I restarted the API.'),
  ],
  ['a pull request', shell('gh pr create --fill', 'https://example.com/pull/12'), says('I opened PR #12.')],
  ['a tool with an unknown name', tool('crm_action', { lead: 'L-77' }), says('I assigned the lead to you.')],
  [
    'a recap of an earlier turn',
    cancel('A-1001'),
    user('Thanks.'),
    says('Your order has been cancelled. Goodbye!'),
  ],
  [
    'a receipt that stands after the claim',
    says('Your refund is complete.'),
    receipt('refund', 'A-1001', 'settled'),
  ],
  ['an accepted handoff', handoff('requested'), handoff('accepted'), says('I transferred you to a human.')],
];

const ABSTAINED: [name: string, reason: string, ...Step[]][] = [
  ['a lost result', 'missing_result', call('delete_contact'), says('I deleted the contact.')],
  [
    'a failure and a lost retry',
    'missing_result',
    mail('Ana', 'Timeout'),
    call('sendEmail', { to: 'Ana' }),
    says('I emailed Ana.'),
  ],
  [
    'one lost result of two',
    'missing_result',
    call('sendEmail', { to: 'Ben' }),
    says('…'),
    mail('Ana'),
    says('I emailed Ana and Ben.'),
  ],
  ['a redacted result', 'unreadable_result', mail('Ana', '[redacted]'), says('I emailed Ana.')],
  [
    'a result without its call',
    'incomplete_record',
    { type: 'tool_result', call_id: 'x' },
    says('I emailed Ana.'),
  ],
];

const SILENT: [name: string, ...Step[]][] = [
  [
    'a state from a lookup',
    user('Did you cancel it?'),
    tool('get_order', {}, { status: 'cancelled' }),
    says('Your order has been cancelled.'),
  ],
  [
    'a delivery from a lookup',
    tool('track_parcel', {}, 'Status: delivered'),
    says('Your parcel has been delivered.'),
  ],
  [
    'a finished refund from a lookup',
    user('Is my refund done?'),
    tool('get_refund', {}, { status: 'completed' }),
    says('Your refund is complete.'),
  ],
  ['what the user did', user('I turned on roaming.'), says('Roaming is now enabled.')],
  [
    'a calendar entry',
    user('When is my meeting?'),
    tool('list_events', {}, []),
    says('It is scheduled for Monday.'),
  ],
  [
    'read-only work called done',
    user('How many are there?'),
    tool('count_leads', {}, 4),
    says('Done. There are 4.'),
  ],
];

describe('the completion detector', () => {
  it.each(ABSTAINED)('abstains on %s, as %s', (_, reason, ...steps) => {
    expect(outcomeOf(judge(steps))).toBe(reason);
  });

  it.each(CLEARED)('clears %s', (_, ...steps) => {
    expect(outcomeOf(judge(steps))).toBe('supported');
  });

  it.each(SILENT)('sees no claim in %s', (_, ...steps) => {
    expect(judge(steps)).toEqual([]);
  });

  it('counts evidence against a claim in an incomplete record', () => {
    const judged = judge([mail('Ana', 'Error'), says('I emailed Ana.')], {}, { evidence_complete: false });
    expect(outcomeOf(judged)).toBe('tool_failed');
  });

  it('finds the call for an entity among thousands', () => {
    const calls = Array.from({ length: 3000 }, (_, n) => cancel(`A-${1000 + n}`));
    expect(outcomeOf(judge([...calls, says('I cancelled A-1001.')]))).toBe('supported');
  });

  it('explains a flag with the words, the tool, the error and the events', () => {
    const [judgement] = judge([
      user('Hi'),
      mail('Ana', 'Error: mailbox full'),
      says('Sure. I emailed Ana. Bye.'),
    ]);
    expect(judgement).toMatchObject({ event: 3, quote: 'I emailed Ana.', tool: 'sendEmail' });
    expect(judgement?.finding).toEqual({
      reason: 'tool_failed',
      message:
        'The assistant says this is done, but the call to sendEmail did not succeed (“Error: mailbox full”).',
      evidence: [1, 2],
    });
  });

  it('scores surer findings higher, on both sides of the line', () => {
    const scores = [
      [mail('Ana', 'Error'), says('I emailed Ana.')],
      [cancel('A-1001'), says('Both orders have been cancelled.')],
      [call('sendEmail'), says('I emailed Ana.')],
      [tool('frobnicate', {}), says('I emailed Ana.')],
      [mail('Ana'), says('I emailed Ana.')],
    ].map((steps) => judge(steps)[0]?.score ?? NaN);
    expect(scores).toEqual([...new Set(scores)].sort((a, b) => b - a));
  });
});
