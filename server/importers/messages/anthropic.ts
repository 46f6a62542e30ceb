import type { JsonObject } from '../../core/json.js';
import { call, objectOf, result, wordOf, type Dialect, type Status } from './step.js';

const STATUSES = new Map<unknown, Status>([
  ['failed', 'error'],
  ['running', 'running'],
]);

/** A block reports its outcome in `is_error` or in `status`; a provider-run tool, in its content's type. */
function statusOf(block: JsonObject): Status | undefined {
  const failed = block.is_error === true || wordOf(objectOf(block.content).type)?.endsWith('_error');
  return failed ? 'error' : STATUSES.get(block.status);
}

export const anthropic: Dialect = {
  name: 'Anthropic',
  part(block) {
    const type = wordOf(block.type) ?? '';
    if (/^(server_|mcp_)?tool_use$/.test(type)) return [call(block.id, block.name, block.input)];
    if (!/(^|_)tool_result$/.test(type)) return undefined;
    return [result({ id: block.tool_use_id }, block.content, statusOf(block))];
  },
};
