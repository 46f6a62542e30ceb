import { InputError } from '../../core/errors.js';
import { excerpt } from '../../core/text.js';
import type { Scope } from '../../platform/database/scope.js';
import { selectFamilies, type Family } from './queries/aliases.js';
import type { RevisionRef } from './queries/revisions.js';

/** As in 1.23457E+18, 1003.0, or fifteen digits and then zeros. */
const REWRITTEN_NUMBER = /^(\d([.,]\d+)?e\+\d+|\d+[.,]0+|\d{15}0+)$/i;

export type ResolvedRevision = RevisionRef & { family: Family };

interface Pointer {
  interaction: string;
  revision?: number;
  revision_hash?: string;
}

/**
 * Looks up the rows' interactions, and returns a function that gives each row its revision or says why not.
 * A revision number counts under the id that the row gives; a hash finds its content under any alias.
 */
export async function resolveRevisions({ db, project }: Scope, rows: Pointer[]) {
  const ids = new Set(rows.flatMap(({ interaction }) => [interaction, interaction.trim()]));
  const families = await selectFamilies(db, project.id, [...ids]);

  return ({ interaction, revision, revision_hash }: Pointer): ResolvedRevision | InputError => {
    const name = `"${excerpt(interaction, 100)}"`;
    const id = families.has(interaction) ? interaction : interaction.trim();
    const family = families.get(id);
    if (!family) {
      const hint = REWRITTEN_NUMBER.test(id)
        ? '; a spreadsheet may have rewritten the id, so keep that column as text'
        : '';
      return new InputError(`there is no interaction ${name} in the project ${project.name}${hint}`);
    }

    const candidates = family.revisions.filter(
      ({ content_hash, portable_hash, other_hashes }) =>
        !revision_hash || [content_hash, portable_hash, ...other_hashes].includes(revision_hash),
    );
    const numbered = candidates.find(({ number, external_id }) => number === revision && external_id === id);
    const found = revision_hash || revision === undefined ? (numbered ?? candidates.at(-1)) : numbered;
    if (found) return { ...found, family };
    return new InputError(
      revision_hash
        ? `${name} has no revision with the content that was labelled; import an export made with --all-revisions first`
        : `${name} has no revision ${revision}`,
    );
  };
}
