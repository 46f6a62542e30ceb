// Links to the user's own help desk. Only a reader's browser ever follows one.
import { InputError } from '../../core/errors.js';
import type { Interaction } from '../../core/interaction.js';
import { ExactNumber } from '../../core/json.js';
import { storable } from '../../core/text.js';

export const MAX_TEMPLATE_LENGTH = 2000;

const PLACEHOLDER = /\{([^{}]*)\}/g;
const NAMES = /^(?:id|tenant|release|attributes\..+)$/;
/** A scheme and a host without placeholders, so that a record cannot choose where the link leads. */
const FIXED_ORIGIN = /^https?:\/\/[^\s{}/?#\\@]+[/?#]/i;

/** Throws an InputError for a template that cannot be used. */
export function checkTemplate(template: string): void {
  const names = [...template.matchAll(PLACEHOLDER)].map(([, name = '']) => name);
  const [unknown, filled] = [names.find((name) => !NAMES.test(name)), template.replace(PLACEHOLDER, 'x')];
  const problem = [
    template.length > MAX_TEMPLATE_LENGTH && 'is too long',
    !/^https?:\/\//i.test(template) && 'must start with https:// or http://',
    !names.length && 'needs a placeholder, such as {id}',
    unknown !== undefined &&
      `has {${unknown}}, but can use only {id}, {tenant}, {release} and {attributes.NAME}`,
    /[{}\s\p{C}]/u.test(filled) && 'has a space or a stray brace',
    !FIXED_ORIGIN.test(template) && 'must have a fixed host, without a placeholder or a password',
    !URL.canParse(filled) && 'is not valid',
  ].find(Boolean);
  if (problem) throw new InputError(`The help desk's address ${problem}.`);
}

/** Returns undefined if the interaction lacks a value that the template needs. */
export function helpDeskLink(
  template: string,
  { id, tenant, release, attributes }: Interaction,
): string | undefined {
  const values = new Map<string, unknown>([
    ...Object.entries({ id, tenant, release }),
    ...Object.entries(attributes ?? {}).map(([name, value]) => [`attributes.${name}`, value] as const),
  ]);
  let complete = true;
  const link = template.replace(PLACEHOLDER, (_, name: string) => {
    const value = values.get(name);
    const text =
      typeof value === 'string' || typeof value === 'number' || value instanceof ExactNumber
        ? String(value)
        : '';
    // A browser treats "." and ".." as relative path segments, however they are encoded.
    if (/^\.{0,2}$/.test(text)) complete = false;
    return encodeURIComponent(storable(text));
  });
  return complete ? link : undefined;
}
