import { sql } from 'kysely';
import type { Db } from '../../../platform/database/database.js';

/** The row of `receipts` has joined no interaction. */
export const UNJOINED = sql<boolean>`not exists (select from receipt_joins where receipt_id = receipts.id)`;

/** The receipts that are not erased and have joined no interaction. */
export function waitingReceipts(db: Db, projectId: number) {
  return db
    .selectFrom('receipts')
    .where('project_id', '=', projectId)
    .where('document', '<>', '')
    .where(UNJOINED);
}
