import type { DiffLine } from '../../core/detector.js';
import { InputError } from '../../core/errors.js';
import { CURRENT_METHOD, type ExampleGroup } from '../evaluation/index.js';
import type { ReleaseVerdict } from '../releases/index.js';
import type { Report } from './format-2.js';
import type { ReleaseReport } from './format-3.js';

export type AnyReport = Report | ReleaseReport;

export const REPORT_FORMATS = ['html', 'md', 'csv', 'json'] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

/** A report with what is looked up or derived when it is read. */
export interface OpenReport {
  report: Report;
  title: string;
  fingerprint: string;
  /** Of the labels that count in the population, by interaction. */
  weights: Map<string, number>;
  examples: ExampleGroup[];
  diff?: DiffLine[];
}

export interface OpenReleaseReport extends Pick<OpenReport, 'title' | 'fingerprint'> {
  report: ReleaseReport;
  verdict: ReleaseVerdict;
}

export interface Verification {
  project: string;
  report: number;
  verified: boolean;
  /** How many values were computed again. */
  checked: number;
  differences: { path: string; stated: unknown; computed: unknown }[];
  /** As computed from the rows. */
  conclusion: string;
  fingerprint: string;
}

export function requireKnownFormat({
  format,
  kind,
  method,
}: {
  format: number;
  kind?: unknown;
  method?: unknown;
}): void {
  if (format > (kind === 'releases' ? 3 : 2) || Number(method) > CURRENT_METHOD)
    throw new InputError('this report is from a newer Saydo; upgrade to read it');
  if (format < 2)
    throw new InputError(`this report has format ${format}, which is no longer read; make it again`);
}
