// Rejected lines and file names belong to no conversation, and yet can hold the words of one.
import { searchable } from '../../core/text.js';
import { withoutInput } from '../../importers/masking/messages.js';
import type { Scope } from '../../platform/database/scope.js';
import { selectFileNames, selectOwnFiles, selectWordsHeld } from './queries/erasure.js';
import { allowRewriting, rewriteImports } from './queries/rewriting.js';

const WORD = /[\p{L}\p{M}\p{N}]{3,}/gu;
const EXTENSION = /((?:\.[a-z]{2,6})?(?:\.gz)?)$/;

/**
 * Takes the quotes out of all rejections, and the words of these interactions out of file names. A file that brought
 * nothing else loses its whole name. Call it before their content is removed.
 */
export async function eraseFromImports({ db, project }: Scope, heads: number[]): Promise<void> {
  const words = (await selectFileNames(db, project.id)).flatMap((name) => searchable(name).match(WORD) ?? []);
  const held = new Set(await selectWordsHeld(db, heads, [...new Set(words)]));
  const own = new Set(await selectOwnFiles(db, project.id, heads));
  await allowRewriting(db);
  await rewriteImports(db, project.id, {
    name(name) {
      const [stem = '', extension = ''] = name.split(EXTENSION);
      return (
        (own.has(name) ? '…' : stem.replace(WORD, (word) => (held.has(searchable(word)) ? '…' : word))) +
        extension
      );
    },
    message: withoutInput,
  });
}
