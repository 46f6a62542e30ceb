import { InputError, PartlyDoneError } from '../../core/errors.js';
import { count } from '../../core/text.js';
import type { ImportSummary } from '../../importers/upload.js';

type Counts = Pick<ImportSummary, 'created' | 'updated' | 'unchanged'>;

const totalOf = ({ created, updated, unchanged }: Counts) => created + updated + unchanged;

class ImportStoppedError extends PartlyDoneError {
  constructor(
    cause: unknown,
    readonly stored: number,
  ) {
    super(
      cause,
      `The import stopped after it had stored ${count(stored, 'record')}. Importing again is safe.`,
    );
  }
}

/** The error to throw when an import fails. It adds `committed` to the records that the error counts already. */
export function importStopped(error: unknown, committed?: Counts): unknown {
  const [cause, earlier] = error instanceof ImportStoppedError ? [error.cause, error.stored] : [error, 0];
  const stored = earlier + (committed ? totalOf(committed) : 0);
  return cause instanceof InputError && !stored ? cause : new ImportStoppedError(cause, stored);
}
