import type { Caller } from '../core/access.js';
import { storable } from '../core/text.js';
import { insertAudit, selectAudit } from './database/audit.js';
import type { Db } from './database/database.js';
import type { Scope } from './database/scope.js';

/** Call it in the transaction of the change. `action` and `subject` read as one phrase: "made live", "loop@2". */
export function audit(
  { db, project, actor = 'Saydo' }: Scope,
  action: string,
  subject: string,
): Promise<void> {
  return insertAudit(db, { project_id: project.id, actor, action, subject: storable(subject) });
}

/** A change to an account as a whole shows in each of the person's projects, or else to server admins. */
export async function auditAccount(db: Db, actor: string, action: string, person: Caller): Promise<void> {
  const projects = Object.keys(person.roles).map(Number);
  for (const project_id of projects.length && !person.server_admin ? projects : [null]) {
    await insertAudit(db, { project_id, actor, action, subject: person.name });
  }
}

export function readAudit(
  { db, project }: Scope,
  caller: Caller,
  { page, search = '' }: { page: number; search?: string },
) {
  return selectAudit(db, project.id, { page, search: storable(search), serverWide: caller.server_admin });
}
