import { InputError, messageOf } from '../../core/errors.js';
import type { Outcome } from './tasks.js';

export async function outcomeOf(work: () => unknown): Promise<Outcome> {
  try {
    return { value: await work() };
  } catch (error) {
    if (error instanceof InputError) return { refusal: error.message };
    return { fault: messageOf(error), stack: (error as Error).stack };
  }
}

export function valueOf(outcome: Outcome): unknown {
  if ('value' in outcome) return outcome.value;
  if ('refusal' in outcome) throw new InputError(outcome.refusal);
  throw Object.assign(new Error(outcome.fault), { stack: outcome.stack });
}
