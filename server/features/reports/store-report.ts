import { audit } from '../../platform/audit.js';
import { lockProject } from '../../platform/database/projects.js';
import { atomically, type Scope } from '../../platform/database/scope.js';
import { insertReport, nextReportNumber } from './queries/reports.js';
import type { AnyReport } from './report.js';

/** Gives a report the project's next number, stores it, and returns that number. */
export function storeReport(
  scope: Scope,
  title: string,
  write: (head: Pick<AnyReport, 'project' | 'number' | 'created_at'>) => AnyReport,
): Promise<number> {
  return atomically(scope, async (inner) => {
    const { db, project } = inner;
    await lockProject(db, project.id, 'reports');
    const number = await nextReportNumber(db, project.id);
    const report = write({ project: project.name, number, created_at: new Date().toISOString() });
    await insertReport(db, project.id, title, report);
    await audit(inner, 'froze', `report ${number}`);
    return number;
  });
}
