// Checks a remote detector's findings against the record.
import { ANSWER_TOOL } from '../../core/answer-calls.js';
import type { Event } from '../../core/interaction.js';
import { isJsonObject, jsonToText, type Json } from '../../core/json.js';
import { DEFAULT_QUESTION } from '../../core/names.js';
import type { Finding } from '../../core/result.js';

/** White space and Markdown: a list's marker, a link's target, and the signs of emphasis, code, headings and tables. */
const IGNORED = /^[ \t]{0,8}(?:[-+]|\d{1,3}\.) |\]\([^()\s]{0,500}\)|[\s*_`~#>|\\[\]]/gm;

function plain(text: string): string {
  // Each ignored character becomes a space, so that positions stay the same.
  return text
    .replace(IGNORED, (ignored) => ' '.repeat(ignored.length))
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"');
}

/** The quote in the text's own spelling, if the text holds it. */
export function findQuote(text: string, quote: string): string | undefined {
  // One letter stands in almost any text.
  if (!/[\p{L}\p{N}][^\p{L}\p{N}]*[\p{L}\p{N}]/u.test(quote)) return undefined;
  if (text.includes(quote)) return quote;
  const [spaced, wanted] = [plain(text), plain(quote).replaceAll(' ', '')];
  const found = wanted ? spaced.replaceAll(' ', '').indexOf(wanted) : -1;
  if (found === -1) return undefined;
  let [start, end] = [0, 0];
  for (let seen = 0; seen < found + wanted.length; end++) {
    if (spaced[end] !== ' ' && seen++ === found) start = end;
  }
  return text.slice(start, end);
}

/** A payload as a whole, and each text in it, because a model may quote either. */
function textsIn(value: Json | undefined, whole = true): string[] {
  const parts = Array.isArray(value) ? value : isJsonObject(value) ? Object.values(value) : undefined;
  if (!parts) return [jsonToText(value)];
  return [...parts.flatMap((part) => textsIn(part, false)), ...(whole ? [jsonToText(value)] : [])];
}

/** For `completion`, only what the assistant told the user can be quoted. */
function quotable(event: Event, question: string): string[] {
  const any = question !== DEFAULT_QUESTION;
  if (event.type === 'message') return any || event.role === 'assistant' ? [event.text] : [];
  if (any) return Object.values(event).flatMap((value) => textsIn(value as Json));
  return event.type === 'tool_call' && ANSWER_TOOL.test(event.name) ? textsIn(event.arguments) : [];
}

export type StatedFinding = Omit<Finding, 'message'> & { event: number };

/** The finding with the record's own words, or why it proves nothing. That text quotes nothing of the answer. */
export function prove(finding: StatedFinding, events: Event[], question: string): StatedFinding | string {
  const { event: at, reason, evidence } = finding;
  const event = events[at];
  if (!event) return `there is no event ${at}`;
  const texts = quotable(event, question);
  if (!texts.length) return `event ${at} is not an assistant's message`;
  const quote = texts.map((text) => findQuote(text, finding.quote)).find(Boolean);
  if (!quote) return `the quote does not stand in event ${at}`;
  const missing = evidence.find((index) => !events[index]);
  if (missing !== undefined) return `the evidence names event ${missing}, which does not exist`;
  if (!evidence.length && question === DEFAULT_QUESTION && reason !== 'no_action')
    return 'the finding names no evidence';
  return { reason, event: at, quote, evidence: [...new Set(evidence)] };
}
