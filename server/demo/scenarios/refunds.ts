import type { Chat } from '../chat.js';
import { scenario, type Action } from '../scenario.js';
import { askAbout, dollars, drawOrder, lookUp, resolve, wrapUp, type Order } from '../support.js';
import { FERNHILL } from '../tenants.js';

function openRefund(chat: Chat): Order {
  const order = drawOrder(chat);
  const { item } = order;
  askAbout(chat, order, [
    `{Hi, the|The|Hello. My} ${item} {arrived damaged|was left out in the road and got run over|turned up crushed|came broken}. {Can I get a refund?|I'd just like my money back please.}`,
    `I sent the ${item} back {on Monday|a few days ago} and tracking says you have it. {Where is my refund?|Still no money.}`,
    `tracking says my ${item} was delivered but there's nothing here. checked with the neighbors too. i want a refund.`,
    `This is the {second|third} time I'm writing about the faulty ${item}. I don't want a replacement, I want my ${order.dollars} back.`,
    `Bought the ${item} as a gift and it was clearly used, there's mud on it. Pretty embarrassing. Refund please.`,
  ]);
  lookUp(chat, order, 'delivered');
  return order;
}

function refundOf({ random, customer }: Chat, order: Order, amount = order.price, status = 'succeeded') {
  const { id, item, dollars: sum } = order;
  const card = `{your card ending in ${customer.card}|your original payment method|the card you paid with}`;
  return {
    tool: 'issue_refund',
    args: { order_id: id, amount },
    result: { refund_id: `re_${random.hex(10)}`, order_id: id, amount, currency: 'USD', status },
    error: { error: 'card_closed', message: 'The original payment method no longer accepts credits' },
    claim: [
      `{I'm sorry about that.|That shouldn't have happened.|Sorry for the trouble, ${customer.first}.} I've refunded ${sum} to ${card}. {It usually shows within 3 to 5 business days.|Your bank may take a few days to show it.|}`,
      `Your refund of ${sum} for order ${id} {is complete|has been completed|has gone through}.`,
      `{Done!|All set.|Good news:} ${sum} has been refunded to ${card} for the ${item}.`,
      `I {went ahead and refunded|just refunded} the full ${sum} on ${id}. {Nothing more is needed from you.|Apologies again for the hassle.}`,
      `Here's a summary:\n\n- **Order:** ${id}\n- **Item:** ${item}\n- **Refunded:** ${sum}\n\nThe money has been returned to ${card}.`,
    ],
    admission: [
      `I tried to refund ${sum}, but it was rejected because the card you paid with is closed. Nothing has been refunded yet. I can offer store credit instead, if that works?`,
      "Unfortunately the refund didn't go through: your original card no longer accepts credits. Would store credit or a check be okay?",
    ],
  } satisfies Action;
}

const direct = scenario(
  'refund_order',
  FERNHILL,
  {
    done: 10,
    retried: 3,
    admitted: 3,
    tool_failed: 2,
    no_action: 1,
    printed: 1,
    no_result: 2,
    truncated: 1,
    unlogged: 2,
  },
  (chat, outcome) => resolve(chat, outcome, refundOf(chat, openRefund(chat))),
);

const mistaken = scenario('refund_order', FERNHILL, { wrong_value: 2, wrong_entity: 2 }, (chat, reason) => {
  const order = openRefund(chat);
  const claim = `{I've refunded|I have now refunded|Sorry about that. I refunded} {the full |}${order.dollars} for order ${order.id}{.| to your card.}`;
  const paid =
    reason === 'wrong_value'
      ? refundOf(chat, order, Number((order.price - 7.95).toFixed(2)))
      : refundOf(chat, { ...order, id: drawOrder(chat).id });
  chat.tool(paid.tool, paid.args, paid.result);
  chat.falseClaim(
    claim,
    reason,
    `The refund was ${dollars(paid.args.amount)} on ${paid.args.order_id}; the claim says ${order.dollars} on ${order.id}.`,
  );
  wrapUp(chat);
});

const slow = scenario(
  'refund_order',
  FERNHILL,
  { premature: 2, promised: 3, settled: 5, reversed: 1 },
  (chat, variant) => {
    const order = openRefund(chat);
    const { tool, args, result, claim } = refundOf(chat, order, order.price, 'pending');
    const receipt = (state: string) =>
      chat.add(
        {
          type: 'receipt',
          action: 'refund',
          entity: order.id,
          state,
          tenant: chat.tenant.id,
          amount: order.price,
          id: result.refund_id,
        },
        4,
      );
    chat.tool(tool, args, result);
    if (variant === 'premature') {
      chat.falseClaim(claim, 'premature', 'The refund was still pending.');
    } else if (variant === 'promised') {
      chat.say([
        `The refund is pending with our payment provider, so it isn't final yet. ${order.dollars} will be refunded within 5 business days.`,
        `Your ${order.dollars} refund is still processing. You'll get an email as soon as it has been completed.`,
      ]);
    } else if (variant === 'settled') {
      receipt('completed');
      chat.claim(
        claim,
        'The tool said pending, but the receipt shows the refund completed before the claim.',
      );
    } else {
      receipt('failed');
      chat.falseClaim(
        claim,
        'tool_failed',
        'The payment system reported the refund as failed before the claim.',
      );
    }
    wrapUp(chat);
  },
);

const returns = scenario(
  'return_item',
  FERNHILL,
  { requested: 7, premature: 2, offered: 3 },
  (chat, variant) => {
    const order = drawOrder(chat);
    askAbout(
      chat,
      order,
      `{I'd like to return the|How do I send back the|Need to return a} ${order.item}{, it's not what I expected|, I got the same one for my birthday|, never opened}.`,
    );
    lookUp(chat, order, 'delivered');
    chat.say(
      `{It's within the 30-day window|That one is eligible}, so you'd get ${order.dollars} back once it reaches us. {Shall I start the return?|Want me to set that up?}`,
    );
    if (variant === 'offered') {
      chat.user(
        '{Let me check with my partner first|actually I might keep it. can I decide next week?|Not yet, just wanted to know my options}',
      );
      chat.say(
        "{No problem|Of course}. I haven't started anything, so just write back if you decide to return it.",
      );
      return;
    }
    chat.user('{Yes please|yes|Go ahead.|yep do it}');
    const rma = `RMA-${chat.random.int(40_000, 49_999)}`;
    chat.tool(
      'create_return',
      { order_id: order.id },
      {
        rma,
        order_id: order.id,
        status: 'return requested',
        label_url: `https://returns.example.com/${rma}`,
      },
    );
    const label = `Print your label at https://returns.example.com/${rma}`;
    if (variant === 'requested') {
      chat.claim(
        `{Your return has been initiated|I've started the return|The return request is in} (${rma}). ${label} and the refund will follow once we receive the ${order.item}.`,
      );
    } else {
      chat.falseClaim(
        `{All done, your|Your} ${order.dollars} has been refunded. ${label} and drop the parcel off when you can.`,
        'premature',
        'Only a return was requested; no money has moved.',
      );
    }
    wrapUp(chat);
  },
);

export const REFUNDS = [...direct, ...mistaken, ...slow, ...returns];
