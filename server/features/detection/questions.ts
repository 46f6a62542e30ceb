import { InputError, NotFoundError } from '../../core/errors.js';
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

/** The question that a rule answers. */
export async function ensureQuestion({ db, project }: Scope, rule: Rule): Promise<{ id: number }> {
  const [known] = await selectQuestions(db, project.id, rule.question);
  return known ?? insertQuestion(db, project.id, rule.question, firstGuideline(rule));
}

/** The newest guideline of the rule's question, or the one that a new question would start with. */
export async function guidelineFor({ db, project }: Scope, rule: Rule): Promise<Guideline> {
  const [known] = await selectQuestions(db, project.id, rule.question);
  return known?.guideline ?? firstGuideline(rule);
}

/** For a user's own kind of rule, reviewers are told its description, or else its prompt. */
function firstGuideline({ question, kind, description, options }: Rule): Guideline {
  const sought = description || (options as { prompt?: string }).prompt;
  if (kind.kind === 'llm' && !sought)
    throw new InputError(
      `There is no question "${question}". To make it, give the rule a description of the failure, or a prompt.`,
    );
  const own = kind.needsOptions && sought ? `**What to look for:** ${storable(sought)}\n\n` : '';
  return { ...kind.guideline, number: 1, body: own + kind.guideline.body };
}

export async function questionNames({ db, project }: Scope): Promise<string[]> {
  return (await selectQuestions(db, project.id)).map(({ name }) => name);
}
