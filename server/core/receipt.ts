import { sha256 } from './hash.js';
import type { EventOf } from './interaction.js';

export type ReceiptEvent = EventOf<'receipt'>;

/**
 * A receipt sent separately from its conversation. Without `interaction`, the conversation is found by the
 * event's `id`.
 */
export interface Receipt {
  interaction?: string;
  event: ReceiptEvent;
}

/** A shorter id would match other numbers in tool results by chance. */
export const MIN_RECEIPT_ID = 4;

/** The index entry for a receipt id. It only finds candidates, so collisions are harmless. It is stored. */
export function receiptKey(id: string): number {
  return parseInt(sha256(id).slice(0, 8), 16) | 0;
}

/** A receipt that is not yet joined to a conversation. */
export interface WaitingReceipt {
  id: number;
  interaction: string | null;
  event: ReceiptEvent;
  received_at: Date;
}

/** Counts of the receipts that were sent separately, and a page of those not yet joined. */
export interface ReceiptListing {
  joined: number;
  waiting: number;
  receipts: WaitingReceipt[];
  page: number;
  pages: number;
}
