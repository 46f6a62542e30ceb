import type { ColumnType, Generated } from 'kysely';

export type Id = Generated<number>;
export type Now = Generated<Date>;
/** Written as text, because the two engines disagree on how to send an array as jsonb. */
export type Jsonb<T> = ColumnType<T, string, never>;
