// Judges one interaction by asking a service. It is pure: the caller's `ask` sends a request, or looks up its reply.
import type { Interaction } from '../../core/interaction.js';
import { stringifyJson } from '../../core/json.js';
import type { JudgeDetails, Result } from '../../core/result.js';
import { errorResult } from '../engine/judge.js';
import type { Rule } from '../engine/rule.js';
import { readAnswer } from './answer.js';
import type { LlmOptions, RemoteOptions } from './kinds.js';
import { ANSWER_SCHEMA, systemMessage } from './prompt.js';
import { writeTranscript } from './transcript.js';

/** Few enough for JSON and for most languages. A service that counts more tokens than it takes says so. */
export const CHARACTERS_PER_TOKEN = 3;

export interface Request {
  /** JSON. */
  body: string;
  /** What else tells this request from another with the same body. */
  variant?: string;
}

export interface Reply {
  text: string;
  /** `too_long` is about the request. */
  problem?: 'too_long' | 'cut_off' | 'refused';
  model?: string;
  input_tokens: number;
  output_tokens: number;
  latency_ms: number;
}

export type Ask = (request: Request) => Promise<Reply>;

export type RemoteRule = Rule & { options: RemoteOptions };

const PROBLEMS = { cut_off: 'it was cut off', refused: 'the model refused to answer' };

/** An answer that cannot be used is asked for once more, and is then the verdict `error`. */
export async function judgeRemotely(rule: RemoteRule, interaction: Interaction, ask: Ask): Promise<Result> {
  const { options } = rule;
  const replies: Reply[] = [];
  const withDetails = (result: Result) => ({ ...result, ...detailsOf(options, replies) });
  let room = 'model' in options ? options.max_input_tokens * CHARACTERS_PER_TOKEN : Infinity;
  let problem: string | undefined;
  for (;;) {
    const request = requestFor(rule, interaction, room, problem);
    if (!request)
      return withDetails(
        errorResult('the conversation is too long for the model, even with its tool results shortened'),
      );
    const reply = await ask(request);
    replies.push(reply);
    if (reply.problem === 'too_long') {
      room = Math.floor(Math.min(room, request.body.length) / 2);
      continue;
    }
    const read = reply.problem ? PROBLEMS[reply.problem] : readAnswer(reply.text, interaction.events, rule);
    if (typeof read !== 'string') return withDetails(markShortened(read, request.shortened));
    if (problem)
      return withDetails(errorResult(`its answer could not be used, also when asked again: ${read}`));
    problem = read;
  }
}

function requestFor(rule: RemoteRule, interaction: Interaction, room: number, problem?: string) {
  const { options, name, description } = rule;
  if ('endpoint' in options) {
    // Saydo cannot see a service's code change, so a new description is what makes it ask again.
    const variant = JSON.stringify([name, description, options.endpoint, Boolean(problem)]);
    return { body: stringifyJson(interaction), variant, shortened: [] };
  }
  const prompt = options.prompt ?? '';
  const transcript = writeTranscript(interaction, room - systemMessage(rule.question, prompt).length);
  const system = systemMessage(rule.question, prompt, problem);
  return (
    transcript && {
      ...chatRequest(options, system, transcript.text, ANSWER_SCHEMA),
      shortened: transcript.shortened,
    }
  );
}

/** It sets no temperature or length unasked, because reasoning models refuse the one and use up the other. */
export function chatRequest(options: LlmOptions, system: string, user: string, schema: object): Request {
  const { model, temperature, reasoning_effort } = options;
  const messages = [
    { role: 'system', content: system },
    { role: 'user', content: user },
  ];
  const response_format = { type: 'json_schema', json_schema: { name: 'answer', strict: true, schema } };
  return { body: JSON.stringify({ model, messages, response_format, temperature, reasoning_effort }) };
}

function markShortened(result: Result, events: number[]): Result {
  if (!events.length) return result;
  const listed = `${events.slice(0, 10).join(', ')}${events.length > 10 ? ' and more' : ''}`;
  const mark = `[Tool results were shortened for the model: ${events.length > 1 ? 'events' : 'event'} ${listed}.]`;
  return { ...result, explanation: `${mark} ${result.explanation}` };
}

/** Undefined without a price. */
export function costOf(options: RemoteOptions, used: Pick<Reply, 'input_tokens' | 'output_tokens'>) {
  const price = 'model' in options ? options.price : undefined;
  return price && (used.input_tokens * price.input + used.output_tokens * price.output) / 1e6;
}

function detailsOf(options: RemoteOptions, replies: Reply[]): JudgeDetails {
  if (!replies.length) return {};
  const sum = (key: 'input_tokens' | 'output_tokens' | 'latency_ms') =>
    replies.reduce((total, reply) => total + reply[key], 0);
  return {
    model: replies.at(-1)?.model,
    cost: costOf(options, { input_tokens: sum('input_tokens'), output_tokens: sum('output_tokens') }),
    latency_ms: sum('latency_ms'),
  };
}
