import type { Version } from '../../core/detector.js';
import { versionName } from '../../core/names.js';
import { completion } from '../../detectors/completion/index.js';
import { canRun, ruleOf } from '../detection/index.js';
import type { Source } from './tasks/draw-record.js';

/**
 * Has a record read with the vocabulary of a completion rule: that of `preferred` if it is such a rule, else the
 * live one. `hintsBy` names the version, because a label records every version that affected the page.
 */
export function withHints(
  document: string,
  versions: Version[],
  preferred?: string | null,
): { source: Source; hintsBy?: string } {
  const able = versions.filter((version) => version.kind === completion.kind && canRun(version));
  const version =
    able.find((candidate) => versionName(candidate) === preferred) ??
    able.find(({ live }) => live) ??
    able[0];
  if (!version) return { source: { document } };
  return { source: { document, options: ruleOf(version)?.options }, hintsBy: versionName(version) };
}
