// A remote version's file holds all that its results depend on: the prompt, and the exact version that goes first.
import { isMap, parseDocument, Scalar } from 'yaml';
import { isRemote, type Version } from '../../../core/detector.js';
import { InputError } from '../../../core/errors.js';
import type { Guideline } from '../../../core/guideline.js';
import { versionName } from '../../../core/names.js';
import { parseRule, type Rule } from '../../../detectors/engine/rule.js';
import { CHARACTERS_PER_TOKEN } from '../../../detectors/remote/judge.js';
import type { LlmOptions, RemoteOptions } from '../../../detectors/remote/kinds.js';
import { promptFrom, systemMessage } from '../../../detectors/remote/prompt.js';

/** The tokens of a very short conversation. */
const MIN_ROOM = 200;

function withOption(source: string, path: string[], value: unknown): string {
  const document = parseDocument(source);
  for (const map of [document.contents, document.get('options')]) if (isMap(map)) map.flow = false;
  document.setIn(['options', ...path], value);
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}

export function withPrompt(source: string, prompt: string): string {
  const block = Object.assign(new Scalar(`${prompt.trim()}\n`), { type: Scalar.BLOCK_LITERAL });
  return withOption(source, ['prompt'], block);
}

export function withGate(rule: Rule, gate: Pick<Version, 'name' | 'number'>): Rule {
  if (gateOf(rule) === versionName(gate)) return rule;
  return parseRule(withOption(rule.source, ['only_if', 'detector'], versionName(gate)));
}

/** What `only_if` names. */
export function gateOf(rule: Rule): string | undefined {
  return isRemote(rule.kind) ? (rule.options as RemoteOptions).only_if?.detector : undefined;
}

/** For a remote rule. `versions` are newest first. `guideline` is that of the rule's question. */
export function freeze(rule: Rule, versions: Version[], guideline: Guideline): Rule {
  const options = rule.options as RemoteOptions;
  const needsPrompt = 'model' in options && !options.prompt;
  const prompted = needsPrompt ? parseRule(withPrompt(rule.source, promptFrom(guideline))) : rule;
  if ('model' in options) {
    const told = systemMessage(rule.question, (prompted.options as LlmOptions).prompt ?? '');
    const tokens = Math.ceil(told.length / CHARACTERS_PER_TOKEN);
    if (tokens + MIN_ROOM > options.max_input_tokens)
      throw new InputError(
        `max_input_tokens leaves no room for a conversation: the instructions alone take about ${tokens}.`,
      );
  }
  const named = gateOf(rule);
  if (!named) return prompted;
  const gate = versions.find((version) => [version.name, versionName(version)].includes(named));
  if (!gate) throw new InputError(`only_if names "${named}", and there is no such detector.`);
  if (!gate.kind || isRemote(gate) || gate.name === rule.name)
    throw new InputError(
      `only_if must name another detector that runs here for free, and ${named} is not one.`,
    );
  if (gate.question !== rule.question)
    throw new InputError(`only_if names ${named}, which answers "${gate.question}", not "${rule.question}".`);
  return withGate(prompted, gate);
}
