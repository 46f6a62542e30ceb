import { jsonToText } from '../../../core/json.js';
import { readMessage } from '../../messages/index.js';
import { objectOf, unwrapped } from '../../messages/step.js';
import { freeInput, freeOutput, recorded, say, tolerant, type Convention, type Kind } from './convention.js';

const KINDS = new Map<unknown, Kind>([
  ['generation', 'model'],
  ['tool', 'tool'],
  ['agent', 'agent'],
  ['chain', 'step'],
  ['span', 'step'],
]);

export const langfuse: Convention = {
  kindOf: ({ attributes }) => KINDS.get(attributes['langfuse.observation.type']),
  input: ({ attributes }) =>
    freeInput(attributes['langfuse.observation.input'] ?? attributes['langfuse.trace.input']),
  output({ attributes }, kind) {
    const output = recorded(attributes['langfuse.observation.output'] ?? attributes['langfuse.trace.output']);
    const steps = freeOutput(output);
    if (steps || kind !== 'model' || !output) return steps;
    // Streamed tool calls come without a role. Any other JSON is the model's answer.
    const { tool_calls = null } = objectOf(unwrapped(output));
    const calls = tolerant(() => readMessage({ role: 'assistant', tool_calls }, 'output'));
    return calls?.length ? calls : [say('assistant', jsonToText(output))];
  },
  tool: ({ attributes, name }) => ({
    name,
    input: attributes['langfuse.observation.input'],
    output: attributes['langfuse.observation.output'],
    failed: attributes['langfuse.observation.level'] === 'ERROR',
  }),
};
