import { isJsonObject, type JsonObject } from '../../core/json.js';
import { isMcpResult, mcpResult } from './mcp-result.js';
import { call, objectOf, result, type Dialect, type Step } from './step.js';

const CODE_TOOL = 'code_execution';

function functionResult(answer: JsonObject): Step {
  const { error, output } = objectOf(answer.response);
  const payload = error || (output ?? answer.response);
  if (isMcpResult(payload)) return mcpResult(answer, payload, Boolean(error));
  const running = answer.willContinue ?? answer.will_continue;
  return result(answer, payload, error ? 'error' : running ? 'running' : undefined);
}

/** The REST API and the JavaScript SDK write camelCase, the Python SDK snake_case. */
export const gemini: Dialect = {
  name: 'Gemini',
  message({ parts, ...message }) {
    // The role may be left out of a single turn.
    const own =
      message.role === 'model' || (Array.isArray(parts) && parts.every((part) => !objectOf(part).type));
    if (!own) return undefined;
    const role = message.role === 'model' ? 'assistant' : (message.role ?? 'user');
    return { ...message, role, content: parts ?? message.content ?? null };
  },
  part(part) {
    if (part.thought === true) return [];
    const asked = part.functionCall ?? part.function_call;
    if (isJsonObject(asked)) return [call(asked.id, asked.name, asked.args)];
    const answer = part.functionResponse ?? part.function_response;
    if (isJsonObject(answer)) return [functionResult(answer)];
    const code = part.executableCode ?? part.executable_code;
    if (isJsonObject(code)) return [call(undefined, CODE_TOOL, code)];
    const run = part.codeExecutionResult ?? part.code_execution_result;
    if (!isJsonObject(run)) return undefined;
    return [result({ name: CODE_TOOL }, run.output, run.outcome === 'OUTCOME_OK' ? undefined : 'error')];
  },
};
