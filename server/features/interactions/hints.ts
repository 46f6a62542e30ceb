import type { Version } from '../../core/detector.js';
import type { Interaction } from '../../core/interaction.js';
import { versionName } from '../../core/names.js';
import { completion } from '../../detectors/completion/index.js';
import { canRun, loadVersion } from '../detection/index.js';
import type { Transcript } from './transcript-steps.js';
import { toTranscript } from './transcript.js';

/**
 * Reads an interaction with the vocabulary of a completion rule: that of `preferred` if it is such a rule, else the
 * live one. `hintsBy` names the version, because a label records every version that affected the page.
 */
export function readWithHints(
  interaction: Interaction,
  versions: Version[],
  preferred?: string | null,
): { transcript: Transcript; hintsBy?: string } {
  const able = versions.filter((version) => version.kind === completion.kind && canRun(version));
  const version =
    able.find((candidate) => versionName(candidate) === preferred) ??
    able.find(({ live }) => live) ??
    able[0];
  if (!version) return { transcript: toTranscript(interaction) };
  return {
    transcript: toTranscript(interaction, loadVersion(version)?.rule.options),
    hintsBy: versionName(version),
  };
}
