import { jsonToText } from '../../../core/json.js';
import { freeInput, freeOutput, recorded, say, type Convention, type Kind } from './convention.js';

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
    // A model's answer may itself be JSON.
    return (
      freeOutput(output) ?? (kind === 'model' && output ? [say('assistant', jsonToText(output))] : undefined)
    );
  },
  tool: ({ attributes, name }) => ({
    name,
    input: attributes['langfuse.observation.input'],
    output: attributes['langfuse.observation.output'],
    failed: attributes['langfuse.observation.level'] === 'ERROR',
  }),
};
