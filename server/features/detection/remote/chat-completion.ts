import type { ChatCompletion } from 'openai/resources';
import { excerpt } from '../../../core/text.js';
import { objectIn } from '../../../detectors/remote/answer.js';
import { CHARACTERS_PER_TOKEN, type Reply } from '../../../detectors/remote/judge.js';

/** Returns undefined if the text is no chat completion. */
export function readCompletion(text: string, request: string): Omit<Reply, 'latency_ms'> | undefined {
  const { choices, usage, model } = (objectIn(text) ?? {}) as Partial<ChatCompletion>;
  const choice = choices?.[0];
  if (!choice?.message) return undefined;
  const { content, refusal: refused } = choice.message;
  const said = typeof content === 'string' ? content : '';
  // A service that reports no usage must not look free.
  const tokens = (given: unknown, of: string) =>
    typeof given === 'number' && given >= 0 ? given : Math.ceil(of.length / CHARACTERS_PER_TOKEN);
  const input_tokens = tokens(usage?.prompt_tokens, request);
  const problem = wasTruncated(input_tokens, request)
    ? 'too_long'
    : refused || choice.finish_reason === 'content_filter'
      ? 'refused'
      : choice.finish_reason === 'length'
        ? 'cut_off'
        : undefined;
  const named = typeof model === 'string' ? excerpt(model, 200) : undefined;
  return {
    text: said,
    problem,
    model: named,
    input_tokens,
    output_tokens: tokens(usage?.completion_tokens, said),
  };
}

/**
 * Ollama drops what does not fit its context, and says so only in its own log. The sign is a count that is too small
 * for the request, and lies at a power of two.
 */
function wasTruncated(tokens: number, request: string): boolean {
  const atLimit = Math.abs(tokens - 2 ** Math.round(Math.log2(tokens))) <= 4;
  return tokens > 2000 && atLimit && request.length > 5 * tokens;
}
