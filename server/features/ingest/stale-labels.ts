import { count } from '../../core/text.js';
import type { Scope } from '../../platform/database/scope.js';
import { countNewlyStale } from '../labels/index.js';

/** The warning, if any, about the labels that the revisions after `since` have made stale. */
export async function staleLabelWarnings({ db, project }: Scope, since: number): Promise<string[]> {
  const n = await countNewlyStale(db, project.id, since);
  if (!n) return [];
  return [
    `${count(n, 'labelled interaction')} got other evidence, so ${n === 1 ? 'its label is' : 'their labels are'} stale. See Review → Second look. If an id was reused by mistake, import the earlier conversation again to restore its label.`,
  ];
}
