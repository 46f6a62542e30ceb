import { count } from '../../core/text.js';
import type { Scope } from '../../platform/database/scope.js';
import { countNewlyStale } from '../labels/index.js';
import type { ImportKind } from './import-summary.js';

/** The warning, if any, about the labels that the revisions after `since` have made stale. */
export async function staleLabelWarnings(
  { db, project }: Scope,
  since: number,
  kind: ImportKind = 'interactions',
): Promise<string[]> {
  const n = kind === 'labels' ? 0 : await countNewlyStale(db, project.id, since);
  if (!n) return [];
  const reuse =
    kind === 'receipts'
      ? ''
      : ' If an id was reused by mistake, import the earlier conversation again to restore its label.';
  return [
    `${count(n, 'labelled interaction')} got other evidence, so ${n === 1 ? 'its label is' : 'their labels are'} stale. See Review → Second look.${reuse}`,
  ];
}
