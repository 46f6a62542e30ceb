import { NotFoundError } from '../../core/errors.js';
import type { Guideline, Question } from '../../core/guideline.js';
import { storable } from '../../core/text.js';
import type { Rule } from '../../detectors/engine/rule.js';
import type { Scope } from '../../platform/database/scope.js';
import { insertQuestion, selectGuidelines, selectQuestions } from './queries/questions.js';

export function pickQuestion(questions: Question[], name: string): Question {
  const question = questions.find((candidate) => candidate.name === name);
  if (question) return question;
  const names = questions.map((known) => known.name).join(', ');
  throw new NotFoundError(`There is no question "${name}". The questions are: ${names}.`);
}

export async function findQuestion({ db, project }: Scope, name: string): Promise<Question> {
  const [question] = await selectQuestions(db, project.id, storable(name));
  return question ?? pickQuestion(await selectQuestions(db, project.id), name);
}

export function listQuestions({ db, project }: Scope): Promise<Question[]> {
  return selectQuestions(db, project.id);
}

export async function findGuideline({ db }: Scope, question: Question, number: number): Promise<Guideline> {
  if (number === question.guideline.number) return question.guideline;
  const guideline = (await selectGuidelines(db, question.id)).find((known) => known.number === number);
  if (!guideline) throw new NotFoundError(`There is no guideline version ${number}.`);
  return guideline;
}

/** The question that a rule answers. For a user's own kind of rule, reviewers are told its description. */
export async function ensureQuestion(
  { db, project }: Scope,
  { question, kind, description }: Rule,
): Promise<{ id: number }> {
  const [known] = await selectQuestions(db, project.id, question);
  if (known) return known;
  const own = kind.needsOptions && description ? `**What to look for:** ${storable(description)}\n\n` : '';
  return insertQuestion(db, project.id, question, {
    ...kind.guideline,
    number: 1,
    body: own + kind.guideline.body,
  });
}

export async function questionNames({ db, project }: Scope): Promise<string[]> {
  return (await selectQuestions(db, project.id)).map(({ name }) => name);
}
