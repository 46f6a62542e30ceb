// An undone label stays in its table, so queries that count labels leave it out with these.
import { sql } from 'kysely';

/** The label whose id is in that column has not been undone. */
export const isNotRetracted = (column: string) =>
  sql<boolean>`not exists (select from retractions where label_id = ${sql.ref(column)})`;

/** A question to an engineer that has no answer, or one that was undone. */
export const isUnanswered = sql<boolean>`(answer_id is null or not ${isNotRetracted('answer_id')})`;
