import { sql, type Kysely } from 'kysely';

// prettier-ignore
const PLAIN: Record<string, string> = {
  '‘': "'", '’': "'", ʼ: "'", '´': "'", '“': '"', '”': '"', '„': '"',
  '‐': '-', '‑': '-', '–': '-', '—': '-', '−': '-',
  ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i', ς: 'σ',
};

function toPlain(piece: string): string {
  const letters = piece.replace(/./g, (character) => PLAIN[character] ?? character).normalize('NFKD');
  return letters
    .replace(/[\u0300-\u036f]/g, '')
    .normalize()
    .toLowerCase();
}

/** The next revisions that are not erased. There are fewer where their texts are large. */
async function selectBatch(db: Kysely<unknown>, after: number) {
  const { rows } = await sql<{ id: number; text: string; names: string[] }>`
    select id, search_text as text, array_remove(array[tenant, release], null) as names from (
      select *, sum(octet_length(search_text)) over (order by id) - octet_length(search_text) as bytes_before
      from (select id, search_text, tenant, release from revisions
        where id > ${after} and search_text <> '' order by id limit 500) batch
    ) sized where bytes_before < 5000000 order by id`.execute(db);
  return rows;
}

/** The text that a search reads loses its accents, and gains the tenant and the release. */
async function updateSearchText(db: Kysely<unknown>): Promise<void> {
  await sql`alter table revisions disable trigger user`.execute(db);
  for (let after: number | undefined = 0; after !== undefined;) {
    const rows = await selectBatch(db, after);
    const changed = rows.flatMap(({ id, text, names }) => {
      const next = [text, ...names]
        .join('\n')
        .toLowerCase()
        .replace(/\P{ASCII}{1,200}/gu, toPlain);
      return next === text ? [] : [{ id, text: next }];
    });
    await sql`update revisions r set search_text = changed.text
      from json_to_recordset(${JSON.stringify(changed)}::text::json) changed (id bigint, text text)
      where r.id = changed.id and r.id between ${after} and ${rows.at(-1)?.id ?? 0}`.execute(db);
    after = rows.at(-1)?.id;
  }
  await sql`alter table revisions enable trigger user`.execute(db);
}

export async function up(db: Kysely<unknown>): Promise<void> {
  await updateSearchText(db);
  // When a detector is switched off, number and previous are both the version that was live.
  await sql`alter table live_changes drop constraint live_changes_cause_check,
    add check (cause in ('added', 'promoted', 'rolled back', 'upgraded', 'switched off'))`.execute(db);
}
