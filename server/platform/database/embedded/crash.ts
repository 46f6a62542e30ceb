// Postgres ends itself when it cannot go on, as when its log cannot grow. PGlite drops the cause, and calls
// the dead engine again without end. This reaches into its internals, so its version is pinned.
import type { PGlite } from '@electric-sql/pglite';
import { messageOf } from '../../../core/errors.js';
import { DISK_FULL } from '../outages.js';
import type { Failure } from './link.js';

/** The exit status with which an ordinary error leaves the main loop. */
const QUERY_FAILED = 100;
const FATAL_LINE = /^[\d :.-]+\S+ \[\d+\] (?:FATAL|PANIC): +(.*)/;
const NO_SPACE = /ENOSPC|EDQUOT|No space left|quota exceeded/i;
/** ENOSPC and EDQUOT in PGlite's file layer, whose errors have no message. */
const NO_SPACE_NUMBERS = [51, 19];
const EFBIG = 22;

/** Finds out why the engine ended, or did not start. */
export class CrashWatch {
  private fatalMessage?: string;

  /** For PGlite's `onStderr`. */
  readonly onStderr = (line: string): boolean => {
    this.fatalMessage = FATAL_LINE.exec(line)?.[1] ?? this.fatalMessage;
    return false;
  };

  /** `end` must not return: the engine's memory cannot be trusted any more. */
  watch({ Module }: PGlite, end: (error: unknown) => never): void {
    const step = Module._PostgresMainLoopOnce;
    Module._PostgresMainLoopOnce = () => {
      try {
        step();
      } catch (error) {
        if ((error as { status?: number }).status !== QUERY_FAILED) end(error);
        throw error;
      }
    };
  }

  explain(error: unknown): Failure['error'] {
    const { name, errno = 0 } = error as { name?: string; errno?: number };
    const ofFile = name === 'ErrnoError';
    const fileError = errno === EFBIG ? 'File too large' : `file error ${errno} (WASI's numbering)`;
    const message = this.fatalMessage ?? (ofFile ? fileError : messageOf(error));
    const full = NO_SPACE.test(message) || (ofFile && NO_SPACE_NUMBERS.includes(errno));
    return { message, code: full ? DISK_FULL : undefined };
  }
}
