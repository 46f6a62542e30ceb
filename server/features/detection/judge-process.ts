// Runs in the process that judges large records.
import type { Interaction } from '../../core/interaction.js';
import { parseJson } from '../../core/json.js';
import type { Result } from '../../core/result.js';
import { compileRule } from '../../detectors/engine/judge.js';
import { parseRule } from '../../detectors/engine/rule.js';
import { groupKeysOf, type FindingGroupKey } from './finding-groups.js';

export interface Task {
  source: string;
  document: string;
}

export interface Judged {
  result: Result;
  groupKeys: FindingGroupKey[];
}

export default function judge({ source, document }: Task): Judged {
  const interaction = parseJson(document) as unknown as Interaction;
  const result = compileRule(parseRule(source))(interaction);
  return { result, groupKeys: groupKeysOf(result, interaction) };
}
