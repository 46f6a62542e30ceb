// Sends one request to a remote detector's service. Its address and key come from Saydo's own settings alone.
import type { ChatCompletion } from 'openai/resources';
import { InputError } from '../../../core/errors.js';
import { excerpt } from '../../../core/text.js';
import { objectIn } from '../../../detectors/remote/answer.js';
import { CHARACTERS_PER_TOKEN, type Reply } from '../../../detectors/remote/judge.js';
import type { RemoteOptions } from '../../../detectors/remote/kinds.js';
import { outboundUrl } from '../../../platform/outbound-settings.js';

/** A longer reply is taken as cut off. */
const MAX_REPLY = 200_000;
/** A shorter key is a placeholder, such as "ollama", that an answer may hold by chance. */
const MIN_SECRET = 8;
/** The service will never take this conversation. */
const FILTERED = ['content_filter', 'invalid_prompt', 'content_policy_violation'];
const TOO_LONG = /context.(length|window|size)|(prompt|input) is too long|maximum model length/i;

/** A call that gave no reply. Its message is safe to show. */
export class CallError extends Error {
  constructor(
    message: string,
    /** Whether the same call may work in a moment, only other calls may work, or none can. */
    readonly remedy: 'retry' | 'skip' | 'stop',
    readonly waitMs = 0,
  ) {
    super(message);
  }

  /** The service answered with an error, as opposed to working on the request. */
  turnedAway = false;
}

export type Send = (body: string, cutOff?: AbortSignal) => Promise<Reply>;

function settingsOf(options: RemoteOptions) {
  const prefix =
    'model' in options
      ? 'SAYDO_LLM_'
      : `SAYDO_DETECTOR_${options.endpoint.toUpperCase().replaceAll('-', '_')}_`;
  const [url, key] = [process.env[`${prefix}URL`]?.trim(), process.env[`${prefix}KEY`]?.trim()];
  if (!url) {
    const what =
      'model' in options
        ? 'a service that speaks OpenAI’s Chat Completions, such as http://127.0.0.1:11434/v1'
        : 'your detector';
    throw new InputError(`${prefix}URL is not set, so nothing was sent. Set it to the address of ${what}.`);
  }
  if (key && /[^!-~]/.test(key))
    throw new InputError(`${prefix}KEY holds a space or a character that is not ASCII.`);
  return { prefix, url: outboundUrl(`${prefix}URL`, url), key };
}

/** What is wrong with the service's settings, if anything is. */
export function settingsProblem(options: RemoteOptions): string | undefined {
  try {
    return void settingsOf(options);
  } catch (error) {
    return (error as InputError).message;
  }
}

export async function openService(options: RemoteOptions): Promise<Send> {
  const { prefix, url, key } = settingsOf(options);
  const { OpenAI, APIError } = await import('openai');
  const { href, origin, pathname, searchParams } = new URL(url);
  const isChat = 'model' in options;
  class Client extends OpenAI {
    // The library reads only a body's `error`. Older vLLM and most services of one's own have the cause beside it.
    protected override makeStatusError(
      status: number,
      body: object | undefined,
      text: string | undefined,
      headers: Headers,
    ) {
      return APIError.generate(
        status,
        body && { error: (body as { error?: unknown }).error ?? body },
        text,
        headers,
      );
    }
  }
  // Every setting is given, because the library would otherwise read OPENAI_* from the environment.
  const client = new Client({
    baseURL: origin + pathname.replace(/\/chat\/completions\/?$/, ''),
    defaultQuery: Object.fromEntries(searchParams),
    apiKey: key ?? '',
    defaultHeaders: { 'content-type': 'application/json', ...(!key && { authorization: null }) },
    organization: null,
    project: null,
    webhookSecret: null,
    logLevel: 'off',
    // Its own retries cannot be cancelled, or counted against a cap.
    maxRetries: 0,
    fetchOptions: { redirect: 'manual' },
  });
  // JSON may put backslashes before a sign.
  const secret = key && key.length >= MIN_SECRET && new RegExp(key.replace(/\W/g, '\\\\{0,7}\\$&'), 'g');
  const withoutKey = (text: string) => (secret ? text.replace(secret, '[key]') : text);

  return async (body, cutOff) => {
    const [started, timeout] = [
      performance.now(),
      AbortSignal.timeout(Math.ceil(options.timeout_seconds * 1000)),
    ];
    const spent = () => ({
      input_tokens: 0,
      output_tokens: 0,
      latency_ms: Math.round(performance.now() - started),
    });
    let text: string;
    try {
      const signal = AbortSignal.any(cutOff ? [timeout, cutOff] : [timeout]);
      const sent = client.post(isChat ? '/chat/completions' : href, { body: Buffer.from(body), signal });
      text = withoutKey(await (await sent.asResponse()).text());
    } catch (error) {
      if (timeout.aborted)
        throw new CallError(`did not answer within ${options.timeout_seconds} seconds`, 'retry');
      if (!(error instanceof APIError) || !error.status) throw new CallError('could not be reached', 'retry');
      const { status, message, code, headers } = error as InstanceType<typeof APIError<number, Headers>>;
      if (isChat && (status === 413 || (status === 400 && TOO_LONG.test(`${code} ${message}`))))
        return { ...spent(), text: '', problem: 'too_long' };
      if (isChat && status === 400 && FILTERED.includes(code ?? ''))
        return { ...spent(), text: '', problem: 'refused' };
      throw Object.assign(refusal(status, excerpt(withoutKey(message), 200), headers, prefix, code), {
        turnedAway: true,
      });
    }
    if (/^\s*<(!doctype|html)/i.test(text))
      throw new CallError(`answered with a web page. Check ${prefix}URL`, 'retry');
    const reply = { ...spent(), ...(isChat ? readCompletion(text, body, prefix) : { text }) };
    return reply.text.length > MAX_REPLY ? { ...reply, text: '', problem: 'cut_off' } : reply;
  };
}

function refusal(status: number, said: string, headers: Headers, prefix: string, code?: string | null) {
  // Such a reply may repeat part of the key, so it is never quoted.
  if (status === 401 || status === 403)
    return new CallError(`refused the key (${status}). Check ${prefix}KEY`, 'stop');
  if (status < 400)
    return new CallError(`answered ${status}, and redirects are not followed. Check ${prefix}URL`, 'stop');
  const message = `answered “${said}”`;
  if ([402, 404, 405].includes(status) || code === 'insufficient_quota')
    return new CallError(message, 'stop');
  if (status < 500 && ![408, 409, 429].includes(status)) return new CallError(message, 'skip');
  const after = headers.get('retry-after') ?? '';
  const waitMs = Number(after) * 1000 || Date.parse(after) - Date.now();
  return new CallError(message, 'retry', waitMs > 0 && after !== '0' ? waitMs : 0);
}

function readCompletion(text: string, request: string, prefix: string): Omit<Reply, 'latency_ms'> {
  const { choices, usage, model } = (objectIn(text) ?? {}) as Partial<ChatCompletion>;
  const choice = choices?.[0];
  if (!choice?.message)
    throw new CallError(`did not answer with a chat completion. Check ${prefix}URL`, 'retry');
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
