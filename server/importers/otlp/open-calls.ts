import { isJsonObject, type Json } from '../../core/json.js';
import { gistOf, type Entry } from './timeline.js';
import type { Node } from './tree.js';

/** Start times are often cut to whole milliseconds and end times are not, so a span seems to outlast the next. */
export const CLOCK_SLACK_MS = 2;
/** Keeps a conversation of thousands of like calls from taking quadratic time. */
const MAX_CANDIDATES = 200;

/** What a tool span says of the call that it carries out. */
export interface Invocation {
  node: Node;
  name: string;
  id?: string;
  input?: Json;
  gist: string;
}

/** What a call and a span may have in common, the most telling first. */
function keysOf(
  name: string,
  id: string | undefined,
  { node, gist }: Pick<Entry, 'node' | 'gist'>,
): string[] {
  const { trace } = node.span;
  const shared = [
    ...(id
      ? [
          ['id', id, trace],
          ['id', id],
        ]
      : []),
    ['trace', trace, gist],
    ['trace', trace],
    ['any', gist],
    ['any'],
  ];
  return shared.map((parts) => [name, ...parts].join('\n'));
}

/** The calls that models made, and that no tool span has been matched with yet. */
export class OpenCalls {
  readonly #byKey = new Map<string, Set<number>>();
  readonly #holders = new Map<number, Set<number>[]>();

  constructor(private readonly entries: Entry[]) {
    entries.forEach((entry, index) => {
      if (entry.step.type !== 'tool_call') return;
      const holders = keysOf(entry.step.name, entry.step.id, entry).map((key) => {
        const holder = this.#byKey.get(key) ?? new Set<number>();
        this.#byKey.set(key, holder);
        return holder.add(index);
      });
      this.#holders.set(index, holders);
    });
  }

  /** The index of the call that the span carries out, if any does. Of equal ones, the last that came before it. */
  take(run: Invocation): number | undefined {
    for (const key of keysOf(run.name, run.id, run)) {
      let [best, nearest, left] = [-1, Infinity, MAX_CANDIDATES];
      for (const index of this.#byKey.get(key) ?? []) {
        if (left-- === 0) break;
        const call = this.entries[index] as Entry;
        const lead = run.node.start - call.node.start;
        const distance = lead < 0 ? 1e13 - lead : lead;
        if (distance < nearest && mayBe(run, call, lead)) [best, nearest] = [index, distance];
      }
      if (best === -1) continue;
      for (const holder of this.#holders.get(best) ?? []) holder.delete(best);
      return best;
    }
    return undefined;
  }
}

function mayBe(run: Invocation, { step, gist, source }: Entry, lead: number): boolean {
  if (step.type !== 'tool_call') return false;
  if (run.id && step.id) return run.id === step.id;
  // A tool runs after the model that asked for it began, and before one that resends the call.
  const inTime = source === 'output' ? lead >= -CLOCK_SLACK_MS : lead <= CLOCK_SLACK_MS;
  return inTime && (gist === run.gist || !contradict(run.input, step.arguments));
}

/** A tool may get more arguments than the model wrote, or just their values, but no other values. */
function contradict(a: Json | undefined, b: Json): boolean {
  if (!isJsonObject(a) || !isJsonObject(b)) return false;
  const text = (value: Json | undefined) => gistOf(typeof value === 'number' ? String(value) : value);
  return Object.keys(a).some((key) => Object.hasOwn(b, key) && text(a[key]) !== text(b[key]));
}
