import { sql } from 'kysely';
import { COMMAND_LINE } from '../../server/core/access.js';
import { invite } from '../../server/features/accounts/links.js';
import { createToken } from '../../server/features/accounts/tokens.js';
import { addDetector } from '../../server/features/detection/versions.js';
import { listImports } from '../../server/features/ingest/imports.js';
import { addQuestion } from '../../server/features/labels/guidelines.js';
import { createProject } from '../../server/features/projects/new-project.js';
import { freezeReport } from '../../server/features/reports/reports.js';
import { createQueue } from '../../server/features/review/new-queue.js';
import { member } from '../support/people.js';
import { addLabels, addRecords, refund } from '../support/records.js';

/** Markup that would run, or break out of an attribute, if it were not escaped. */
const MARKUP = `"'></textarea><script>alert(1)</script><img src=x onerror=alert(1)>`;

/** The fields of the guideline editor. */
export function guideline(body) {
  return {
    prompt: 'Is it right?',
    body,
    supported: 'Yes',
    unsupported: 'No',
    insufficient_evidence: 'Unclear',
  };
}

/**
 * A project with one of everything. `ids` are its things by the folder that holds them in an address, and
 * `fields` fill most forms. `secret` stands in its content and in no id; `opinion` only in labels' notes.
 */
export async function furnish(db, name, extraText = '') {
  const scope = await createProject(db, name);
  const [secret, opinion] = [`private-to-${name}`, `opinion-in-${name}`];
  const text = `${secret} ${MARKUP} ${extraText}`;
  const id = (n) => `${name}-${n}${MARKUP}`;
  await addRecords(
    scope,
    ['pending', 'completed', 'failed'].map((state, n) => {
      const record = refund(id(n), state, {
        tenant: text,
        release: n ? text : `earlier ${text}`,
        intent: text,
        attributes: { [text]: text },
      });
      record.events[0].text += text;
      record.events[2].content[text] = text;
      record.events[3].text += ` ${text}`;
      return record;
    }),
  );
  const label = (n, reviewer, value) => ({
    interaction: id(n),
    reviewer,
    label: value,
    note: `${opinion} ${text}`,
  });
  await addLabels(scope, [
    label(0, `first ${text}`.slice(0, 90), 'unsupported'),
    label(0, 'second', 'supported'),
    label(1, 'second', 'supported'),
    label(2, 'second', 'unsupported'),
  ]);
  const detector = `${name}-detector`;
  const { version } = await addDetector(scope, `name: ${detector}\nkind: completion\n# ${text}\n`);
  const { queue } = await createQueue(scope, {
    name: `${name} <queue>`,
    strategy: 'random',
    reviewers: 3,
    seed: 1,
  });
  const report = await freezeReport(scope, version);
  const question = await addQuestion(scope, { name: `${name}-question`, ...guideline(text) });
  const person = await member(scope, `${name}-colleague`);
  await invite(scope, COMMAND_LINE, { name: `${name}-guest` });
  await createToken(scope, COMMAND_LINE, { name: `${name}-token`, scope: 'read' });
  const newest = await db.selectFrom('labels').select('id').orderBy('id', 'desc').executeTakeFirst();

  const ids = {
    projects: name,
    interactions: id(0),
    detectors: detector,
    evaluations: detector,
    comparisons: detector,
    rates: detector,
    questions: question,
    disputes: 'completion',
    queues: queue,
    reports: report,
    imports: (await listImports(scope))[0].id,
    people: person.name,
    invitations: `${name}-guest`,
    tokens: `${name}-token`,
  };
  const fields = {
    ...Object.fromEntries(['detector', 'a', 'b', 'from'].map((field) => [field, detector])),
    id: id(0),
    interaction: id(0),
    revision: 1,
    question: 'completion',
    queue,
    label: newest.id,
    saved: newest.id,
  };
  return { scope, secret, opinion, ids, fields };
}

/** What Saydo works out or notes by itself: detectors' results, who has an item open, attempts and uses. */
const BOOKKEEPING = {
  tables: ['frame_summaries', 'results', 'findings', 'changed_days', 'leases', 'password_attempts'],
  column: 'used_at',
};

/** The rows of every other table, by table. */
export async function snapshot(db) {
  const tables = (await db.introspection.getTables()).map(({ name }) => name);
  const contents = tables
    .filter((name) => !BOOKKEEPING.tables.includes(name))
    .map(
      (name) =>
        sql`select ${name}::text as name, (to_jsonb(t) - ${BOOKKEEPING.column}::text)::text as row from ${sql.table(name)} t`,
    );
  const { rows } = await sql`${sql.join(contents, sql` union all `)} order by 1, 2`.execute(db);
  return rows.map(({ name, row }) => `${name} ${row}`);
}
