// An undone label stays in its table, so queries that count labels use these conditions to leave it out.
import { sql } from 'kysely';

/** The label whose id is in that column has not been undone. */
export const isNotRetracted = (column: string) =>
  sql<boolean>`not exists (select from retractions where label_id = ${sql.ref(column)})`;

/** The referral (a question to an engineer) has no answer, or its answer was undone. */
export const isUnanswered = sql<boolean>`(answer_id is null or not ${isNotRetracted('answer_id')})`;
