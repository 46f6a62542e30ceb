// Sends one request to a remote detector's service.
import { excerpt } from '../../../core/text.js';
import type { Reply } from '../../../detectors/remote/judge.js';
import type { RemoteOptions } from '../../../detectors/remote/kinds.js';
import { readCompletion } from './chat-completion.js';
import { settingsOf } from './settings.js';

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

  /** The service has certainly not worked on the request. Behind a timeout or a gateway's error, it may have. */
  turnedAway = false;
}

export type Send = (body: string, cutOff?: AbortSignal) => Promise<Reply>;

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
      if (!(error instanceof APIError) || !error.status) throw unreached(error);
      const { status, message, code, headers } = error as InstanceType<typeof APIError<number, Headers>>;
      if (isChat && (status === 413 || (status === 400 && TOO_LONG.test(`${code} ${message}`))))
        return { ...spent(), text: '', problem: 'too_long' };
      if (isChat && status === 400 && FILTERED.includes(code ?? ''))
        return { ...spent(), text: '', problem: 'refused' };
      throw Object.assign(refusal(status, excerpt(withoutKey(message), 200), headers, prefix, code), {
        turnedAway: status < 500 || status === 503,
      });
    }
    if (/^\s*<(!doctype|html)/i.test(text))
      throw new CallError(`answered with a web page. Check ${prefix}URL`, 'retry');
    const read = isChat ? readCompletion(text, body) : { text };
    if (!read) throw new CallError(`did not answer with a chat completion. Check ${prefix}URL`, 'retry');
    const reply = { ...spent(), ...read };
    return reply.text.length > MAX_REPLY ? { ...reply, text: '', problem: 'cut_off' } : reply;
  };
}

function unreached(error: unknown): CallError {
  const code = (error as { cause?: { cause?: { code?: string } } }).cause?.cause?.code;
  const failure = new CallError(`could not be reached${code ? ` (${code})` : ''}`, 'retry');
  return Object.assign(failure, { turnedAway: code === 'ECONNREFUSED' || code === 'ENOTFOUND' });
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
