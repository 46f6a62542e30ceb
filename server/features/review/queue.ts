import { z } from 'zod';
import { numberFromText, ordinalSchema, shareSchema } from '../../core/fields.js';
import type { Strategy } from '../evaluation/index.js';

/** How long an item stays reserved for a reviewer after their page is closed. An open page renews the lease. */
export const LEASE_SECONDS = 300;

/** Assumed until a reviewer's own pace is known. */
export const USUAL_SECONDS = 30;

/** Where a queue's items came from: a strategy, somebody's choice, or labels that need another look. */
export type Origin = Strategy | 'picked' | 'second_look';

/** Who reviews a queue's items, and with what help. */
export const assignmentSchema = z.object({
  reviewers: ordinalSchema.pipe(z.int().max(20)).default(1).describe('How many people label each item'),
  overlap: shareSchema.default(0).describe('The share of items that get one more reviewer'),
  unhinted: shareSchema.default(0.1).describe('The share of items shown without highlighted claims'),
  known: numberFromText(z.int().min(0).max(1000))
    .default(0)
    .describe('How many adjudicated items to mix in, to measure each reviewer'),
});

export type Assignment = z.infer<typeof assignmentSchema>;

/** Every item is in exactly one of these states. */
export const ITEM_STATES = ['done', 'excluded', 'with_engineer', 'in_review', 'open'] as const;
export type ItemState = (typeof ITEM_STATES)[number];

export interface Queue {
  id: number;
  name: string;
  strategy: Origin;
  question: string;
  question_id: number;
  /** The versions that chose the items, as `name@N`. */
  detector: string | null;
  against: string | null;
  seed: number | null;
  closed: boolean;
  created_at: Date;
}

/** A queue's items by state, and what is left for one reviewer. Items with a known answer are left out. */
export interface Progress extends Record<ItemState, number> {
  size: number;
  /** Labels that count towards the items, and how many they need in all. */
  labels: number;
  needed: number;
  /** Items that this reviewer can take or holds. */
  waiting: number;
  skipped: number;
}

export interface QueueInProgress extends Queue, Progress {
  /** For a closed queue: the items that a model has labelled. They fill no reviewer's place. */
  by_models?: number;
}

export function isFinished({ done, excluded, size }: Progress): boolean {
  return done + excluded === size;
}

export interface Item {
  position: number;
  revision_id: number;
  interaction: string;
  revision: number;
  summary: string;
  state: ItemState;
  labels: number;
  needed: number;
  hints: boolean;
  /** False for an item that is mixed in to score reviewers, who must not learn that. */
  adjudicated: boolean;
  /** Labels up to this id are too old to count. */
  after_label: number;
  /** The next four are about one reviewer. `free` says that the item needs their label and has room for it. */
  free: boolean;
  held: boolean;
  labelled: boolean;
  skipped: boolean;
}

/** Why a label in force needs a second look: an older guideline, older evidence, or a verdict in view. */
export const CAUSES = ['guideline', 'evidence', 'verdict_shown'] as const;
export type Cause = (typeof CAUSES)[number];
