import { z } from 'zod';

/** The name of a project, detector or queue. It appears in URLs and before the `@` of a version. */
export const nameSchema = z
  .string()
  .regex(
    /^[A-Za-z0-9][\w.-]{0,63}$/,
    'use up to 64 letters, digits, dots, hyphens or underscores, starting with a letter or digit',
  );

export const DEFAULT_PROJECT = 'default';
export const DEFAULT_QUESTION = 'completion';

/** Who labels on a server without accounts. */
export const LOCAL_REVIEWER = 'local';

export function versionName(version: { name: string; number: number }): string {
  return `${version.name}@${version.number}`;
}
