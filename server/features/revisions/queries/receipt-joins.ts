import { sql } from 'kysely';

/** The row of `receipts` has joined no interaction. */
export const UNJOINED = sql<boolean>`not exists (select from receipt_joins where receipt_id = receipts.id)`;
