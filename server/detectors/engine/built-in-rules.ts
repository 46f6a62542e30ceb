import { stringify } from 'yaml';
import { KINDS } from '../index.js';
import { parseRule, type Rule } from './rule.js';

/** The detectors that need no set-up. Every project has them. */
export const BUILT_INS = KINDS.filter(({ needsOptions }) => !needsOptions);

/** Returns undefined if no built-in detector has that name. */
export function builtInRule(name: string): Rule | undefined {
  const found = BUILT_INS.find(({ kind }) => kind === name);
  return (
    found && parseRule(stringify({ name, kind: name, description: found.description }, { lineWidth: 80 }))
  );
}
