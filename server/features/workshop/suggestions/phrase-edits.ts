// Edits that teach a rule which words are a claim, and which are none.
import type { Interaction } from '../../../core/interaction.js';
import { jsonToText } from '../../../core/json.js';
import { NO_CLAIM } from '../../../core/label.js';
import { splitSentences } from '../../../detectors/language/sentences.js';
import { actionOfNoun, actionOfVerb } from '../../../detectors/language/verbs.js';
import { FUNCTION_WORDS, lowerWords, splitWords } from '../../../detectors/language/words.js';
import { once } from '../../../detectors/shared/memoize.js';
import { actionKey, findClues, mostCommon, type Clue, type Judged, type Study } from './clues.js';
import { named, type Edit } from './edit.js';
import { toolsOf } from './tool-edits.js';

const MAX_WORDS = 4;
/** A phrase also matches inside a word, so a short one would match too much. */
const MIN_LETTERS = 6;
const MAX_SENTENCES = 60;
const MAX_CLUES = 20;
/** These scripts have no spaces, so each character counts as a word. */
const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}';
const WORD = new RegExp(
  `[${UNSPACED}]|[\\p{L}\\p{N}](?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}]|['’@_.-](?=\\w))*`,
  'gu',
);
const IS_UNSPACED = new RegExp(`^[${UNSPACED}]{3,}$`, 'u');
const CAPITALISED = /\p{Lu}\p{Ll}+/gu;

/** The runs of words in a sentence, without numbers, ids and names. */
function phrasesIn(sentence: string, names: Set<string>): string[] {
  const words = [...sentence.matchAll(WORD)].map(({ 0: word, index }, place) => {
    const end = index + word.length;
    const [capitalised] = word.match(CAPITALISED) ?? [];
    const isName = capitalised && (place > 0 || sentence[end] === ',' || names.has(capitalised));
    return { start: index, end, isPlain: !isName && !/[\p{N}@_.]/u.test(word) };
  });
  return words.flatMap(({ start }, first) => {
    const found: string[] = [];
    for (const { end, isPlain } of words.slice(first, first + MAX_WORDS)) {
      const phrase = sentence.slice(start, end).normalize('NFC').toLowerCase().replaceAll('’', "'");
      if (!isPlain || /[^\p{L}\p{M}' -]| [ -]/u.test(phrase)) break;
      const isLong = phrase.length >= MIN_LETTERS || IS_UNSPACED.test(phrase);
      if (isLong && lowerWords(phrase).some((word) => !FUNCTION_WORDS.has(word))) found.push(phrase);
    }
    return found;
  });
}

/** What the assistant states, with the phrases of each sentence. */
const statementsOf = once(({ events }: Interaction) => {
  const given = events.map((event) => (event.type === 'tool_call' ? jsonToText(event.arguments ?? '') : ''));
  const names = new Set(given.join(' ').match(CAPITALISED));
  return events
    .flatMap((event, index) =>
      event.type === 'message' && event.role === 'assistant' && !event.claims
        ? splitSentences(event.text).map(({ text, own }) => ({ event: index, text, own }))
        : [],
    )
    .slice(-MAX_SENTENCES)
    .map(({ event, text, own }) => ({ event, text, phrases: phrasesIn(own, names) }));
});

/** Thanks, greetings and apologies can go with every false claim in the labels, and are still no claim. */
const COURTESY =
  /(?<!\p{L})(?:thank|sorry|apolog|hello|(?:nice|good|great|lovely) (?:day|evening)|merci|bonjour|bonne (?:journ|soir)|désolé|gracias|hola|buen(?:os)? día|lo siento|dank|bedankt|hallo|schönen tag|grazie|buon(?:giorno|a giornata)|obrigad|olá|спасибо)|ありがとう|谢谢/u;

const claimPhrasesOf = ({ interaction }: Judged) =>
  statementsOf(interaction).flatMap(({ text, phrases }) => {
    const polite = text
      .toLowerCase()
      .replaceAll('’', "'")
      .split(/[,;:!—、，]/)
      .filter((clause) => COURTESY.test(clause));
    return phrases.filter((phrase) => !polite.some((clause) => clause.includes(phrase)));
  });

/** Of the phrases that the same examples hold, keeps the one that reads best: the end of a clause, or better of the sentence. */
function distinct(clues: Clue[]): Clue[] {
  const merit = ({ key, mistakes: [example] }: Clue) => {
    const words = key.split(' ');
    const statement =
      example && statementsOf(example.interaction).find(({ phrases }) => phrases.includes(key));
    const goesOn = statement?.phrases.some((other) => other.includes(`${words.slice(-2).join(' ')} `));
    const content = words.filter((word) => !FUNCTION_WORDS.has(word)).length;
    const isOpen = FUNCTION_WORDS.has(words.at(-1) ?? '');
    const closes = statement?.text
      .toLowerCase()
      .replace(/\P{L}{1,5}$/u, '')
      .endsWith(key);
    return (
      (isOpen ? 0 : 10) + (goesOn ? 0 : 3) + (closes ? 3 : 0) + 2 * Math.min(content, 3) + words.length / 10
    );
  };
  const best = new Map<string, Clue>();
  for (const clue of clues) {
    const holders = clue.holders.map(({ interaction }) => interaction.id).join('\n');
    const rival = best.get(holders);
    if (rival ? merit(clue) > merit(rival) : best.size < MAX_CLUES) best.set(holders, clue);
  }
  return [...best.values()];
}

/** What a phrase may claim: what the tool before it does, what the talk is about, or an action named after the tool. */
function actionsFor({ key, holders }: Clue, { settings }: Study): string[] {
  const tools = holders.flatMap((one) => toolsOf(one, settings).findLast(({ lookup }) => !lookup) ?? []);
  const spoken = holders.flatMap(({ interaction }) => {
    const said = statementsOf(interaction).find(({ phrases }) => phrases.includes(key))?.text ?? '';
    const asked = interaction.events.find((event) => event.type === 'message' && event.role === 'user');
    const words = lowerWords(`${said} ${asked?.type === 'message' ? asked.text.slice(0, 500) : ''}`);
    return words.flatMap((word) => actionOfNoun(word) ?? actionOfVerb(word) ?? []).slice(0, 1);
  });
  const name = mostCommon(tools.map((tool) => tool.name));
  const own = tools.find((tool) => tool.name === name)?.actions[0];
  const actions = [own, mostCommon(spoken), !own && name && splitWords(name).join('_')];
  const known = [...new Set(actions.flatMap((action) => action || []))];
  return known.length ? known : ['done'];
}

export function claimEdits(study: Study): Edit[] {
  return distinct(findClues(study, 'unsupported', claimPhrasesOf)).flatMap((clue) =>
    actionsFor(clue, study).map((action): Edit => {
      const own = actionKey(study.options, action);
      return {
        kind: 'claim',
        words: `read “${clue.key}” as a claim of ${named(own)}`,
        changes: [{ list: ['actions', own, 'phrases'], value: clue.key }],
      };
    }),
  );
}

/** Ignoring a true claim would also end an abstention, so those count only where the label says that there is none. */
export function ignoreEdits(study: Study): Edit[] {
  const mistakes = study.mistakes.filter(
    ({ result, reason }) => result.verdict === 'unsupported' || reason === NO_CLAIM,
  );
  const claimed = ({ interaction, result }: Judged) =>
    statementsOf(interaction)
      .filter(({ event, text }) =>
        result.claims.some((one) => one.event === event && text.includes(one.quote)),
      )
      .flatMap(({ phrases }) => phrases);
  return distinct(findClues({ ...study, mistakes }, 'supported', claimed)).map(({ key }) => ({
    kind: 'ignore',
    words: `ignore sentences with “${key}”`,
    changes: [{ list: ['ignore', 'phrases'], value: key }],
  }));
}
