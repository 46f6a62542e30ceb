// Two reasons to wait for the interaction `i`. Both are null for an old record, so use the negations here.
import { sql } from 'kysely';

/** It had an event lately, so another turn may follow. Queues and alerts wait for that. */
export const isActive = sql<boolean>`i.active_at between now() - interval '5 minutes' and now() + interval '5 minutes'`;
export const isQuiet = sql<boolean>`(${isActive}) is not true`;

/** It is flagged for a call whose span may still come. Nothing shows or counts that flag meanwhile. */
export const isArriving = sql<boolean>`i.arriving_until > now()`;
export const isSettled = sql<boolean>`(${isArriving}) is not true`;
