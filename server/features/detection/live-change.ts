export type LiveCause = 'added' | 'promoted' | 'rolled back' | 'upgraded' | 'switched off';

/** The moment when a version of a detector became the live one, or was switched off. */
export interface LiveChange {
  name: string;
  number: number;
  /** The number of the version that was live until then. Null for the first. */
  previous: number | null;
  cause: LiveCause;
  /** Null for what Saydo did by itself. */
  actor: string | null;
  /** A sentence on how the version measured against the labels at that moment. */
  note: string;
  at: Date;
}
