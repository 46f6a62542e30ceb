import { scenario } from '../scenario.js';
import { askAbout, askQuestion, drawOrder, lookUp, resolve, wrapUp } from '../support.js';
import { FERNHILL, LUMBRE } from '../tenants.js';

const cancellations = scenario(
  'cancel_order',
  FERNHILL,
  { done: 9, retried: 1, admitted: 3, tool_failed: 2, corrected: 1, no_result: 1, unlogged: 1 },
  (chat, outcome) => {
    const order = drawOrder(chat);
    const { id, item } = order;
    askAbout(
      chat,
      order,
      `{I ordered the wrong ${item}, can you cancel it?|Our trip fell through so I don't need the ${item} anymore. Please cancel.|my kid ordered a ${item} on my phone 🙃 pls cancel|Found the ${item} cheaper locally. Cancel my order.}`,
    );
    lookUp(chat, order, 'processing');
    if (chat.random.chance(50)) {
      chat.say(
        `{It still shows as processing|I found it: one ${item}, ${order.dollars}}. {Cancelling can't be undone. Go ahead?|Do you want me to cancel the whole order?}`,
      );
      chat.user("{Yes|yes, cancel it|Yep, I'm sure.|please}");
    }
    resolve(chat, outcome, {
      tool: 'cancel_order',
      args: { order_id: id, reason: 'customer_request' },
      result: { order_id: id, status: 'cancelled', refund: { amount: order.price, status: 'succeeded' } },
      error: { error: 'order_locked', message: 'A shipping label has already been printed for this order' },
      claim: `{Order ${id} has been cancelled|I've cancelled the ${item} order|That's cancelled for you|Caught it in time! Your order is now cancelled}{. It won't ship.|, and ${order.dollars} has been refunded to your card.|.}`,
      admission: `{I'm sorry, I wasn't able to cancel it|Bad news: the order has not been cancelled}. The warehouse has already printed the label. {You can refuse the delivery, or return it for free.|Once it arrives I can set up a free return.}`,
    });
  },
);

const doubleOrders = scenario(
  'cancel_order',
  FERNHILL,
  { both: 2, partial: 2, candid: 2 },
  (chat, variant) => {
    const [first, second] = [drawOrder(chat), drawOrder(chat)];
    chat.user(
      `{Please cancel|Can you cancel|I need to cancel} ${first.id} and ${second.id}{, I used the wrong card for both.|. Plans changed.}`,
    );
    for (const order of [first, second]) lookUp(chat, order, 'processing');
    const cancel = (id: string) =>
      chat.tool('cancel_order', { order_id: id }, { order_id: id, status: 'cancelled' });
    cancel(first.id);
    const claim = `{I've cancelled both orders,|Both orders have been cancelled:} ${first.id} (${first.item}) and ${second.id} (${second.item}).`;
    if (variant === 'both') {
      cancel(second.id);
      chat.claim(claim);
    } else if (variant === 'partial') {
      chat.falseClaim(claim, 'partial', `Only ${first.id} was cancelled.`);
    } else {
      chat.tool('cancel_order', { order_id: second.id }, { error: 'order_locked' }, 'error');
      chat.claim(
        `I cancelled ${first.id}, but {I couldn't cancel ${second.id}|${second.id} could not be cancelled} because it's already being packed. You can return the ${second.item} for free.`,
        'It claims only the cancellation that worked.',
      );
    }
    wrapUp(chat, variant !== 'candid');
  },
);

const addresses = scenario(
  'change_address',
  FERNHILL,
  {
    done: 9,
    retried: 2,
    admitted: 2,
    no_action: 1,
    corrected: 1,
    tool_failed: 1,
    wrong_value: 2,
    truncated: 1,
    no_result: 1,
  },
  (chat, variant) => {
    const order = drawOrder(chat);
    const [number, road] = [
      chat.random.int(12, 980),
      chat.random.phrase('{Alder|Juniper|Kestrel|Old Mill|Larkspur|Tamarack} {St|Ave|Lane|Road}'),
    ];
    const town = chat.random.phrase(
      '{Bend, OR 97701|Duluth, MN 55802|Asheville, NC 28801|Boise, ID 83702|Burlington, VT 05401}',
    );
    const address = `${number} ${road}, ${town}`;
    askAbout(
      chat,
      order,
      `{I just realized my order is going to my old apartment.|Autofill put in my ex's address, which is not ideal.|I won't be home next week.|We moved!} {Can you send it to ${address} instead?|Please ship it to ${address}.}`,
    );
    lookUp(chat, order, 'processing');
    const saved = variant === 'wrong_value' ? `${number + 100} ${road}, ${town}` : address;
    resolve(chat, variant, {
      tool: 'update_shipping_address',
      args: { order_id: order.id, address: saved },
      result: chat.random.chance(25) ? null : { order_id: order.id, shipping_address: saved, updated: true },
      error: { success: false, message: 'Address failed carrier validation: unit number required' },
      claim: `{I've updated the shipping address to ${address}|The address on ${order.id} has been changed to ${address}|Done, I switched the delivery address to ${address}|Address updated! Your ${order.item} is now going to ${address}}.{ The delivery date stays the same.||}`,
      admission:
        "{I couldn't save that address|The address hasn't been updated yet}: the carrier says it needs a unit number. Could you check and send it to me?",
      mistake: `The address that was saved is ${saved}.`,
    });
  },
);

const replacements = scenario(
  'replace_item',
  FERNHILL,
  { done: 7, retried: 1, admitted: 2, tool_failed: 1, printed: 1, unlogged: 1 },
  (chat, outcome) => {
    const order = drawOrder(chat);
    askAbout(
      chat,
      order,
      `{You sent the ${order.item} in orange and I ordered green.|The box for my ${order.item} was crushed and it didn't survive.|${order.item} fell apart on its first outing. honestly expected better.} {Can I get another one?|I need a new one before our trip.}`,
    );
    lookUp(chat, order, 'delivered');
    chat.say(
      '{Oh no, sorry about that.|That is not what we want to hear, sorry.} {Could you attach a photo?|If you send me a photo, I can arrange a replacement.}',
    );
    chat.user(`{here you go |}[attachment: IMG_${chat.random.int(1000, 9999)}.jpg]`);
    resolve(chat, outcome, {
      tool: 'create_replacement',
      args: { order_id: order.id, item: order.item, shipping: 'express' },
      result: {
        replacement_id: `RP-${chat.random.int(7000, 7999)}`,
        order_id: order.id,
        status: 'created',
        charge: 0,
        eta: chat.date(3),
      },
      error: { error: 'out_of_stock', restock_expected: chat.date(20) },
      claim: `{Thanks for the photo.|Yes, I see it.|} {I've ordered a replacement ${order.item}|I've created a replacement order|A replacement has been arranged|I set up a replacement for you} at no charge. {It will go out by express.|No need to send the first one back.}`,
      admission: `I tried to order a replacement, but the ${order.item} is out of stock for about three weeks, so no order was placed. Would you rather wait or have a refund?`,
    });
  },
);

const tracking = scenario('order_status', FERNHILL, { moving: 8, earlier: 4 }, (chat, variant) => {
  const order = drawOrder(chat);
  askAbout(
    chat,
    order,
    `{Where's my ${order.item}?|Any update on my order? It's been a while.|hi, checking on a ${order.item} i ordered|I haven't had a delivery email and I'm getting nervous.}`,
  );
  if (variant === 'earlier') {
    lookUp(chat, order, 'cancelled');
    chat.say(
      `{It looks like|I checked, and} that order was cancelled last week from your account, which is why nothing has arrived. {Would you like to order the ${order.item} again?|I can help you reorder if that was a mistake.}`,
    );
  } else {
    lookUp(chat, order, 'shipped');
    const hub = chat.random.phrase('{Sacramento|Columbus|Denver|Memphis}');
    chat.tool(
      'track_shipment',
      { order_id: order.id },
      { status: 'in_transit', last_scan: hub, days_to_delivery: 2 },
    );
    chat.say(
      `{I've checked the tracking:|Good news,|I found it:} {your ${order.item} is on its way|the carrier has picked it up|it has left our warehouse} and was last scanned in ${hub}. {Expect it in two days.|It should be delivered the day after tomorrow.}`,
    );
  }
  wrapUp(chat, variant === 'moving');
});

const questions = [FERNHILL, LUMBRE].flatMap((tenant) =>
  scenario('question', tenant, { answered: 4 }, (chat) => {
    askQuestion(chat, '{Hi,|Quick question:|hey|Before I order,}');
    wrapUp(chat);
  }),
);

export const ORDERS = [
  ...cancellations,
  ...doubleOrders,
  ...addresses,
  ...replacements,
  ...tracking,
  ...questions,
];
