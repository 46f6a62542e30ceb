// What a process and its helpers agree on.

/** Each feature adds its tasks, and `wiring/tasks.ts` loads them. Inputs and outputs are copied, so they are plain data. */
export interface Tasks {}

/** A task's way to get something from the process that started it. */
export type Ask<Question = never, Answer = unknown> = (question: Question) => Promise<Answer>;

/** The argument of a helper that leaves the processor to pages first. */
export const BULK = 'bulk';

export interface Job {
  name: keyof Tasks;
  input: unknown;
}

/** `refusal` is the message of an InputError. */
export type Outcome = { value: unknown } | { refusal: string } | { fault: string; stack?: string };

export interface Asked {
  id: number;
  question: unknown;
}

export interface Answered {
  id: number;
  outcome: Outcome;
}
