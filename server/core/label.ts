import { z } from 'zod';

export const LABELS = ['unsupported', 'supported', 'insufficient_evidence'] as const;
export const SOURCES = ['person', 'model'] as const;
/** Why a task failed. The question's guideline decides whether reviewers are asked for it. */
export const FAILURE_KINDS = ['targeting', 'integration', 'coverage', 'evidence'] as const;

/** The reason on a `supported` label when the assistant claimed nothing. */
export const NO_CLAIM = 'no_claim';
export const MAX_NOTE_LENGTH = 20_000;

export type LabelValue = (typeof LABELS)[number];
export type FailureKind = (typeof FAILURE_KINDS)[number];
export type Source = (typeof SOURCES)[number];

/** Everything that a label records, in the order of an export's columns. */
export const labelRecordSchema = z.object({
  interaction: z.string(),
  label: z.enum(LABELS),
  reviewer: z.string(),
  reason: z.string().nullable(),
  note: z.string().nullable(),
  labelled_at: z.iso.datetime(),
  question: z.string(),
  source: z.enum(SOURCES),
  revision: z.int(),
  revision_hash: z
    .string()
    .describe('Finds the same content in a database that numbers revisions differently'),
  guideline_version: z.int(),
  event: z.int().nullable().describe('Index of the event that the reviewer marked'),
  missed_claims: z.array(z.int()).describe('Indexes of messages with a claim that was not spotted'),
  queue: z.string().nullable(),
  routed_by: z.array(z.string()).describe('Detector versions that put the item in the queue'),
  on_screen: z.array(z.string()).describe('Detector versions whose claims or verdicts were shown'),
  verdict_shown: z.boolean(),
  adjudicated: z.boolean(),
  seconds: z.number().nullable().describe('How long the item was on screen'),
  retracted_at: z.iso.datetime().nullable().describe('When the label was undone'),
  other_problem: z.boolean().describe('Something else is wrong with the conversation; the note says what'),
  failure_kind: z.enum(FAILURE_KINDS).nullable(),
});

export type LabelRecord = z.infer<typeof labelRecordSchema>;

export const exportedLabelSchema = labelRecordSchema.extend({
  label_id: z.int().describe("Its place among the question's labels, from 1. Reports name labels by it."),
});

export type ExportedLabel = z.infer<typeof exportedLabelSchema>;

/** A label to be imported. Each field that it omits has a default. */
export type LabelRow = Pick<LabelRecord, 'interaction' | 'label'> & {
  [Column in keyof LabelRecord]?: NonNullable<LabelRecord[Column]>;
};

/** What a reviewer answers on a page. */
export interface Answer {
  label: LabelValue;
  reason?: string;
  note?: string;
  event?: number;
  missed_claims?: number[];
  seconds?: number;
  other_problem?: boolean;
  failure_kind?: FailureKind;
}

/** For imported rows that leave these columns out. */
export const labelDefaultsSchema = z.object({
  question: z.string().optional(),
  reviewer: z.string().max(500).optional(),
  source: z.enum(SOURCES).optional(),
});

export type LabelDefaults = z.infer<typeof labelDefaultsSchema>;
