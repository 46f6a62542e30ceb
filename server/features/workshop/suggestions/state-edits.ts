// Edits that teach a rule what a state means, and which field holds it.
import { pairCalls } from '../../../core/calls.js';
import type { Interaction } from '../../../core/interaction.js';
import { jsonToText } from '../../../core/json.js';
import { stateKey, type Options } from '../../../detectors/completion/options.js';
import { fieldsIn } from '../../../detectors/evidence/deciding-field.js';
import { isLookup } from '../../../detectors/evidence/tools.js';
import { append, lowerWords } from '../../../detectors/language/words.js';
import { once } from '../../../detectors/shared/memoize.js';
import { fieldName } from '../../../detectors/shared/payloads.js';
import { findClues, mostCommon, type Clue, type Judged, type Study } from './clues.js';
import { named, type Edit } from './edit.js';

const MEANINGS = ['complete', 'pending', 'failed'] as const;
type Meaning = (typeof MEANINGS)[number];

/** A field with more values than this holds data, unless its name says that it is a state. */
const MAX_STATES = 12;
const STATE_FIELD = /(?:^| )(?:status|state|stage|outcome|phase)$/;
const DATA_FIELD =
  /(?:^| )(?:id|name|user|customer|agent|owner|by|handler|assignee|operator|author|sender|recipient|contact|carrier|vendor|email|city|country|tenant|currency|amount|total|price|date|time)$/;
/** Such as a person or a company. */
const PROPER_NAME = /^\p{Lu}\p{Ll}+(?: \p{Lu}\p{L}*\.?)+$/u;
const SOUNDS_FAILED = /rej|den[iy]|decl|fail|err|void|bounc|kick|kill|dead|nack|nok|block|drop|refus|laps/i;

const isWord = (text: string) =>
  text.length < 50 &&
  /^[^\p{C}@]+$/u.test(text) &&
  !/\d{6}|\d{4}[-/.:]\d/.test(text) &&
  /^\S+(?: \S+){0,3}$/.test(text);

/** The short values in receipts and results, except those that only repeat what the call was given. */
const valuesOf = once(({ events }: Interaction) => {
  const { calls } = pairCalls(events);
  const firstChange = calls.find(({ call }) => !isLookup(call))?.index ?? -1;
  const results = calls.flatMap(({ index, call, results }) => {
    if (index < firstChange) return [];
    const asked = new Set(lowerWords(jsonToText(call.arguments ?? '')));
    return results
      .flatMap(({ result }) => fieldsIn(result.content))
      .filter(({ path, text }) => {
        const name = fieldName(path.at(-1) ?? '');
        if (!isWord(text) || !stateKey(text) || DATA_FIELD.test(name)) return false;
        if (STATE_FIELD.test(name) || text.length < 3) return true;
        return !PROPER_NAME.test(text) && !lowerWords(text).every((word) => asked.has(word));
      })
      .map(({ path, text }) => ({ tool: call.name, path, text }));
  });
  const receipts = events.flatMap((event) =>
    event.type === 'receipt' && isWord(event.state) ? { tool: '', path: ['state'], text: event.state } : [],
  );
  return [...results, ...receipts].map((value) => ({
    ...value,
    field: `${value.tool} ${value.path.join('.')}`,
  }));
});

function statesIn({ all }: Study) {
  const byField = new Map<string, string[]>();
  for (const { interaction } of all)
    for (const { field, text } of valuesOf(interaction)) append(byField, field, text);
  const few = new Set(
    [...byField].flatMap(([field, texts]) => (new Set(texts).size > MAX_STATES ? [] : field)),
  );
  return ({ interaction }: Judged) =>
    valuesOf(interaction).filter(({ field }) => few.has(field) || STATE_FIELD.test(fieldName(field)));
}

function treatAs(options: Options, state: string, meaning: Meaning): Edit {
  const removals = MEANINGS.filter((other) => other !== meaning).flatMap((other) =>
    (options.states?.[other] ?? [])
      .filter((listed) => stateKey(listed) === stateKey(state))
      .map((value) => ({ list: ['states', other], value, remove: true })),
  );
  return {
    kind: 'state',
    words: `treat ${named(state)} as ${meaning}`,
    changes: [...removals, { list: ['states', meaning], value: state }],
  };
}

/** Both meanings may mend the same mistakes. Then the first counts, so the labels' reasons choose it. */
function meaningsOfFailure({ key, mistakes }: Clue): Meaning[] {
  const reason = mostCommon(
    mistakes.flatMap((one) => one.reason?.match(/^(?:premature|tool_failed)$/) ?? []),
  );
  const hasFailed = reason ? reason === 'tool_failed' : SOUNDS_FAILED.test(key);
  return hasFailed ? ['failed', 'pending'] : ['pending', 'failed'];
}

/** One list for each label, the likeliest edit first. */
export function stateEdits(study: Study): Edit[][] {
  const statesOf = statesIn(study);
  const keysOf = (example: Judged) => statesOf(example).map(({ text }) => stateKey(text));
  const spelled = ({ key, mistakes }: Clue) =>
    mistakes.flatMap(statesOf).find(({ text }) => stateKey(text) === key)?.text ?? key;
  return (['unsupported', 'supported'] as const).map((label) =>
    findClues(study, label, keysOf).flatMap((clue) =>
      (label === 'supported' ? (['complete'] as const) : meaningsOfFailure(clue)).map((meaning) =>
        treatAs(study.options, spelled(clue), meaning),
      ),
    ),
  );
}

/** A number or a flag is read as a state only at a path that the rule names. */
export function fieldEdits(study: Study): Edit[][] {
  const statesOf = statesIn(study);
  const keysOf = (example: Judged) =>
    statesOf(example)
      .filter(({ tool, path }) => tool && path.length && path.every((key) => /^[^.\p{C}]+$/u.test(key)))
      .map(({ path, text }) => `${path.join('.')}\n${text}`);
  return (['unsupported', 'supported'] as const).map((label) =>
    [...new Set(findClues(study, label, keysOf).map(({ key }) => key.replace(/\n.*/, '')))].map((path) => ({
      kind: 'field',
      words: `read the state from ${named(path)}`,
      changes: [{ list: ['paths', 'state'], value: path }],
    })),
  );
}
