import { sql, type Kysely } from 'kysely';

const STATEMENTS: string[] = [
  // A draw of flags used to keep only the flags. Without the rest of its frame, it would show a recall of 100%.
  `insert into draw_members (draw_id, stratum, position, revision_id)
    select d.id, 'rest', row_number() over (partition by d.id order by i.id), max(r.id)
    from draws d
    join queues q on q.id = d.queue_id and q.strategy = 'flagged'
    join interactions i on i.project_id = q.project_id
    join revisions r on r.interaction_id = i.id and r.created_at <= d.created_at
    left join draw_members m on m.draw_id = d.id and m.revision_id = r.id
    group by d.id, i.id
    having count(m.draw_id) = 0`,
  `create index on draw_members (revision_id, draw_id)`,
];

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of STATEMENTS) await sql.raw(statement).execute(db);
}
