import { z } from 'zod';
import type { DiffLine } from '../../core/detector.js';
import { ConflictError, InputError } from '../../core/errors.js';
import type { Guideline, Question } from '../../core/guideline.js';
import { NO_CLAIM } from '../../core/label.js';
import { nameSchema } from '../../core/names.js';
import { excerpt, storable, toIdentifier } from '../../core/text.js';
import { validate } from '../../core/validate.js';
import { audit } from '../../platform/audit.js';
import { lockProject } from '../../platform/database/projects.js';
import { atomically, type Scope } from '../../platform/database/scope.js';
import {
  findQuestion,
  insertGuideline,
  insertQuestion,
  listQuestions,
  selectGuidelines,
} from '../detection/index.js';
import { diffGuidelines } from './changes-since-label.js';

const MAX_REASONS = 20;

const text = (length: number) =>
  z
    .string()
    .transform((typed) => storable(typed).replaceAll('\r\n', '\n').trim())
    .pipe(z.string().min(1, 'is required').max(length, `is longer than ${length} characters`));

/** A guideline as it is typed. Each line of `reasons` is "name: words", or the words alone. */
const editSchema = z.object({
  prompt: text(200),
  body: text(100_000),
  supported: text(100),
  unsupported: text(100),
  insufficient_evidence: text(100),
  reasons: z.string().default(''),
  asks_kind: z.stringbool().default(false),
});

function readReasons(lines: string): Guideline['reasons'] {
  const reasons: Guideline['reasons'] = [];
  for (const [index, line] of storable(lines).split('\n').entries()) {
    if (!line.trim()) continue;
    const refuse = (cause: string) => new InputError(`reasons, line ${index + 1}: ${cause}`);
    const [, named, rest = line] = /^\s*([\p{L}\p{N}_-]+):(.*)/u.exec(line) ?? [];
    const words = rest.trim();
    const name = toIdentifier((named ?? words).replace(/[^\p{L}\p{N}_-]+/gu, ' '));
    if (!name || !words) throw refuse('write the reason in words');
    if (words.length > 60 || name.length > 60) throw refuse('use at most 60 characters');
    if (name === NO_CLAIM) throw refuse(`${NO_CLAIM} is the answer for when the question does not apply`);
    if (reasons.some((known) => known.name === name)) throw refuse(`"${excerpt(name, 60)}" is there already`);
    if (reasons.push({ name, label: 'unsupported', text: words }) > MAX_REASONS)
      throw refuse(`use at most ${MAX_REASONS} reasons`);
  }
  return reasons;
}

/** Reads an edit as the version after `previous`, or as the first version of a new question. */
function readGuidelineEdit(fields: unknown, previous?: Guideline): Guideline {
  const { prompt, body, reasons, asks_kind, ...outcomes } = validate(editSchema, fields);
  const fixed = previous?.reasons.filter(({ label }) => label !== 'unsupported') ?? [
    { name: NO_CLAIM, label: 'supported', text: 'Does not apply' },
  ];
  return {
    number: (previous?.number ?? 0) + 1,
    prompt,
    body,
    outcomes,
    asks_kind,
    reasons: [...readReasons(reasons), ...fixed],
  };
}

export type GuidelineVersion = Guideline & { created_at: Date; diff: DiffLine[] };

/** Oldest first, each with what it changed. */
export async function listGuidelines({ db }: Scope, question: Question): Promise<GuidelineVersion[]> {
  const versions = await selectGuidelines(db, question.id);
  return versions.map((version, index) => ({
    ...version,
    diff: diffGuidelines(versions[index - 1] ?? version, version),
  }));
}

/** Makes the next version unless nothing changed, and returns the number in force. `base` is the version edited. */
export function reviseGuideline(outer: Scope, name: string, base: number, fields: unknown): Promise<number> {
  return atomically(outer, async (scope) => {
    // Adding a detector can also add a question, so both use the same lock.
    await lockProject(scope.db, scope.project.id, 'detectors');
    const { id, guideline: current } = await findQuestion(scope, name);
    const next = readGuidelineEdit(fields, current);
    if (!diffGuidelines(current, next).length && current.body.trim() === next.body) return current.number;
    if (base !== current.number) {
      throw new ConflictError(
        `Somebody saved version ${current.number} while you were editing. Compare yours with it, and save again to replace it.`,
      );
    }
    await insertGuideline(scope.db, id, next);
    await audit(scope, 'changed the guideline', `${name}, version ${next.number}`);
    return next.number;
  });
}

export function addQuestion(outer: Scope, fields: unknown): Promise<string> {
  const { name } = validate(z.object({ name: z.string().trim().pipe(nameSchema) }), fields);
  return atomically(outer, async (scope) => {
    await lockProject(scope.db, scope.project.id, 'detectors');
    if ((await listQuestions(scope)).some((known) => known.name === name)) {
      throw new InputError(`A question called "${name}" already exists.`);
    }
    await insertQuestion(scope.db, scope.project.id, name, readGuidelineEdit(fields));
    await audit(scope, 'added the question', name);
    return name;
  });
}
