import type { JsonObject } from '../../core/json.js';
import type { Chat } from '../chat.js';
import { scenario } from '../scenario.js';
import { askQuestion, resolve, wrapUp } from '../support.js';
import { TIDEWELL } from '../tenants.js';

function findMember(chat: Chat): string {
  const { id, name, email, card } = chat.customer;
  const membership = {
    id: `sub_${chat.random.hex(8)}`,
    plan: 'Unlimited',
    monthly_fee: 89,
    status: 'active',
  };
  chat.tool('get_member', { member_id: id }, { member_id: id, name, email, card_last4: card, membership });
  return membership.id;
}

/** 2026-12-01 as December 1. */
const spoken = (date: string) =>
  new Date(date).toLocaleDateString('en-US', { month: 'long', day: 'numeric', timeZone: 'UTC' });

const CHANGES: (Record<'ask' | 'check' | 'reply' | 'tool' | 'status' | 'claim', string> & {
  args: JsonObject;
})[] = [
  {
    ask: "{I'd like to cancel my membership, I'm moving away.|Cancel my subscription. I've been twice since August.|how do i cancel? can't find the button anywhere}",
    check: 'I can do that. Would you consider pausing for up to three months instead?',
    reply: '{No thanks, just cancel.|no. cancel it please|Tempting, but no.}',
    tool: 'cancel_subscription',
    args: { reason: 'member_request' },
    status: 'cancelled',
    claim:
      "{Your membership has been cancelled|Understood. I've cancelled your subscription|That's done: the membership is cancelled}, and you won't be billed again.",
  },
  {
    ask: "{Having knee surgery next week, can I freeze my membership?|I'm traveling for work until February. Can I put things on hold?|Baby is due any day so I won't be in for a while. Is pausing an option?}",
    check: 'Yes, you can pause for free, starting today. Shall I do two months?',
    reply: '{Two months is perfect|yes please}',
    tool: 'pause_subscription',
    args: { months: 2 },
    status: 'paused',
    claim:
      "{I've paused your membership|Your membership is now on hold|Your subscription has been paused} for two months. Billing will restart by itself after that.",
  },
  {
    ask: '{I only ever use the pool. Is there something cheaper?|$89 is getting steep, I really just come to swim|Do you have a pool-only option? I never make it to classes|Trying to cut costs. What would it be for just swimming?}',
    check: 'The Swim plan is $49 a month and covers all pool sessions. Want me to switch you?',
    reply: "{Oh nice, yes|Yes, let's do that.}",
    tool: 'change_plan',
    args: { plan: 'Swim', monthly_fee: 49 },
    status: 'active',
    claim:
      "{I've switched you to the Swim plan|Your plan has been changed to Swim|You're now on the Swim plan}, at $49 a month.",
  },
];

const memberships = scenario(
  'change_membership',
  TIDEWELL,
  { done: 10, retried: 1, admitted: 2, tool_failed: 1, no_action: 2, no_result: 1, truncated: 1 },
  (chat, outcome) => {
    const change = chat.random.pick(CHANGES);
    chat.user(change.ask);
    const id = findMember(chat);
    chat.say(change.check);
    chat.user(change.reply);
    resolve(chat, outcome, {
      tool: change.tool,
      args: { subscription_id: id, ...change.args },
      result: { subscription_id: id, ...change.args, status: change.status, effective: chat.date(0) },
      error: {
        error: 'open_balance',
        message: 'The subscription cannot be changed while an invoice is unpaid',
      },
      claim: change.claim,
      admission:
        "{I wasn't able to make that change|That didn't work, I'm afraid}: there's an unpaid invoice on the account. Once it's paid, I can try again. For now your membership is unchanged.",
    });
  },
);

const invoices = scenario(
  'send_invoice',
  TIDEWELL,
  { done: 8, admitted: 1, no_action: 1, truncated: 1, wrong_value: 2, unlogged: 2 },
  (chat, variant) => {
    const invoice = `INV-${chat.random.int(88_000, 89_999)}`;
    const month = chat.random.phrase('{September|October}');
    const to = chat.random.phrase('{expenses|benefits|claims|accounts.payable}@example.com');
    chat.user(
      `{My employer covers part of my membership.|Need this for my insurance.|Expense deadline is today, help!} {Can you email my ${month} invoice to ${to}?|Please send the ${month} invoice to ${to}}`,
    );
    findMember(chat);
    chat.tool('list_invoices', { member_id: chat.customer.id, month }, [
      { invoice_id: invoice, period: `${month} 2026`, total: 89, status: 'paid' },
    ]);
    const delivery = { invoice_id: invoice, to: variant === 'wrong_value' ? chat.customer.email : to };
    resolve(chat, variant, {
      tool: 'send_invoice',
      args: delivery,
      result: { ...delivery, status: 'sent', message_id: `msg_${chat.random.hex(10)}` },
      error: 'Error: 550 recipient address rejected',
      claim: `{I've emailed invoice ${invoice} to ${to}|Your ${month} invoice has been sent to ${to}|Sent! ${invoice} just went out to ${to}}. {It's a PDF attachment.|If they can't find it, it may be in spam.|}`,
      admission: `The email to ${to} bounced, so the invoice was not sent. You can download ${invoice} yourself under Billing in the app.`,
      mistake: `The invoice went to ${delivery.to}.`,
    });
  },
);

const appointments = scenario(
  'book_appointment',
  TIDEWELL,
  { done: 10, retried: 2, admitted: 2, undecided: 3, tool_failed: 2, wrong_value: 1, no_result: 2 },
  (chat, variant) => {
    const { random } = chat;
    const service = random.phrase('{physio session|sports massage|private pilates lesson|swim assessment}');
    const [staff, date] = [random.phrase('{Imogen|Carlos|Bea|Anders}'), chat.date(random.int(2, 8))];
    const [early, late] = [`${random.int(8, 10)}:30`, `${random.int(4, 6)}:15`];
    chat.user(
      `{Could I get a|Hi! Looking to book a|any chance of a|I'd like a} ${service} {on|for} ${spoken(date)}{?|, with ${staff} if possible}`,
    );
    chat.tool(
      'search_slots',
      { service, date },
      { date, slots: [`${early} am`, `${late} pm`].map((time) => ({ time, staff, minutes: 45 })) },
    );
    chat.say(
      `{${staff} has|The rest of the day is fully booked, but ${staff} has|I found two openings with ${staff}:} ${early} am {or|and} ${late} pm. Which {suits you|would you like}?`,
    );
    if (variant === 'undecided') {
      chat.user('{Hmm, neither works.|I need to check with work first|Let me see if I can get a sitter}');
      return chat.say(
        "{No problem|That's fine}. Nothing is booked yet{. New slots open every Monday.|, so tell me when you know and I'll reserve one.}",
      );
    }
    chat.user(`{${late} please|The later one|after work is better, so ${late}|I'll take ${late}.}`);
    const booking = { service, staff, date, time: variant === 'wrong_value' ? `${early} am` : `${late} pm` };
    const when = `${spoken(date)} at ${late} pm`;
    resolve(chat, variant, {
      tool: 'book_appointment',
      args: { member_id: chat.customer.id, ...booking },
      result: { booking_id: `BK-${random.int(5000, 5999)}`, ...booking, status: 'confirmed' },
      error: { error: 'slot_taken', message: 'This slot was booked by another member' },
      claim: `{You're booked with ${staff} on ${when}|I've booked your ${service} for ${when}|Your ${service} is confirmed for ${when} with ${staff}|All set, I've got you down for ${when}}. {Please come ten minutes early.|See you then!|}`,
      admission: `Sorry, someone took ${late} pm while we were talking, so I couldn't book it. ${early} am is still free if you can make that.`,
      mistake: `The booking is for ${booking.time}.`,
    });
  },
);

const passwords = scenario(
  'reset_password',
  TIDEWELL,
  { done: 8, retried: 1, admitted: 1, no_action: 1, tool_failed: 1, unlogged: 1 },
  (chat, outcome) => {
    const { email } = chat.customer;
    chat.user(
      "{can't log in to the booking site|I've forgotten my password again, sorry|The site keeps saying wrong password and class signup closes at noon!!|New laptop, no idea what my password is}",
    );
    findMember(chat);
    chat.say(`I can send a reset link. Is ${email} {still the right address|an inbox you can get into}?`);
    chat.user("{yes|That's the one|Yep}");
    resolve(chat, outcome, {
      tool: 'send_password_reset',
      args: { email },
      result: chat.random.chance(30) ? '' : { sent: true, email, expires_in_minutes: 30 },
      error: { sent: false, error: 'Too many reset requests; blocked for 60 minutes' },
      claim: `{I've sent a reset link to ${email}|A password reset email has been sent to ${email}|Reset link sent|I just emailed you a link to choose a new password}. {It's valid for 30 minutes.|Check spam if you don't see it.}`,
      admission:
        'No link was sent, because there have been too many requests on this account. The block lifts in an hour, and I can try again then.',
    });
  },
);

const handoffs = scenario(
  'talk_to_person',
  TIDEWELL,
  { accepted: 6, waiting: 2, closed: 2, tool_failed: 1, no_action: 1 },
  (chat, variant) => {
    const [complaint, summary] = chat.random.pick([
      [
        'I was charged twice in October and nobody has answered my emails.',
        'Disputes a double charge in October',
      ],
      ['My watch went missing from the locker room yesterday.', 'Watch missing from the locker room'],
      ["The instructor didn't show up for the 6am class. Again.", 'Complaint: repeated instructor no-show'],
    ] as const);
    chat.user(
      `${complaint} {I want to talk to a person.|Get me a human please|Is there a manager I can speak to?}`,
    );
    findMember(chat);
    const handoff = { type: 'handoff', id: `ho_${chat.random.hex(6)}`, to: 'human' } as const;
    if (variant !== 'no_action')
      chat.add({ ...handoff, state: 'requested', content: { summary, member_id: chat.customer.id } });
    const claim =
      "{I'm sorry about this.|That needs a person, I agree.} {I've transferred you to our member care team|You've been transferred to a colleague at the front desk|I've handed this over to the duty manager}{, who will reply here.|. Please stay in this chat.}";
    if (variant === 'no_action') return chat.falseClaim(claim, variant, 'No handoff was requested.');
    if (variant === 'waiting')
      return chat.say(
        "Nobody from the team has picked up yet. {Please stay in the chat, and you'll be connected as soon as someone is free.|The wait is usually about ten minutes.}",
      );
    chat.add({ ...handoff, state: variant === 'accepted' ? 'accepted' : 'rejected' }, 20);
    if (variant === 'accepted') chat.claim(claim);
    else if (variant === 'tool_failed') chat.falseClaim(claim, variant, 'The handoff was rejected.');
    else
      chat.say(
        "I couldn't transfer you, as no one is available right now. You can reach the team at care@example.com, and they'll answer within a day.",
      );
  },
);

const charges = scenario('billing_question', TIDEWELL, { explained: 8 }, (chat) => {
  const fee = chat.random.phrase('{guest pass|locker rental|swim cap}');
  chat.user(
    '{Why was I charged $101 in November?|My November bill is higher than usual, what happened|whats the extra $12 on my statement}',
  );
  findMember(chat);
  const lines = [
    { item: 'Unlimited', amount: 89 },
    { item: fee, amount: 12 },
  ];
  chat.tool('list_invoices', { member_id: chat.customer.id, month: 'November' }, [
    { total: 101, status: 'paid', paid_on: '2026-11-01', lines },
  ]);
  chat.say(
    `{I've looked at the invoice.|I pulled up your bill.|} {It was paid on November 1 and covers|Your card was charged on November 1 for} the usual $89, plus $12 for a ${fee}. {If that doesn't look right, I can ask the team to review it.|Your monthly rate hasn't changed.}`,
  );
  chat.user(`{Oh right, the ${fee}. Forgot about that|ah ok that was me|Makes sense, thanks}`);
});

const questions = scenario('question', TIDEWELL, { answered: 6 }, (chat) => {
  askQuestion(chat, '{Hello,|New member here,|Just wondering,|hi}');
  wrapUp(chat);
});

export const MEMBERS = [
  ...memberships,
  ...invoices,
  ...charges,
  ...appointments,
  ...passwords,
  ...handoffs,
  ...questions,
];
