// Words that stand where a private value could, and are none.

function words(text: string): string[] {
  return text.trim().split(/\s+/);
}

export const MONTHS = words(`
  january february march april may june july august september october november december`);

/** What a field says in place of its value. A result such as `password: updated` must stay readable. */
const STAND_INS = new Set(
  words(`
  none null nil undefined unknown true false yes no ok na string str redacted truncated omitted hidden masked
  required optional missing empty invalid incorrect wrong valid expired updated changed unchanged reset set
  sent created removed deleted revoked rotated saved verified confirmed approved granted denied declined
  rejected failed failure error success successful pending done completed enabled disabled not password bearer digest`),
);

export function isStandIn(value: string): boolean {
  const word = value.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  return word === '' || STAND_INS.has(word);
}

/** A remark in a field's place, as in "is too short", "must have 8 characters" or "link sent to the user". */
const REMARK =
  /^(?:(?:this field|password|value) )?(?:is (?:too|not|required|invalid)|too (?:short|long|weak|common)|must|can[’']t|cannot|does(?: not|n[’']t))\b|^(?:[a-z]+ ){0,2}(?:sent|expired) (?:to|by|via|at|on) /i;

/** As in `not_found`, "reset required" or "rotation failed". */
export function isState(value: string): boolean {
  if (value.includes(' ') && REMARK.test(value)) return true;
  const [, first, last = ''] = /^([A-Za-z][a-z]+)[ _](?:[a-z]+[ _])?([a-z]+)$/.exec(value) ?? [];
  return first === 'not' || (STAND_INS.has(last) && /(?:ed|ing|ful|valid|error)$/.test(last));
}

/** Names and mailboxes that are ordinary words too. In free text they count only beside another name. */
const ORDINARY = new Set([
  ...MONTHS,
  ...words(`
  will bill mark grant chase pat rob sue drew don hope faith joy rose dawn summer autumn sky page price cash
  long short young king brown white black green gray grey gold silver bell hill wood park lane street west
  north south day love best good rich frank early new case call hall post read cook ward field bank card
  mr mrs ms miss dr prof jr sr de del der van von la le di da el al bin the and for you your our not all one
  test user customer client guest member agent assistant human admin manager team staff support help info
  contact hello sales billing payment payments refund refunds return returns order orders booking bookings
  account accounts finance legal security office service services care mail email reply noreply news alerts
  notifications dev ops engineering marketing product general random monday tuesday wednesday thursday friday
  saturday sunday secret token key root postgres example`),
]);

export function isOrdinary(word: string): boolean {
  return ORDINARY.has(word.toLowerCase()) || isStandIn(word);
}
