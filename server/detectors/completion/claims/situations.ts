import { actionOfNoun } from '../language/actions.js';
import type { FoundClaim } from './deed.js';
import { announcesPlan, introducesFindings, isHypothetical, isNegatedSubject, isReported } from './hedges.js';
import { findMentions } from '../language/mentions.js';
import type { Sentence } from '../language/sentences.js';
import { readThings } from './things.js';
import { anyOf, splitWords, topicOf } from '../language/words.js';

const IS = "(?:\\b(?:is|are)|['’](?:s|re))";
const situation = (source: string) => new RegExp(`${source}(?!\\w)`, 'i');

/** Ways to report a deed by the state that it left, each with its actions. The first match counts. */
const SITUATIONS: [pattern: RegExp, actions: string[], needs?: FoundClaim['needs']][] = [
  [situation(`${IS} now (?:live|up and running)`), ['deploy', 'post']],
  [situation(`${IS} now on hold`), ['disable']],
  [
    situation(`${IS} now on (?:[\\w-]+ ){1,3}${anyOf('plan tier package membership subscription')}`),
    ['update'],
  ],
  [
    situation(`(?<=\\b(?:PR|pull request|merge request) (?:#?\\d{1,7} )?)is (?:now )?(?:up|open|ready)`),
    ['create'],
  ],
  [situation(`${IS} (?:now )?gone`), ['delete']],
  [situation('\\bnow ha(?:s|ve) (?:[\\w-]+ ){0,3}access'), ['share']],
  [situation(`${IS} (?:now )?(?:on|in) your calendar`), ['schedule']],
  [
    situation(
      `(?<=\\b${anyOf('e?mails? messages? invites? invitations? link code')} )${IS} on (?:its|their|the) way`,
    ),
    ['send'],
    'begun',
  ],
  [situation('(?<=\\brequest )is in(?= ?[.!(,])'), [], 'begun'],
  [situation(`${IS} (?:now |back )?on(?= ?[.!,]| now| again|$)`), ['enable']],
  [situation(`${IS} (?:now )?off(?= ?[.!,]| now|$)`), ['disable']],
  [
    situation(
      `(?:${IS} now|\\bnow ${anyOf('has have includes contains shows reflects')})(?! (?:\\w+ing|ready|able|all|time)\\b)`,
    ),
    [],
  ],
];

/** One of these words is in each of them, and most sentences have none. */
const SIGN = /now|gone|calendar|\bis (?:up|open|ready|in)|(?:s|re) (?:back )?o[nf]/i;

/** "You're now on the Plus plan" has no verb of action. Only the record tells whether it reports a deed. */
export function readSituation({ text, own, heading, isPassedOn }: Sentence): FoundClaim | undefined {
  if (!SIGN.test(own)) return undefined;
  if (isPassedOn || (heading && (announcesPlan(heading.own) || introducesFindings(heading.own))))
    return undefined;
  for (const [pattern, actions, needs = 'finished'] of SITUATIONS) {
    const at = own.search(pattern);
    if (at === -1) continue;
    const lead = own.slice(0, at);
    const subject = lead.split(/[,;:]|\band\b/).at(-1) ?? '';
    const isDenied = isNegatedSubject(subject) || /\b(?:I|we|which|who)\s?$/i.test(subject);
    if (isDenied || isHypothetical(lead, own, true) || isReported(lead)) return undefined;
    const requested =
      needs === 'begun' ? splitWords(subject).flatMap((word) => actionOfNoun(word) ?? []) : [];
    const isVague = actions.length === 0 && requested.length === 0;
    return {
      quote: text,
      actions: actions.length ? [...actions] : requested.slice(-1),
      verb: 'complete',
      // A pull request that is "up" is news. Other states are as often just described.
      certainty: actions[0] === 'create' ? 'likely' : 'possible',
      needs,
      topic: topicOf(own),
      isBare: true,
      manner: {
        ...readThings(splitWords(subject), own.slice(at)),
        object: topicOf(subject),
        isPassive: true,
        isSecondHand: false,
        isParticular: false,
        isEvent: false,
      },
      ...findMentions(isVague ? '' : own),
      // A price beside a state is seldom the amount of the deed.
      amounts: [],
    };
  }
  return undefined;
}
