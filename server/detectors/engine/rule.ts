import { isMap, isNode, isScalar, LineCounter, parseDocument, type Document } from 'yaml';
import { z } from 'zod';
import { KINDS } from '../index.js';
import type { DetectorKind } from '../kind.js';
import { REMOTE_KINDS } from '../remote/kinds.js';
import { isRemote, SEVERITIES, type Severity } from '../../core/detector.js';
import { InputError, messageOf } from '../../core/errors.js';
import { sha256 } from '../../core/hash.js';
import { DEFAULT_QUESTION, nameSchema } from '../../core/names.js';
import { describeIssue, plainMessages } from '../../core/validate.js';

const MAX_RULE_LENGTH = 200_000;

export const RULE_KINDS = [...KINDS, ...REMOTE_KINDS];

const ruleSchema = z.strictObject({
  name: nameSchema,
  kind: z.enum(RULE_KINDS.map(({ kind }) => kind)),
  question: nameSchema.optional(),
  description: z.string().nullish(),
  severity: z.enum(SEVERITIES).optional(),
  threshold: z.number().gt(0, 'must be above 0, which would flag everything').max(1).optional(),
  options: z.unknown().optional(),
});

/** A rule file that was read and found valid. */
export interface Rule {
  name: string;
  kind: DetectorKind;
  question: string;
  description: string;
  severity: Severity;
  threshold?: number;
  options: unknown;
  /** The file with uniform line endings, so that saving it in another editor does not make a new version. */
  source: string;
  hash: string;
}

export interface RuleProblem {
  line: number;
  message: string;
}

export class RuleError extends InputError {
  constructor(
    readonly problems: RuleProblem[],
    file = 'rule',
  ) {
    super(problems.map(({ line, message }) => `${file}:${line}: ${message}`).join('\n'));
  }
}

/** Reads a YAML rule file, or throws a RuleError that gives each problem's line. */
export function parseRule(text: string, file?: string): Rule {
  const source = `${text
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .trimEnd()}\n`;
  const fail = (problems: RuleProblem[]) =>
    new RuleError(
      problems.toSorted((a, b) => a.line - b.line),
      file,
    );
  if (!source.trim()) throw fail([{ line: 1, message: 'the rule is empty; it needs a name and a kind' }]);
  if (source.length > MAX_RULE_LENGTH) {
    throw fail([{ line: 1, message: `the file is longer than ${MAX_RULE_LENGTH} characters` }]);
  }
  const unstorable = source.split('\n').findIndex((line) => line.includes('\0') || /\p{Cs}/u.test(line));
  if (unstorable !== -1)
    throw fail([{ line: unstorable + 1, message: 'holds a character that is not text' }]);

  const lines = new LineCounter();
  const document = parseDocument(source, { lineCounter: lines, prettyErrors: false, stringKeys: true });
  const lineAt = (offset: number) => lines.linePos(Math.min(offset, source.length - 1)).line;
  if (document.errors.length) {
    const pasted = pastingFaults(source);
    if (pasted.length) throw fail(pasted.slice(0, 5));
    throw fail(document.errors.slice(0, 5).map(({ pos, message }) => ({ line: lineAt(pos[0]), message })));
  }

  function check<T>(schema: z.ZodType<T>, value: unknown, prefix: string[]): T {
    const parsed = schema.safeParse(value, plainMessages);
    if (parsed.success) return parsed.data;
    const issues = parsed.error.issues.flatMap((issue) =>
      issue.code === 'unrecognized_keys'
        ? issue.keys.map((key) => ({
            path: [...prefix, ...issue.path, key],
            message: 'is not a known setting',
          }))
        : [{ path: [...prefix, ...issue.path], message: issue.message }],
    );
    throw fail(
      issues.map((issue) => ({
        line: lineAt(offsetOf(document, issue.path)),
        message: describeIssue(issue),
      })),
    );
  }

  let value: unknown;
  try {
    value = document.toJS();
  } catch (error) {
    throw fail([{ line: 1, message: messageOf(error) }]);
  }
  const rule = check(ruleSchema, value ?? {}, []);
  const kind = RULE_KINDS.find((candidate) => candidate.kind === rule.kind) as DetectorKind;
  return {
    name: rule.name,
    kind,
    question:
      rule.question ?? (isRemote(kind) ? DEFAULT_QUESTION : kind.needsOptions ? rule.name : kind.kind),
    severity: rule.severity ?? kind.severity,
    description: rule.description ?? '',
    threshold: rule.threshold,
    options: check(kind.options, rule.options ?? {}, ['options']),
    source,
    hash: sha256(source),
  };
}

/** Faults caused by copying from a chat or a web page. YAML's own error messages do not explain them. */
const PASTED: [RegExp, string][] = [
  [/^```/, 'remove the code fence'],
  [/^ *\t\s*\S/, 'Tabs cannot indent a line; use spaces'],
  [/^[ -]*(\w+: ?)?\u00a0/, 'holds a no-break space where a plain one is needed'],
];

function pastingFaults(source: string): RuleProblem[] {
  return source
    .split('\n')
    .flatMap((text, index) =>
      PASTED.filter(([sign]) => sign.test(text)).map(([, message]) => ({ line: index + 1, message })),
    );
}

/** The offset in the file of the deepest part of `path` that exists. */
function offsetOf(document: Document, path: readonly PropertyKey[]): number {
  for (let length = path.length; length > 0; length--) {
    const parent = document.getIn(path.slice(0, length - 1), true);
    const node = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path[length - 1])?.key
      : document.getIn(path.slice(0, length), true);
    if (isNode(node) && node.range) return node.range[0];
  }
  return 0;
}
