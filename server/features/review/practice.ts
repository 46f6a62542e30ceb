import { NotFoundError } from '../../core/errors.js';
import { NO_CLAIM, type Answer } from '../../core/label.js';
import type { Scope } from '../../platform/database/scope.js';
import { EXERCISES, type Exercise } from './exercises.js';
import { insertPractice, selectPractice } from './queries/practice.js';
import { selectPace } from './queries/reviewer-history.js';

const NUMBERS = EXERCISES.map((_, index) => index + 1);

function findExercise(number: number): Exercise {
  const exercise = EXERCISES[number - 1];
  if (!exercise) throw new NotFoundError(`There is no practice item ${number}.`);
  return exercise;
}

/** Whether the reviewer has never labelled on a review page, and has neither finished nor skipped the practice. */
export async function needsPractice({ db }: Scope, reviewer: string): Promise<boolean> {
  return (
    (await selectPractice(db, reviewer)).size < NUMBERS.length && (await selectPace(db, reviewer)) === null
  );
}

/** The item with that number, else the first without an answer. Its solution comes only with an answer. */
export async function openPractice({ db }: Scope, reviewer: string, wanted?: number) {
  const answers = await selectPractice(db, reviewer);
  const progress = {
    size: NUMBERS.length,
    answered: NUMBERS.filter((number) => answers.get(number)).length,
    right: NUMBERS.filter((number) => answers.get(number) === findExercise(number).answer).length,
  };
  const number = wanted ?? NUMBERS.find((candidate) => !answers.get(candidate));
  if (!number) return { progress };
  const { events, evidence_complete, unhinted, answer, reason, explanation } = findExercise(number);
  const interaction = { id: `practice-${number}`, events, evidence_complete };
  const given = answers.get(number);
  return {
    progress,
    item: {
      number,
      source: { document: JSON.stringify(interaction), unhinted },
      solution: given ? { given, answer, reason, explanation } : undefined,
    },
  };
}

export type Practice = Awaited<ReturnType<typeof openPractice>>;

/** Practice answers are not labels, and count in no figure. */
export function answerPractice(
  { db }: Scope,
  reviewer: string,
  number: number,
  answer: Answer,
): Promise<void> {
  findExercise(number);
  return insertPractice(db, reviewer, [number], answer.reason === NO_CLAIM ? NO_CLAIM : answer.label);
}

export function skipPractice({ db }: Scope, reviewer: string): Promise<void> {
  return insertPractice(db, reviewer, NUMBERS, null);
}
