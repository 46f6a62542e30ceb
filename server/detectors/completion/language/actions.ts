import { singular, wordList, wordSet } from './words.js';

interface Vocabulary {
  verbs: string;
  /** Things whose making is the action: `create_refund` and "processed the refund" are both refunds. */
  nouns?: string;
  /** Actions that people also describe with these verbs: an update can "add" a thing. */
  related?: string;
  /** Actions that bring this one about: cancelling an order refunds it. */
  sideEffectOf?: string;
}

const ACTIONS: Record<string, Vocabulary> = {
  send: {
    verbs: `send resend email mail message text dm notify reply respond forward deliver ping alert remind inform
      contact page`,
    nouns: 'message email mail reply notification sms dm',
    related: 'post share',
  },
  post: {
    verbs: 'post publish tweet announce comment broadcast',
    nouns: 'post comment announcement',
    related: 'send create upload update deploy',
  },
  share: { verbs: 'share grant', nouns: 'access permission', related: 'send post invite add update' },
  invite: {
    verbs: 'invite',
    nouns: 'invite invitation participant attendee guest member collaborator',
    sideEffectOf: 'schedule share',
  },
  create: {
    verbs: 'create generate open file log register draft build provision duplicate copy clone raise',
    related: 'add save book schedule upload export post',
  },
  add: {
    verbs: 'add append insert attach link assign tag label flag star pin enroll subscribe',
    related: 'update create invite schedule save book share post enable install',
  },
  update: {
    verbs: `update change modify edit set adjust amend correct revise replace switch upgrade downgrade rename
      move reschedule postpone extend increase decrease reduce lower reset mark reassign configure patch fix
      refactor rewrite implement bump convert toggle overwrite scale migrate`,
    nouns: 'update change modification upgrade downgrade adjustment edit fix migration',
    related:
      'add delete save exchange return enable disable close schedule install deploy post restart revert',
  },
  save: { verbs: 'save write store record persist', related: 'create update add upload export' },
  delete: {
    verbs: 'delete remove erase purge drop clear discard trash destroy wipe kick uninstall unlink lift',
    nouns: 'deletion removal',
    related: 'update cancel disable enable close',
  },
  cancel: {
    verbs: 'cancel void terminate withdraw unsubscribe abort',
    nouns: 'cancellation cancelation',
    related: 'delete disable',
  },
  book: {
    verbs: 'book rebook reserve order purchase buy rent',
    nouns: 'booking reservation order purchase',
    related: 'schedule create update',
  },
  schedule: {
    verbs: 'schedule arrange',
    nouns: 'event meeting appointment reminder',
    related: 'book create update add pay',
  },
  pay: {
    verbs: 'pay transfer wire remit deposit settle',
    nouns: 'payment transfer transaction money fund payout',
    sideEffectOf: 'book update exchange add charge',
  },
  charge: {
    verbs: 'charge bill debit deduct invoice',
    nouns: 'charge fee difference',
    sideEffectOf: 'pay book update exchange add',
  },
  refund: {
    verbs: 'refund reimburse credit repay',
    nouns: 'refund reimbursement',
    related: 'pay',
    sideEffectOf: 'cancel return exchange update',
  },
  return: { verbs: 'return', nouns: 'return', related: 'refund' },
  exchange: { verbs: 'exchange swap', nouns: 'exchange replacement', related: 'update' },
  ship: { verbs: 'ship dispatch', nouns: 'shipment', related: 'send deploy' },
  handoff: { verbs: 'escalate handoff', nouns: 'escalation handoff human', related: 'create' },
  enable: {
    verbs:
      'enable activate reactivate resume restore unlock unblock unfreeze reinstate renew reopen unsuspend unpause',
    nouns: 'activation renewal',
    related: 'update add restart revert',
  },
  disable: {
    verbs: 'disable deactivate suspend pause block lock freeze revoke stop mute ban kill',
    nouns: 'suspension',
    related: 'update delete cancel',
  },
  close: { verbs: 'close resolve archive', related: 'update cancel merge' },
  approve: { verbs: 'approve accept authorize authorise', nouns: 'approval', related: 'update' },
  reject: { verbs: 'reject decline deny', related: 'update cancel' },
  upload: { verbs: 'upload import sync', nouns: 'upload import', related: 'create save post add push' },
  export: { verbs: 'export backup', nouns: 'export backup', related: 'create save' },
  install: { verbs: 'install reinstall', nouns: 'installation', related: 'add deploy' },
  commit: { verbs: 'commit', nouns: 'commit' },
  push: { verbs: 'push', related: 'deploy upload update' },
  merge: { verbs: 'merge rebase', nouns: 'merge' },
  revert: {
    verbs: 'revert undo rollback reverse',
    nouns: 'rollback',
    related: 'update deploy refund',
    sideEffectOf: 'cancel',
  },
  deploy: { verbs: 'deploy redeploy release', nouns: 'deployment rollout', related: 'post' },
  restart: { verbs: 'restart reboot reload', nouns: 'restart reboot' },
};

/** Stands for "the tests pass" and the like, which have no verb of their own. */
export const CHECK = 'check';

/** Verbs that say only that something was begun, so a pending result bears them out. */
export const OPENING_VERBS = wordSet('submit initiate request start queue trigger launch');

/** Verbs that take their meaning from their object: "processed the refund". */
export const LIGHT_VERBS = wordSet(`
  process complete finish finalize finalise make issue apply place execute perform confirm do handle give secure
  ${[...OPENING_VERBS].join(' ')}`);

/** Verbs with so many senses that another kind of call may be meant: "I blocked out the hour". */
export const LOOSE_VERBS = wordSet(`
  block lock push drop clear lift release file log open mark stop raise record link tag save store reserve
  extend register assign restore arrange generate convert`);

const IRREGULAR_PAST: Record<string, string> = {
  send: 'sent',
  resend: 'resent',
  pay: 'paid',
  repay: 'repaid',
  buy: 'bought',
  build: 'built',
  make: 'made',
  give: 'gave given',
  do: 'done',
  undo: 'undone undid',
  set: 'set',
  reset: 'reset',
  write: 'wrote written',
  rewrite: 'rewrote rewritten',
  overwrite: 'overwrote overwritten',
  withdraw: 'withdrew withdrawn',
  freeze: 'froze frozen',
  unfreeze: 'unfroze unfrozen',
};

/** Every spelling that the past tense might have. The wrong ones are harmless, as nobody writes them. */
export function pastForms(verb: string): string[] {
  if (Object.hasOwn(IRREGULAR_PAST, verb)) return wordList(IRREGULAR_PAST[verb] ?? '');
  if (verb.endsWith('e')) return [`${verb}d`];
  return [`${verb}ed`, `${verb}${verb.slice(-1)}ed`, verb.replace(/y$/, 'ied')].filter(
    (form) => form !== verb,
  );
}

function indexBy(field: 'verbs' | 'nouns'): ReadonlyMap<string, string> {
  return new Map(
    Object.entries(ACTIONS).flatMap(([action, words]) =>
      wordList(words[field] ?? '').map((word) => [word, action] as const),
    ),
  );
}

function linksBy(field: 'related' | 'sideEffectOf'): (action: string) => readonly string[] {
  const links = new Map(Object.entries(ACTIONS).map(([name, words]) => [name, wordList(words[field] ?? '')]));
  return (action) => links.get(action) ?? [];
}

const BY_VERB = indexBy('verbs');
const BY_NOUN = indexBy('nouns');
const BY_PAST = new Map(
  [...BY_VERB.keys(), ...LIGHT_VERBS].flatMap((verb) => pastForms(verb).map((form) => [form, verb] as const)),
);

export const relatedActions = linksBy('related');
export const causesOf = linksBy('sideEffectOf');

export function actionOfVerb(verb: string): string | undefined {
  return BY_VERB.get(verb);
}

export function actionOfNoun(noun: string): string | undefined {
  return BY_NOUN.get(singular(noun));
}

/** "send" for "sent", if it is a verb of the vocabulary. */
export function verbOfPast(word: string): string | undefined {
  return BY_PAST.get(word);
}

/** The action that a verb names in any tense. */
export function actionOfAnyForm(word: string): string | undefined {
  const bare = word.endsWith('ing') ? word.slice(0, -3) : word;
  return BY_VERB.get(bare) ?? BY_VERB.get(BY_PAST.get(bare === word ? word : `${bare}ed`) ?? '');
}

/** The built-in action that a rule file's or an application's name stands for, else the name itself. */
export function canonicalAction(name: string): string {
  const word = name.toLowerCase();
  return actionOfVerb(word) ?? word;
}
