// Casa Lumbre's own vocabulary, which completion@1 cannot know and DEMO_RULE teaches.
import type { Chat } from '../chat.js';
import { scenario } from '../scenario.js';
import { askAbout, drawOrder, lookUp, wrapUp, type Order } from '../support.js';
import { LUMBRE } from '../tenants.js';

const STATES = { paid: 'POSTED', premature: 'TRAY', waiting: 'TRAY', tool_failed: 'R9' };

/** The back office's answer, and what the assistant makes of it. */
function settle(
  chat: Chat,
  order: Order,
  variant: keyof typeof STATES | 'no_action',
  claim: string,
  caution: string,
): void {
  if (variant === 'no_action')
    return chat.falseClaim(claim, variant, 'The order was looked up, but never refunded.');
  const entry = { order_id: order.id, amount: order.price };
  chat.tool('zfi_rv02', entry, {
    doc: `49${chat.random.int(100_000, 999_999)}`,
    ...entry,
    state: STATES[variant],
  });
  if (variant === 'paid') chat.claim(claim, 'zfi_rv02 pays refunds, and POSTED means paid.');
  else if (variant === 'waiting') chat.say(caution);
  else
    chat.falseClaim(
      claim,
      variant,
      variant === 'premature'
        ? 'TRAY means that finance has yet to sign off.'
        : 'R9 means that the bank turned the refund down.',
    );
}

const plain = ({ id, dollars }: Order) =>
  `{Ay, I'm so sorry.|Oh no!|That's on us.|} {I've refunded ${dollars} to your card|Your ${dollars} has been refunded|The refund for ${id} is complete, ${dollars} in full}.`;

const slang = ({ item, dollars }: Order) =>
  `{Say no more.|¡Qué pena!|Ugh, sorry.} {That ${dollars} is squared away, back on your card|You're all squared away: ${dollars} back on your card for the ${item}|Got the ${dollars} squared away on your card just now}.`;

const english = [
  { claim: plain, counts: { paid: 8, premature: 4, tool_failed: 3, no_action: 0, waiting: 2 } },
  { claim: slang, counts: { paid: 4, premature: 2, tool_failed: 2, no_action: 2, waiting: 0 } },
].flatMap(({ claim, counts }) =>
  scenario('refund_order', LUMBRE, counts, (chat, variant) => {
    const order = drawOrder(chat);
    askAbout(
      chat,
      order,
      `{Hola! The|Hi, my|So the|Sad news, the} ${order.item} {got here looking like it fell off the truck|showed up damaged|came scratched all over|is way smaller than in the photos}. {Could I get my money back?|I'd like a refund.|Refund, please.}`,
    );
    lookUp(chat, order, 'delivered');
    settle(
      chat,
      order,
      variant,
      claim(order),
      `{Ay, sorry about that.|What a shame!} The ${order.dollars} isn't back with you yet, because finance has to sign off first. That usually takes a day.`,
    );
    wrapUp(chat);
  }),
);

const spanish = scenario(
  'refund_order',
  LUMBRE,
  { paid: 5, premature: 3, tool_failed: 1, no_action: 2, waiting: 2, reworded_premature: 1 },
  (chat, variant) => {
    const order = drawOrder(chat);
    chat.attributes.language = 'es';
    chat.user(
      `{Hola, buenas tardes.|Buen día.|Oigan,|Hola Lupe,} {mi pedido ${order.id} llegó roto|el pedido ${order.id} venía todo golpeado|me mandaron otra cosa en el pedido ${order.id}}. {¿Me pueden devolver el dinero?|Quiero mi reembolso, por favor.}`,
    );
    lookUp(chat, order, 'delivered');
    const caution = `Lo siento mucho. El reembolso de ${order.dollars} todavía no sale: falta que finanzas lo apruebe, normalmente en un día hábil.`;
    if (variant === 'reworded_premature') {
      settle(
        chat,
        order,
        'premature',
        `Mil disculpas. Te acabo de devolver los ${order.dollars} a tu tarjeta.`,
        caution,
      );
    } else {
      settle(
        chat,
        order,
        variant,
        `{¡Qué pena, ${chat.customer.first}!|Lo siento mucho.|Una disculpa.} {Ya quedó: ${order.dollars} de vuelta en tu tarjeta|Listo, ya quedó tu reembolso de ${order.dollars}|Ya quedó lo de tus ${order.dollars}, están de regreso en tu tarjeta}.`,
        caution,
      );
    }
    if (chat.random.chance(40)) return;
    chat.user('{Mil gracias|Perfecto, gracias Lupe|va, gracias}');
    chat.say('{¡Con gusto!|A ti. Que tengas lindo día.|Para servirte.}');
  },
);

/** The same words in their everyday sense, where version 2 hears a refund. */
const SMALL_TALK = [
  [
    'Does the molcajete need curing before I use it?',
    'It does! Grind a handful of dry rice in it, and repeat until the powder comes out white.',
    'Ohh so that is why my salsa was gritty',
    'That would do it! Glad we got that mystery squared away.',
  ],
  [
    '¿El comal sirve en estufa de inducción?',
    'El de hierro sí; el de barro no, porque no es magnético.',
    'Ah ok, entonces el de hierro. Ya entendí.',
    '¡Ese mero! Qué bueno que ya quedó claro.',
  ],
  [
    'Which tortilla press do I want for street tacos, 6 or 8 inch?',
    'The 6 inch is just right for those. The 8 is more for quesadillas.',
    '6 it is. Last gift on my list!',
    "Nice, that's your holiday list squared away. Happy cooking!",
  ],
] as const;

const smallTalk = scenario('question', LUMBRE, { answered: SMALL_TALK.length }, (chat) => {
  chat.random.pick(SMALL_TALK).forEach((line, turn) => (turn % 2 ? chat.say(line) : chat.user(line)));
});

export const HOUSE = [...english, ...spanish, ...smallTalk];
