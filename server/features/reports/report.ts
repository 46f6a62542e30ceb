import { z } from 'zod';
import type { DiffLine } from '../../core/detector.js';
import { BASES, comparisonSchema, evaluationSchema } from '../evaluation/evaluation.js';
import type { ExampleGroup } from '../evaluation/examples.js';
import { drawDesignSchema, sampleSchema, scoredSchema } from '../evaluation/sample.js';
import { agreementSchema, opinionSchema } from '../review/agreement-figures.js';

export const REPORT_FORMATS = ['html', 'md', 'csv', 'json'] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

const share = z.number().min(0).max(1);

const versionSchema = z.object({
  detector: z.string(),
  hash: z.string(),
  /** Both are null for an outside detector. */
  logic_revision: z.int().nullable(),
  source: z.string().nullable(),
});

const headShape = {
  project: z.string(),
  number: z.int(),
  created_at: z.iso.datetime(),
  question: z.string(),
};

/**
 * A frozen evaluation of one or two versions, as it is stored and exported. It is a `Sample` as well, so its
 * figures can be computed again from it. It holds no words of any conversation, which leaves nothing to erase.
 */
const currentSchema = sampleSchema.extend({
  format: z.literal(2),
  ...headShape,
  /** Of Saydo. */
  release: z.string().nullable(),
  conclusion: z.string(),
  versions: z.array(versionSchema.extend(sampleSchema.shape.versions.element.shape)).min(1).max(2),
  /** The newest at the time. Each row has the number of the one that it was labelled under. */
  guideline: z.object({ version: z.int(), prompt: z.string(), body: z.string() }).nullable(),
  settings: z.object({
    threshold: share.nullable(),
    min_precision: share.nullable(),
    miss_cost: z.number().positive().nullable(),
    basis: z.enum(BASES).nullable(),
  }),
  /** In the order of `versions`, as are each row's `results`. */
  evaluations: z.array(evaluationSchema),
  comparison: comparisonSchema.omit({ a: true, b: true }).nullable(),
  agreement: agreementSchema.nullable(),
  draws: z.array(drawDesignSchema.extend({ detector: z.string().nullable(), size: z.int() })),
  opinions: z.array(opinionSchema),
});

/** The first format has fewer figures, and only those of the labelled set. */
const firstSchema = z.object({
  format: z.literal(1),
  ...headShape,
  versions: z.array(versionSchema).min(1).max(2),
  evaluations: z.array(z.looseObject({ threshold: share.nullable() })),
  comparison: z.looseObject({}).nullable(),
  rows: z.array(scoredSchema),
});

export const storedReportSchema = z.discriminatedUnion('format', [currentSchema, firstSchema]);

export type Report = z.infer<typeof currentSchema>;
export type StoredReport = z.infer<typeof storedReportSchema>;

/** A report with what is looked up or derived when it is read. */
export interface OpenReport {
  /** In the current format, whichever it was `stored` in. */
  report: Report;
  stored: StoredReport;
  title: string;
  fingerprint: string;
  /** Of the labels that count in the population, by interaction. */
  weights: Map<string, number>;
  examples: ExampleGroup[];
  diff?: DiffLine[];
}

export interface Verification {
  project: string;
  report: number;
  verified: boolean;
  /** How many values were computed again. */
  checked: number;
  differences: { path: string; stated: unknown; computed: unknown }[];
  /** As the rows bear it out. */
  conclusion: string;
  fingerprint: string;
}
