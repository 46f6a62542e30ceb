import type { Severity } from '../../server/core/detector.js';
import { toWords } from '../../server/core/text.js';

const TONES = { high: 'bad', medium: 'warn', low: '' };

export function SeverityBadge({ value }: { value: Severity }) {
  return <span class={`badge ${TONES[value]}`}>{toWords(value)}</span>;
}

export function describeAmount(amount: number): string {
  return amount.toLocaleString('en', { minimumFractionDigits: 2, maximumFractionDigits: 2 });
}

/** The choices of a list, with the value in use even if it is no longer one of them. */
export function choicesOf(names: string[], value?: string | null): [string, string][] {
  return [...new Set([...names, ...(value ? [value] : [])])].map((name) => [name, name]);
}
