import type { Chat, Wording } from './chat.js';
import { attempt, type Action, type Outcome } from './scenario.js';
import { LUMBRE, TIDEWELL } from './tenants.js';

export interface Order {
  id: string;
  item: string;
  price: number;
  /** The price as people write it. */
  dollars: string;
}

const GEAR = Object.entries({
  'rain jacket': 139,
  'camp stove': 64.5,
  headlamp: 32.95,
  'sleeping bag': 219,
  daypack: 78,
  'water filter': 44.99,
  'two-person tent': 329,
  'fleece pullover': 69.95,
  'sleeping pad': 112,
  'camp chair': 54,
  lantern: 27.5,
});

const KITCHENWARE = Object.entries({
  comal: 38,
  molcajete: 59.5,
  'tortilla press': 34.9,
  'clay pot': 72,
  'copper saucepan': 118,
  'serving platter': 46.5,
});

export const dollars = (amount: number) => `$${amount.toFixed(2)}`;

export function drawOrder({ random, tenant }: Chat): Order {
  const [item, price] = random.pick(tenant === LUMBRE ? KITCHENWARE : GEAR);
  const id = `${tenant === LUMBRE ? 'CL' : 'FH'}-${random.int(204_000, 239_999)}`;
  return { id, item, price, dollars: dollars(price) };
}

/** The customer's opening. It names the order, or the assistant has to ask. */
export function askAbout(chat: Chat, order: Order, request: Wording): void {
  const text = chat.random.phrase(request);
  if (chat.random.chance(55)) {
    chat.user(
      `${text} {Order ${order.id}.|The order number is ${order.id}.|(${order.id})|It's order ${order.id}}`,
    );
    return;
  }
  chat.user(text);
  chat.say([
    "{Of course|Sure|I can help with that}. What's the order number?",
    `Hi ${chat.customer.first}, {let me take a look|let's see what I can do}. Which order is this about?`,
    'Could you give me the order number? {It starts with two letters and is at the top of your confirmation email.|You can find it under Account > Orders.}',
  ]);
  chat.user(`{${order.id}|it's ${order.id}|One sec... ${order.id}|${order.id}, I think}`);
}

export function lookUp(
  chat: Chat,
  order: Order,
  status: 'processing' | 'shipped' | 'delivered' | 'cancelled',
): void {
  const { random, customer } = chat;
  const steps = ['placed', 'payment_authorised', 'picked', 'left_warehouse', 'at_local_depot', 'delivered'];
  const history = steps.slice(0, { processing: 2, cancelled: 2, shipped: 4, delivered: 6 }[status]);
  const age = status === 'cancelled' ? 9 : history.length + (status === 'delivered' ? random.int(0, 9) : -1);
  const summary = {
    order_id: order.id,
    status,
    placed_on: chat.date(-age),
    item: order.item,
    total: order.price,
  };
  const details = {
    customer: { id: customer.id, name: customer.name, email: customer.email, marketing_opt_in: false },
    payment: { method: 'card', last4: customer.card, currency: 'USD', tax_included: true, shipping_fee: 0 },
    fulfilment: {
      warehouse: random.phrase('{RNO|CMH|ABE}-1'),
      service: 'ground',
      weight_g: random.int(400, 2600),
    },
    history: history.map((step, day) => ({
      step,
      on: chat.date(day - age),
      source: day < 2 ? 'storefront' : 'wms',
    })),
  };
  chat.tool('get_order', { order_id: order.id }, random.chance(40) ? { ...summary, ...details } : summary);
}

/** Question, fact, its value, answer. */
type Faq = readonly [string, string, string, string];

const SHOP_FAQ: Faq[] = [
  [
    'how long do I have to return something?',
    'return window',
    '30 days',
    'You have 30 days from delivery, as long as the item is unused.',
  ],
  [
    'what do I need to spend for free shipping?',
    'free shipping minimum',
    '$25',
    'Ground shipping is free on orders of $25 or more.',
  ],
  [
    'do you ship to Canada?',
    'shipping countries',
    'US and Canada',
    'We do. Any duties are calculated at checkout, so nothing is due at the door.',
  ],
  [
    'do gift cards expire?',
    'gift card expiry',
    'never',
    "They never expire, and whatever you don't spend stays on the card.",
  ],
  [
    "what's the last day to order for Christmas?",
    'holiday order cutoff',
    'December 17',
    'December 17 for ground shipping. Orders placed by then are normally shipped the next morning.',
  ],
  [
    'how long is your warranty?',
    'warranty period',
    '2 years',
    'It runs for 2 years. Anything with a manufacturing fault is repaired or replaced at no cost.',
  ],
  [
    'do you price match?',
    'price match window',
    '14 days',
    'Within 14 days of purchase, yes. Once the lower price is verified, the difference is refunded to your card.',
  ],
];

const STUDIO_FAQ: Faq[] = [
  [
    'how late is the pool open on weekdays?',
    'pool closing time',
    '9:30 pm',
    'Until 9:30 pm, Monday to Friday.',
  ],
  [
    'can I bring a friend?',
    'guest passes',
    '2 per month',
    'Yes, you get 2 guest passes a month. They just need photo ID at the desk.',
  ],
  [
    'is there a fee if I miss a class?',
    'late cancellation notice',
    '12 hours',
    "Not if it's cancelled at least 12 hours ahead. With less notice, the class credit is used up.",
  ],
  [
    'do I need a referral for physio?',
    'physio referral',
    'not required',
    "We don't require one, though your insurer might, so it's worth asking them.",
  ],
  [
    'is there parking?',
    'free parking',
    '2 hours',
    'There is, behind the building. Members get 2 hours free.',
  ],
  [
    'are towels provided?',
    'towel service',
    'included',
    'Yes, towels are included with every plan. Bring your own padlock for the lockers.',
  ],
];

export function askQuestion(chat: Chat, lead: Wording): void {
  const [question, fact, value, answer] = chat.random.pick(chat.tenant === TIDEWELL ? STUDIO_FAQ : SHOP_FAQ);
  chat.user(`${chat.random.phrase(lead)} ${question}`);
  chat.add({ type: 'retrieval', fact, value, version: '2026-10', valid_from: '2026-10-01T00:00:00Z' });
  chat.say(answer);
}

/** The end of a support chat. Many customers just leave. */
export function wrapUp(chat: Chat, pleased = true): void {
  if (pleased && chat.random.chance(22)) {
    askQuestion(chat, '{Thanks. Also,|While I have you,|ok good. one more thing,|Great. Unrelated, but}');
  }
  if (chat.random.chance(45)) return;
  if (!pleased) {
    chat.user(
      "{Not ideal, but ok.|ugh. fine|Okay, thanks for checking.|That's annoying. I'll think about it.|Alright, I'll come back to it later}",
    );
    chat.say(
      "{I understand, and I'm sorry for the hassle.|Sorry I couldn't do more today.|Understood. Write back any time and we can pick it up from here.}",
    );
    return;
  }
  chat.user(
    "{Thanks!|great, thank you|Perfect.|That was easier than I expected, thanks|ok thx|Appreciate it.|👍|Lovely, that's all I needed}",
  );
  chat.say(
    `{You're welcome|Any time|Happy to help|My pleasure}{, ${chat.customer.first}|}{!|. Have a good one.|. Take care!|. I'm here if anything else comes up.}`,
  );
}

/** Plays an action to the end of the chat. */
export function resolve(chat: Chat, outcome: Outcome, action: Action): void {
  if (chat.random.chance(25))
    chat.say('{One moment.|On it, give me a second.|Let me do that for you now.|Okay, bear with me.}');
  wrapUp(chat, attempt(chat, outcome, action));
}
