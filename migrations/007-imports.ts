import { sql, type Kysely } from 'kysely';

const STATEMENTS = [
  // What keeps arriving, such as live telemetry, shares one row for each source and UTC day.
  `alter table imports add column day date`,
  `create unique index on imports (project_id, kind, file, day)`,

  // A label from another project keeps the number of its guideline, which this project may not have reached.
  `alter table labels
    drop constraint labels_question_id_guideline_number_fkey,
    add foreign key (question_id) references questions,
    add check (guideline_number > 0)`,
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
