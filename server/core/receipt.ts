import { sha256 } from './hash.js';
import type { EventOf } from './interaction.js';

export type ReceiptEvent = EventOf<'receipt'>;

/** A receipt sent apart from its conversation. Without `interaction`, the event's `id` has to find it. */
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

/** A receipt that no conversation has taken yet. */
export interface WaitingReceipt {
  interaction: string | null;
  event: ReceiptEvent;
  received_at: Date;
}

/** How many receipts were sent apart, and a page of those that still wait. */
export interface ReceiptListing {
  joined: number;
  waiting: number;
  receipts: WaitingReceipt[];
  page: number;
  pages: number;
}
