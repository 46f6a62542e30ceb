import { z } from 'zod';
import { numberFromText } from '../../core/fields.js';
import { count, excerpt, percent } from '../../core/text.js';
import { describeTime } from '../../core/time.js';

export const ALERTS = ['unsupported_rate', 'evidence_coverage'] as const;
export type AlertName = (typeof ALERTS)[number];

export const ALERT_TITLES: Record<AlertName, string> = {
  unsupported_rate: 'Unsupported rate',
  evidence_coverage: 'Evidence coverage',
};

/** Below this, no window is tested. */
export const MIN_WINDOW = 20;
export const MAX_WINDOW = 10_000;

export const alertShareSchema = numberFromText(z.number().gt(0).lt(1));
export const windowSizeSchema = numberFromText(z.int().min(MIN_WINDOW).max(MAX_WINDOW));

export interface AlertRule {
  enabled: boolean;
  rate_limit: number;
  coverage_floor: number;
  /** A window closes at this many interactions that make a claim, or after an hour if it has enough. */
  window_size: number;
}

export const DEFAULT_RULE = { rate_limit: 0.05, coverage_floor: 0.9, window_size: 100 };

/** One window of interactions that make a claim, with the limits that it was tested against. */
const windowSchema = z.object({
  detector: z.string().describe('The version that was live'),
  interactions: z.int(),
  flagged: z.int(),
  undecided: z.int(),
  rate_limit: z.number(),
  coverage_floor: z.number(),
  from: z.iso.datetime().describe('When its earliest interaction took place'),
  to: z.iso.datetime().describe('When its latest did'),
  flagged_release: z.string().nullable().describe('The release of more than half of the flagged'),
  undecided_release: z.string().nullable().describe('The release of more than half of the undecided'),
});

export type AlertWindow = z.infer<typeof windowSchema>;

export const alertStatusSchema = z.object({
  detector: z.string(),
  alert: z.enum(ALERTS),
  state: z.enum(['firing', 'ok', 'unknown', 'too_few']),
  since: z.iso.datetime().nullable().describe('When it began to fire'),
  window: windowSchema.nullable().describe('The latest'),
});

export type AlertStatus = z.infer<typeof alertStatusSchema>;

export interface AlertChange {
  id: number;
  alert: AlertName;
  /** `off` ends an alert that was switched off while it fired. */
  state: 'firing' | 'resolved' | 'off';
  at: Date;
  window: AlertWindow;
}

export interface Delivery {
  change_id: number;
  /** Only the host is stored, because the rest of a webhook's URL may be a secret. */
  host: string;
  state: 'pending' | 'delivered' | 'failed';
  attempts: number;
  problem: string | null;
}

export function sharesOf({ interactions, flagged, undecided }: AlertWindow): Record<AlertName, number> {
  return { unsupported_rate: flagged / interactions, evidence_coverage: 1 - undecided / interactions };
}

/** A limit as it was typed: 5%, 99.5%. */
export function describeLimit(share: number): string {
  return `${asPercent(share)}%`;
}

export function asPercent(share: number): number {
  return Number((share * 100).toPrecision(12));
}

/**
 * Always gives both figures and the window's time, because the latest window can be much older than the latest
 * traffic.
 */
export function describeWindow(window: AlertWindow): string {
  const shares = sharesOf(window);
  const [from, to] = [describeTime(window.from), describeTime(window.to)];
  const when = from === to ? `at ${to}` : `from ${from.replace(' UTC', '')} to ${to}`;
  return (
    `Of ${count(window.interactions, 'interaction')} with a claim ${when}, ${percent(shares.unsupported_rate)} were flagged (limit ${describeLimit(window.rate_limit)}) ` +
    `and ${percent(shares.evidence_coverage)} could be decided (floor ${describeLimit(window.coverage_floor)}).`
  );
}

export function describeChange({ alert, state }: Pick<AlertChange, 'alert' | 'state'>): string {
  if (state === 'off') return `The alert on ${ALERT_TITLES[alert].toLowerCase()} was switched off`;
  const where = alert === 'unsupported_rate' ? 'above its limit' : 'below its floor';
  return `${ALERT_TITLES[alert]} is ${state === 'firing' ? '' : 'no longer '}${where}`;
}

/** The release that most of a firing alert's cases come from, as a sentence. */
export function describeSource(
  { alert, state, window }: AlertChange,
  quote = (name: string) => name,
): string {
  const [release, cases] =
    alert === 'unsupported_rate'
      ? [window.flagged_release, 'flagged']
      : [window.undecided_release, 'undecided'];
  return state === 'firing' && release
    ? `Most of the ${cases} ones are from release ${quote(excerpt(release, 80))}.`
    : '';
}
