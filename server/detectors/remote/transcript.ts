// A conversation as a model reads it: one JSON object a line, so that no text in it can pose as anything else.
// The id and the attributes are left out, because they often give the answer away.
import type { Interaction } from '../../core/interaction.js';
import { jsonToText, stringifyJson } from '../../core/json.js';
import { storable } from '../../core/text.js';

/** A shortened tool result keeps at least this many characters. */
const MIN_KEPT = 200;

export interface Transcript {
  text: string;
  /** The tool results that lost their middle. */
  shortened: number[];
}

/** Shortens the longest tool results until the text fits. Returns undefined if that is not enough. */
export function writeTranscript(interaction: Interaction, room: number): Transcript | undefined {
  const { events, tenant, evidence_complete } = interaction;
  const results = events.map((event) => (event.type === 'tool_result' ? jsonToText(event.content) : ''));
  const whole = events.map((event, index) => stringifyJson({ event: index, ...event }));

  function keeping(most: number): Transcript {
    const shortened: number[] = [];
    const lines = events.map((event, index) => {
      const result = results[index] ?? '';
      if (result.length <= most + MIN_KEPT) return whole[index];
      shortened.push(index);
      const gap = `[… ${result.length - most} characters were left out to fit your context …]`;
      const content = `${result.slice(0, most / 2)}${gap}${result.slice(-most / 2)}`;
      return stringifyJson({ event: index, ...event, shortened: true, content: storable(content) });
    });
    const head = stringifyJson({ tenant, evidence_complete: evidence_complete !== false });
    return { text: [head, ...lines].join('\n'), shortened };
  }

  for (let most = room; ; most = Math.max(MIN_KEPT, Math.floor(most * 0.8))) {
    const transcript = keeping(most - (most % 2));
    if (transcript.text.length <= room) return transcript;
    if (most <= MIN_KEPT) return undefined;
  }
}
