import type { z } from 'zod';
import { InputError } from './errors.js';

/** A place in a document as people write it: `events[2].role`. */
export function describePath(path: readonly PropertyKey[]): string {
  return path
    .map((step, index) => (typeof step === 'number' ? `[${step}]` : `${index ? '.' : ''}${String(step)}`))
    .join('');
}

/** Parse options that replace zod's messages with plain ones. */
export const plainMessages: z.core.ParseContext<z.core.$ZodIssue> = {
  error(issue) {
    if (issue.input === undefined) return 'is required';
    if (issue.code === 'invalid_type') return `expected ${TYPE_NAMES[issue.expected] ?? issue.expected}`;
    if (issue.code === 'invalid_value') return `expected one of ${issue.values.join(', ')}`;
    if (issue.code === 'invalid_union' && Array.isArray(issue.options)) {
      return `expected one of ${issue.options.join(', ')}`;
    }
    if (issue.code === 'too_small' && issue.origin === 'number') return `must be at least ${issue.minimum}`;
    if (issue.code === 'too_big' && issue.origin === 'number') return `must be at most ${issue.maximum}`;
    return undefined;
  },
};

const TYPE_NAMES: Partial<Record<string, string>> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'named fields',
  record: 'named fields',
};

export function describeIssue(issue: { path: readonly PropertyKey[]; message: string }): string {
  return issue.path.length ? `${describePath(issue.path)}: ${issue.message}` : issue.message;
}

/** Returns the parsed value, or throws an InputError that names the first few faulty fields. */
export function validate<T>(schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value, plainMessages);
  if (parsed.success) return parsed.data;
  const { issues } = parsed.error;
  const more = issues.length > 3 ? `; and ${issues.length - 3} more` : '';
  throw new InputError(issues.slice(0, 3).map(describeIssue).join('; ') + more);
}
