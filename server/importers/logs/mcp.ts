// The JSON-RPC messages between an MCP client and server. Each connection is one interaction.
import { isJsonObject, stringifyJson, type Json, type JsonObject } from '../../core/json.js';
import type { Found, Log, Place } from '../format.js';
import type { Located } from '../json-values.js';
import { mcpResult } from '../messages/mcp-result.js';
import { call, objectOf, result, toEvents, wordOf, type Step } from '../messages/step.js';
import { Held, Misses, sessionOf, timeOf } from './entry.js';

interface ToolCall {
  id: string;
  /** Its name and arguments, by which a retry is known. */
  signature: string;
  /** What is known of its outcome so far. */
  outcome?: Step;
  finished?: boolean;
}

type Request = { method: string; call?: ToolCall };

class Connection {
  /** In order of arrival. A call's later outcome takes the place of its earlier one. */
  readonly steps = new Set<Step>();
  /** Each side numbers its own requests, so an id can be open twice; the later one is answered first. */
  private readonly requests = new Map<string, Request[]>();
  private readonly tasks = new Map<string, ToolCall>();
  private readonly needingInput = new Map<string, ToolCall>();
  private at: string | null = null;
  last: Place;

  constructor(
    readonly first: Place,
    readonly startedAt: string | null,
  ) {
    this.last = first;
  }

  take(message: JsonObject, at: string | null): void {
    this.at = at;
    const [id, method, params] = [wordOf(message.id), wordOf(message.method), objectOf(message.params)];
    const task = this.tasks.get(wordOf(params.taskId) ?? '');
    if (method && id !== undefined) {
      const request = { method, call: method === 'tools/call' ? this.ask(id, params) : task };
      if (!this.requests.get(id)?.push(request)) this.requests.set(id, [request]);
    } else if (method) {
      if (task && method.startsWith('notifications/tasks')) this.progress(task, params);
    } else if (id !== undefined) {
      this.answer(id, message);
    }
  }

  private ask(id: string, params: JsonObject): ToolCall {
    const signature = stringifyJson([params.name, params.arguments], { sortKeys: true });
    const retried = this.needingInput.get(signature);
    this.needingInput.delete(signature);
    if (retried) return retried;
    this.steps.add({
      ...call(id, wordOf(params.name) ?? '(unnamed)', params.arguments),
      fields: { at: this.at },
    });
    return { id, signature };
  }

  private answer(id: string, { error, result: value }: JsonObject): void {
    const request = this.requests.get(id)?.pop();
    const answer = objectOf(value);
    // A log that starts midway holds results whose calls it lacks.
    if (!request && Array.isArray(answer.content))
      this.report({ id, signature: '' }, mcpResult({ id }, answer));
    if (!request?.call) return;
    const { method, call: asked } = request;
    const task = answer.resultType === 'task' && !answer.task ? answer : answer.task;
    if (method !== 'tools/call' && method !== 'tasks/result') {
      if (!error) this.progress(asked, answer);
    } else if (error) {
      this.report(asked, result(asked, error, 'error'));
    } else if (isJsonObject(task)) {
      this.tasks.set(wordOf(task.taskId) ?? '', asked);
      this.progress(asked, task);
    } else if (answer.resultType === 'input_required') {
      this.needingInput.set(asked.signature, asked);
      this.report(asked, result(asked, { status: 'input_required' }, 'running'), false);
    } else {
      this.report(asked, mcpResult(asked, answer));
    }
  }

  /** A task's status says how the work ended, but not what came of it: a completed refund can be pending. */
  private progress(asked: ToolCall, task: JsonObject): void {
    if (asked.finished || !task.status) return;
    const failed = task.status === 'failed' || task.status === 'cancelled';
    if (isJsonObject(task.result)) return this.report(asked, mcpResult(asked, task.result, failed));
    const told = task.error ?? task.statusMessage;
    const content: Json = { task: task.status, ...(told !== undefined && { message: told }) };
    const unfetched = task.status === 'completed';
    const step = unfetched
      ? { ...result(asked, null), fields: { truncated: true } }
      : result(asked, content, failed ? 'error' : 'running');
    this.report(asked, step, false);
  }

  private report(asked: ToolCall, outcome: Step, finished = true): void {
    if (asked.outcome) this.steps.delete(asked.outcome);
    asked.outcome = { ...outcome, fields: { ...outcome.fields, at: this.at } };
    asked.finished = finished;
    this.steps.add(asked.outcome);
  }
}

export function mcpLog(): Log {
  const open = new Map<string | undefined, Connection>();
  const [held, misses] = [new Held(), new Misses()];

  function close(id: string | undefined): Located<Found>[] {
    const connection = open.get(id);
    open.delete(id);
    if (!open.size) held.release();
    if (!connection?.steps.size) return [];
    const { first, last, startedAt, steps } = connection;
    const record = {
      id: id ?? null,
      started_at: startedAt,
      ...misses.fieldsOf(first, last),
      events: toEvents([[...steps]]),
    };
    return [{ line: first.line, value: { format: 'MCP', record } }];
  }

  return {
    add(entry, place) {
      // Proxies wrap each message, to give its time or direction.
      const message = [entry, entry.message, entry.payload, entry.data]
        .map(objectOf)
        .find(({ jsonrpc }) => jsonrpc);
      if (!message) return undefined;
      const [id, at] = [sessionOf(entry), timeOf(entry)];
      const closed = message.method === 'initialize' && id === undefined ? close(id) : [];
      held.add(message);
      const connection = open.get(id) ?? new Connection(place, at);
      open.set(id, connection);
      connection.last = place;
      connection.take(message, at);
      return closed;
    },
    miss: (place) => misses.add(place),
    *end() {
      for (const id of open.keys()) yield* close(id);
    },
  };
}
