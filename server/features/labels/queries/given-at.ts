import { sql } from 'kysely';

/**
 * The time that orders the label `l` among those of its interaction. A date alone is stored as midnight in UTC and
 * can mean any time of that day, so it follows the labels of that day that were stored before it.
 */
export const givenAt = sql<Date>`case when l.labelled_at <> date_trunc('day', l.labelled_at, 'UTC') then l.labelled_at
  else (select max(labelled_at) from labels earlier
    where earlier.interaction_id = l.interaction_id and earlier.question_id + 0 = l.question_id and earlier.id + 0 <= l.id
      and earlier.labelled_at < l.labelled_at + interval '24 hours') end`;
