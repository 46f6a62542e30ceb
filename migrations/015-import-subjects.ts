import { sql, type Kysely } from 'kysely';

/** An import of results names their version, and one of labels their question. */
export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`alter table imports add column detector text, add column question text`.execute(db);
  await sql`update imports set detector = substring(notice from '^These are results of ([^ @]+@[0-9]+)')
    where kind = 'scores'`.execute(db);
}
