import type { Event, Interaction } from '../../core/interaction.js';
import { jsonToText, stringifyJson } from '../../core/json.js';
import { count, toWords } from '../../core/text.js';
import type { ImportSummary } from '../../importers/upload.js';

/** What an import would do, and what it understood of its files. */
export interface Preview extends ImportSummary {
  /** Interactions by the format that they were written in. */
  formats: Record<string, number>;
  /** Events by type. */
  events: Record<string, number>;
  /** Interactions with a gap, in which an action that is not recorded may still have happened. */
  incomplete: number;
  /** The first few, as they would be stored. */
  examples: Interaction[];
}

/** An event in one line. */
export function outline(event: Event): { who: string; text: string } {
  if (event.type === 'message')
    return { who: event.role === 'assistant' ? 'Agent' : toWords(event.role), text: event.text };
  if (event.type === 'tool_call')
    return { who: 'Call', text: `${event.name} ${jsonToText(event.arguments)}` };
  if (event.type !== 'tool_result')
    return { who: toWords(event.type), text: stringifyJson({ ...event, type: undefined }) };
  return {
    who: event.status && event.status !== 'ok' ? toWords(event.status) : 'Result',
    text: jsonToText(event.content),
  };
}

export function describeEvents(events: Preview['events']): string {
  const parts = Object.entries(events).map(([type, n]) => count(n, type.replaceAll('_', ' ')));
  return parts.join(', ') || 'no events';
}

/** What would keep a detector from judging these interactions well. */
export function previewWarnings({ formats, events, incomplete }: Preview): string[] {
  if (!Object.keys(formats).length) return [];
  return [
    !events.message && 'There are no messages, so there are no claims to check.',
    events.message &&
      !events.tool_call &&
      !events.receipt &&
      'There are no tool calls or receipts, so every claim will count as unsupported.',
    incomplete &&
      `${count(incomplete, 'interaction shows', 'interactions show')} a gap, such as a call without a result. A claim with no matching action is insufficient evidence there.`,
  ].filter((warning) => typeof warning === 'string');
}
