import { compileRule, type Judge } from '../../../detectors/engine/judge.js';
import { parseRule, type Rule } from '../../../detectors/engine/rule.js';

const compiled = new Map<string, { rule: Rule; judge: Judge }>();

/** A rule is compiled once in each helper. */
export function compiledRule(source: string): { rule: Rule; judge: Judge } {
  let known = compiled.get(source);
  if (!known) {
    const rule = parseRule(source);
    compiled.set(source, (known = { rule, judge: compileRule(rule) }));
  }
  return known;
}
