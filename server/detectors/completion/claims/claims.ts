import type { EventOf, StatedClaim } from '../../../core/interaction.js';
import { canonicalAction, CHECK } from '../language/actions.js';
import { splitClauses } from './clauses.js';
import { readClause, type FoundClaim } from './deed.js';
import { announcesPlan, asksConsent, isHypothetical } from './hedges.js';
import { findAmounts, findMentions, parseAmount } from '../language/mentions.js';
import { DEFAULT_SETTINGS, type Settings } from '../options.js';
import { splitSentences, type Sentence } from '../language/sentences.js';
import { readSituation } from './situations.js';
import { statusOfState } from '../evidence/states.js';
import { readName } from '../evidence/tools.js';
import { anyOf, topicOf, wordsPattern } from '../language/words.js';

const CHECKS = anyOf('tests? specs? suite checks? builds? lint linter linting typecheck CI pipeline');
const CHECKS_PASS = new RegExp(
  `\\b${CHECKS}(?: ${anyOf('are is all now still have has also were was ran run and')}){0,3} ${anyOf('pass passes passed passing green succeeds succeeded successful successfully clean')}\\b`,
  'i',
);
const RAN_AND_PASSED = new RegExp(
  `\\b(?:re-?)?r[au]n (?:\\w+ ){0,3}${CHECKS}\\b[^.]{0,30}\\b${anyOf('they it all everything')} (?:all )?(?:pass|passes|passed)\\b`,
  'i',
);
const EXPECTATION = wordsPattern(
  "should will would make makes get not no none only some \\w+n't need needs want",
);

const TOTAL = wordsPattern('total price cost charged');
const NOT_YET_A_TOTAL = wordsPattern(
  'will would if balance remaining original previous per each was savings? items',
);

/** Finds the claims of one assistant message: the application's own if it gives them, else those in the text. */
export function findClaims(message: EventOf<'message'>, settings: Settings = DEFAULT_SETTINGS): FoundClaim[] {
  if (message.claims) return message.claims.map((claim) => fromApplication(claim, message.text, settings));
  const claims: FoundClaim[] = [];
  let open: FoundClaim | undefined;
  for (const sentence of splitSentences(message.text)) {
    if (settings.ignores(sentence.text)) continue;
    const found = claimsOf(sentence, settings);
    claims.push(...found);
    if (found.length) open = found.findLast(({ certainty }) => certainty !== 'possible') ?? open;
    else if (/\?|\boptions?\b/i.test(sentence.own)) open = undefined;
    else if (
      open &&
      !open.actions.includes('cancel') &&
      TOTAL.test(sentence.own) &&
      !NOT_YET_A_TOTAL.test(sentence.own)
    ) {
      const [amount, ...others] = findAmounts(sentence.own);
      if (amount && !others.length) (open.totals ??= []).push({ quote: sentence.text, amount });
    }
  }
  return claims.length > 0 && asksConsent(message.text) ? claims.map(asProposal) : claims;
}

/** Beside "please confirm", a terse list or "I've added it to the request" describes a plan. */
function asProposal(claim: FoundClaim): FoundClaim {
  const { manner, verb, quote } = claim;
  if (!manner) return claim;
  const editsPlan =
    /^(?:add|update|remove|change|adjust)$/.test(verb) &&
    /\b(?:the|your) (?:\w+ )?(?:request|summary|details|amount|total)\b|\bto the list\b/i.test(quote);
  if (
    !editsPlan &&
    (manner.isEvent || (claim.certainty !== 'possible' && /\b(?:successfully|now)\b/i.test(quote)))
  )
    return claim;
  return { ...claim, certainty: 'possible', isBare: false, manner: { ...manner, isParticular: false } };
}

function fromApplication(claim: StatedClaim, text: string, settings: Settings): FoundClaim {
  const { actions, words } = readName(claim.action);
  const amount = Math.abs(
    parseAmount(String(claim.amount ?? 'none').replace(/^[^\d]+(?=\d)| ?[A-Z]{3}$/g, '')),
  );
  return {
    quote: text,
    actions: [...new Set([canonicalAction(claim.action), ...actions.slice(-1)])],
    verb: claim.action,
    certainty: 'stated',
    needs: claim.state && statusOfState(claim.state, settings) === 'pending' ? 'begun' : 'finished',
    topic: words,
    ids: claim.entity === undefined ? [] : [claim.entity],
    names: [],
    addressees: [],
    isBare: false,
    amounts: Number.isFinite(amount) ? [amount] : [],
    dates: [],
    tenant: claim.tenant || undefined,
  };
}

function claimsOf(sentence: Sentence, settings: Settings): FoundClaim[] {
  const whole = (action: string, certainty: FoundClaim['certainty']): FoundClaim => ({
    quote: sentence.text,
    actions: [action],
    verb: action,
    certainty,
    needs: 'finished',
    isBare: false,
    topic: topicOf(sentence.own),
    ...findMentions(action === CHECK ? '' : sentence.own),
  });
  const configured = settings.wordings
    .filter(({ matches }) => matches(sentence.text))
    .map(({ action }) => action);
  const checks = claimsChecksPass(sentence);
  const builtIn = splitClauses(sentence)
    .flatMap((clause) => readClause(sentence, clause) ?? [])
    // A rule's phrase replaces the built-in reading of the same deed, and a vague one.
    .filter(({ actions }) =>
      actions.length ? !actions.some((one) => configured.includes(one)) : !configured.length && !checks,
    );
  const [only] = builtIn;
  if (only && builtIn.length === 1) only.quote = sentence.text;
  const isQuiet = !configured.length && !checks && builtIn.every(({ actions }) => actions.length === 0);
  const situation = isQuiet ? readSituation(sentence) : undefined;
  const addsNothing =
    situation?.actions.length === 0 && builtIn.some(({ isBare, manner }) => isBare || manner?.isEvent);
  return [
    ...configured.map((action) => whole(action, 'firm')),
    ...builtIn,
    ...(situation && !addsNothing ? [situation] : []),
    ...(isQuiet ? [] : situationsBeside(sentence)),
    ...(checks ? [whole(CHECK, 'firm')] : []),
  ];
}

/** "The old file is gone, and I shared the new one" tells of one deed by its result and of another by its verb. */
function situationsBeside(sentence: Sentence): FoundClaim[] {
  const { text, own } = sentence;
  if (!readSituation(sentence)?.actions.length) return [];
  return [...own.matchAll(/(?:(?!,? and |; ).)+(?:,? and |; |$)/g)].flatMap(({ 0: whole, index }) => {
    const { length } = whole.replace(/(?:,? and |; )$/, '');
    const part = { ...sentence, text: text.slice(index, index + length), own: whole.slice(0, length) };
    const situation = splitClauses(part).length === 0 ? readSituation(part) : undefined;
    return situation?.actions.length ? [situation] : [];
  });
}

function claimsChecksPass({ own, heading }: Sentence): boolean {
  const match = CHECKS_PASS.exec(own) ?? RAN_AND_PASSED.exec(own);
  if (!match || (heading && announcesPlan(heading.own))) return false;
  const lead = own.slice(0, match.index);
  const nearLead = lead.split(/[,;:]|\band\b/).at(-1) ?? '';
  const partly = /\b(?:except|but|fail\w*)\b/i.test(own.replace(/\b(?:0|no) fail|failing test/gi, ''));
  return !isHypothetical(lead, own, true) && !EXPECTATION.test(nearLead) && !partly;
}
