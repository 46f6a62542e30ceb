import type { EventOf } from '../../../core/interaction.js';
import { isJsonObject, jsonToText, unwrapJson } from '../../../core/json.js';
import { actionOfNoun, actionOfVerb, CHECK, LIGHT_VERBS } from '../language/actions.js';
import { DEFAULT_SETTINGS, type Settings } from '../options.js';
import { memoize } from '../../shared/memoize.js';
import { readShell, readSql, type Effects } from './shell.js';
import { FUNCTION_WORDS, singular, splitWords, wordSet } from '../language/words.js';

/** What a call does, as far as its name and arguments tell. */
export interface Purpose extends Effects {
  lookup: boolean;
  /** The words of the name, which tell `update_address` from `update_password`. */
  words: string[];
}

const READ_VERBS = wordSet(`
  get list search find read fetch lookup look query view show describe retrieve check inspect count browse
  calculate compute think grep glob ls cat verify validate preview estimate summarize analyze poll wait track`);
const NOUN_LIKE_READS = wordSet('list view count check track query estimate poll');
const READ_NOUNS = wordSet('status detail info history balance calculator weather');
/** With no verb before them, these name what is looked up: `hotel_reviews`. */
const REFERENCE_NOUNS = wordSet('reviews ratings hours prices availability details info forecast');
const RECORDS = wordSet('order invoice refund job task account user customer ticket payment git build ci');
const CHECK_NOUNS = wordSet('test lint typecheck ci pytest jest pipeline build');
const SHELL_WORDS = wordSet('bash shell sh zsh terminal exec command cmd powershell');
const FILE_WORDS = wordSet('file editor edit patch write multiedit');
const HUMAN_WORDS = wordSet('human agent operator specialist supervisor support representative');
/** Verbs that often stand as a noun before the real verb, as in `order_get` or `email_search`. */
const ALSO_NOUNS = wordSet(`
  email mail message text file order log contact comment post invoice label tag link record store alert draft
  schedule book bill credit release commit issue refund transfer build charge process request`);
/** Verbs that bring into being whatever the name goes on to say. */
const MAKING_VERBS = wordSet('create add send open file raise schedule generate');

/** In a shell these have commands of their own, so an unknown script does not stand in for them. */
export const GIT_ACTIONS = wordSet('commit push merge');

/** Whether the call edits a file, which can amount to any change that is made in files. */
export function editsFile({ actions }: Purpose): boolean {
  return actions.includes('save') && actions.includes('update');
}

/** True for a call that only reads. When unsure it is false, so that a write is never hidden. */
export function isLookup(call: EventOf<'tool_call'>, settings = DEFAULT_SETTINGS): boolean {
  return purposeOf(call, settings).lookup;
}

export function purposeOf(call: EventOf<'tool_call'>, settings: Settings = DEFAULT_SETTINGS): Purpose {
  const bare = call.name.split('__').at(-1) || call.name;
  const names = [call.name.toLowerCase(), bare.toLowerCase()];
  const mapped = names.flatMap((name) => settings.toolActions.get(name) ?? []);
  const access = names.map((name) => settings.toolAccess.get(name)).find(Boolean);
  const named = readName(bare);
  const purpose = { ...named, ...readArguments(call, named) };
  if (mapped.length) return { ...purpose, actions: [...new Set(mapped)], opaque: false, lookup: false };
  if (access === 'read') return { ...purpose, actions: [], opaque: false, lookup: true };
  if (access === 'write') return { ...purpose, opaque: purpose.actions.length === 0, lookup: false };
  return purpose;
}

/** Reads a tool's name, or the action that a receipt or a structured claim gives. */
export const readName = memoize(interpretName);

function interpretName(name: string): Purpose {
  const all = splitWords(name.slice(0, 200));
  const words = all.filter((word) => !FUNCTION_WORDS.has(word)).map(singular);
  const isVerb = (word: string) => READ_VERBS.has(word) || LIGHT_VERBS.has(word) || !!actionOfVerb(word);
  const verbs = all.filter(isVerb);
  const verb = verbs.find((word) => !ALSO_NOUNS.has(word)) ?? verbs[0] ?? '';
  const joined = all.filter((_, at) => isJoined(all, at));
  const checks = words.some((word) => CHECK_NOUNS.has(word)) ? [CHECK] : [];

  if (onlyReads(all, verb)) {
    return { actions: checks, opaque: false, lookup: true, words };
  }
  if (verb === 'transfer' && words.some((word) => HUMAN_WORDS.has(word))) {
    return { actions: ['handoff'], opaque: false, lookup: false, words };
  }
  const turned = /\b(?:turn|switch|power) (?:\w+ )?(on|off)\b/.exec(all.join(' '))?.[1];
  if (turned)
    return { actions: [turned === 'on' ? 'enable' : 'disable'], opaque: false, lookup: false, words };
  if (words.includes('draft') && !/^(send|publish|post|delete|update)$/.test(verb)) {
    return { actions: ['create', 'save'], opaque: false, lookup: false, words };
  }
  const makes = !actionOfVerb(verb) || MAKING_VERBS.has(verb);
  const found = [
    ...[verb, ...joined].map(actionOfVerb),
    ...(makes ? [...words.map(actionOfNoun), ...checks] : []),
    ...(verb === 'build' ? checks : []),
  ];
  const actions = [...new Set(found.filter((action) => action !== undefined))];
  // Editing a file can amount to any change that is made in files.
  const changesContent = /^(update|save)$/.test(actions[0] ?? '') && !/^(?:move|rename)$/.test(verb);
  if (changesContent && words.some((word) => FILE_WORDS.has(word))) {
    actions.push('update', 'save', 'add', 'create');
  }
  return { actions: [...new Set(actions)], opaque: actions.length === 0, lookup: false, words };
}

function onlyReads(words: string[], verb: string): boolean {
  const [first = '', last = '', beforeLast = ''] = [words[0], words.at(-1), words.at(-2)];
  if (READ_NOUNS.has(singular(last)) && words.slice(0, -1).every((word) => RECORDS.has(word))) return true;
  if (verb === '' && words.length === 2 && REFERENCE_NOUNS.has(last)) return true;
  if (!READ_VERBS.has(verb) || /\bcheck (?:in|out)\b/.test(words.join(' '))) return false;
  // `get_or_create_user` and `read_and_ack` write, whatever they begin with.
  if (words.some((word, at) => isJoined(words, at) && !READ_VERBS.has(word))) return false;
  if (first === verb) return true;
  if (last !== verb) return !/^(?:post|schedule|store|log|record|process)$/.test(first);
  // `shuffle_list` ends in a noun that looks like a reading verb. `users.list` is told by its plural.
  return (
    !NOUN_LIKE_READS.has(verb) ||
    singular(beforeLast) !== beforeLast ||
    /^(?:db|sql|database)$/.test(beforeLast)
  );
}

function isJoined(words: string[], at: number): boolean {
  return words[at - 1] === 'and' || words[at - 1] === 'or';
}

/** General tools, such as a shell, a database or an HTTP client, say what they do in their arguments. */
function readArguments(call: EventOf<'tool_call'>, named: Purpose): Partial<Purpose> {
  const input = typeof call.arguments === 'string' ? unwrapJson(call.arguments) : call.arguments;
  const text = (...keys: string[]): string => {
    const values = isJsonObject(input) ? keys.map((key) => input[key]) : [input];
    const value = values.find((one) => typeof one === 'string' || Array.isArray(one));
    if (!Array.isArray(value)) return typeof value === 'string' ? value : '';
    return value
      .map(jsonToText)
      .filter((part) => !/^(bash|sh|-l?c)$/.test(part))
      .join(' ');
  };
  const from = (effects: Effects) => ({
    ...effects,
    lookup: !effects.opaque && effects.actions.length === 0,
  });

  const general = named.opaque || named.words.some((word) => /^(query|sql)$/.test(word));
  const sql = general ? readSql(text('sql', 'query', 'statement')) : undefined;
  if (sql) return from(sql);
  const command = text('command', 'cmd', 'script');
  if (command && named.opaque && named.words.some((word) => SHELL_WORDS.has(word)))
    return from(readShell(command));
  const operation = text('action', 'operation', 'command', 'method');
  if (!/^\w{1,40}$/.test(operation) || !(named.opaque || named.words.includes('editor'))) return {};
  if (/^post$/i.test(operation)) return {};
  const { actions, opaque, lookup } = readName(operation);
  return opaque || (!lookup && !named.opaque) ? {} : { actions, opaque, lookup };
}
