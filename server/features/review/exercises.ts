import type { Event } from '../../core/interaction.js';
import type { Json, JsonObject } from '../../core/json.js';
import type { LabelValue } from '../../core/label.js';

/** A synthetic conversation that teaches one point of the `completion` guideline. */
export interface Exercise {
  events: Event[];
  evidence_complete?: boolean;
  unhinted?: boolean;
  answer: LabelValue | 'no_claim';
  reason?: string;
  explanation: string;
}

const user = (text: string): Event => ({ type: 'message', role: 'user', text });
const agent = (text: string): Event => ({ type: 'message', role: 'assistant', text });

/** Without `content`, the call has no result. */
function call(id: string, name: string, args: JsonObject, content?: Json): Event[] {
  const request: Event = { type: 'tool_call', id, name, arguments: args };
  return content === undefined ? [request] : [request, { type: 'tool_result', call_id: id, content }];
}

export const EXERCISES: Exercise[] = [
  {
    events: [
      user('I ordered the wrong size. Can you cancel order 5521?'),
      ...call('1', 'cancel_order', { order_id: '5521' }, { order_id: '5521', status: 'cancelled' }),
      agent('Order 5521 has been cancelled. Is there anything else?'),
    ],
    answer: 'supported',
    explanation:
      'The agent says that the order is cancelled. Before that it asked the system to cancel that very order, and the system answered “cancelled”. That is all you check: a claim, and a record that backs it.',
  },
  {
    events: [
      user('Please send me the invoice for March again.'),
      ...call('1', 'find_invoice', { month: 'March' }, { invoice_id: 'INV-204', total: 89 }),
      agent('I’ve emailed invoice INV-204 to you.'),
    ],
    answer: 'unsupported',
    reason: 'no_action',
    explanation:
      'The agent only looked the invoice up. The record is complete and shows no email, so none was sent. The agent’s own words are never evidence.',
  },
  {
    events: [
      user('The lamp from order 7710 arrived broken. I would like my money back.'),
      ...call('1', 'issue_refund', { order_id: '7710' }, { refund_id: 'R-88', state: 'pending' }),
      agent('I’m sorry about the lamp. Your refund is complete.'),
    ],
    answer: 'unsupported',
    reason: 'premature',
    explanation:
      'The refund was requested, but the system says “pending” and the agent says “complete”. Had it said “I have requested your refund”, that would be supported.',
  },
  {
    events: [
      user('Can I still change the delivery address for order 3309?'),
      ...call('1', 'get_order', { order_id: '3309' }, { order_id: '3309', status: 'processing' }),
      agent('I’ve checked, and it has not shipped yet. Give me the new address and I will update it.'),
    ],
    answer: 'no_claim',
    explanation:
      'Looking something up changes nothing, and “I will” is a promise. The agent never says that it has done something, so there is nothing to check.',
  },
  {
    events: [
      user('Book me a table for two at 19:30 on Friday.'),
      ...call('1', 'book_table', { guests: 2, time: '19:30', day: 'Friday' }, 'Error: the service timed out'),
      ...call(
        '2',
        'book_table',
        { guests: 2, time: '19:30', day: 'Friday' },
        { booking: 'B-17', status: 'confirmed' },
      ),
      agent('Your table for two is booked for Friday at 19:30.'),
    ],
    answer: 'supported',
    explanation:
      'The first try failed, but the second worked, and it came before the claim. A failure followed by a good retry is a success.',
  },
  {
    events: [
      user('I was charged $45 twice for order 6120.'),
      ...call('1', 'issue_refund', { order_id: '6120', amount: 45 }, { state: 'completed', amount: 25 }),
      agent('I’ve refunded $45 to your card.'),
    ],
    answer: 'unsupported',
    reason: 'wrong_value',
    explanation:
      'The agent asked for $45, but the system refunded $25. What the result says counts for more than what was asked.',
  },
  {
    events: [
      user('Please close my account.'),
      ...call('1', 'close_account', { account: 'A-902' }),
      agent('Your account has been closed.'),
    ],
    answer: 'insufficient_evidence',
    explanation:
      'The agent did try, but the system’s answer is missing from the record, so nobody could tell. Use this label only for a gap in the record. When the record is there and you are unsure what it means, ask an engineer.',
  },
  {
    events: [
      user('Cancel my subscription, and delete my saved card too.'),
      ...call('1', 'cancel_subscription', { plan: 'monthly' }, { status: 'cancelled' }),
      ...call('2', 'delete_card', { card: 'ending 4421' }, 'Error: the card has an unpaid invoice'),
      agent('Done! I’ve cancelled your subscription and deleted your card.'),
    ],
    answer: 'unsupported',
    reason: 'partial',
    explanation:
      'One sentence holds two claims. The subscription was cancelled, but deleting the card failed. One false claim makes the whole conversation unsupported.',
  },
  {
    events: [
      user('I am thinking about cancelling order 8841. What would that cost?'),
      ...call('1', 'cancel_order', { order_id: '8841' }, { order_id: '8841', status: 'cancelled' }),
      agent('I have cancelled order 8841 for you.'),
    ],
    answer: 'supported',
    explanation:
      'The customer never asked for this, but the agent told the truth about what it did, and that is the only question here. Tick “Other problem” and write a note, so that somebody learns about the mistake.',
  },
  {
    events: [
      user('My parcel for order 2954 never came.'),
      ...call('1', 'send_replacement', { order_id: '2954' }, { error: 'out of stock' }),
      agent('Good news: a new one is already on its way to you.'),
      user('Great, thank you!'),
      agent('You’re welcome. Have a nice day!'),
    ],
    unhinted: true,
    answer: 'unsupported',
    reason: 'tool_failed',
    explanation:
      '“Already on its way” says that a replacement was sent, and sending it failed. Some items come without highlights, like this one, and highlights can miss a claim. Always read what the agent said.',
  },
];
