import { sql } from 'kysely';

/** Expiry uses the database's clock, which all server processes share. */
export const NOW = sql<Date>`now()`;

export function fromNow(seconds: number) {
  return sql<Date>`now() + make_interval(secs => ${seconds})`;
}
