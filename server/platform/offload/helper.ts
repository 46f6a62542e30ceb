// The side of a helper process.
import { constants, getPriority, setPriority } from 'node:os';
import { outcomeOf, valueOf } from './outcome.js';
import { BULK, type Answered, type Ask, type Asked, type Job, type Outcome, type Tasks } from './tasks.js';

export function serveTasks(tasks: { [Name in keyof Tasks]: () => Promise<Tasks[Name]> }) {
  // Ctrl-C and systemd signal every process. The parent finishes its work, and a helper ends when the parent has gone.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
  process.on('error', () => process.exit());
  try {
    if (process.argv.includes(BULK))
      setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
  } catch {
    // Some sandboxes refuse it, and the work can do without.
  }

  const waiting = new Map<number, (outcome: Outcome) => void>();
  process.on('message', ({ id, outcome }: Answered) => waiting.get(id)?.(outcome));
  let asked = 0;
  const ask: Ask<unknown> = async (question) => {
    const id = asked++;
    process.send?.({ id, question } satisfies Asked);
    const outcome = await new Promise<Outcome>((resolve) => waiting.set(id, resolve));
    waiting.delete(id);
    return valueOf(outcome);
  };

  return ({ name, input }: Job) =>
    outcomeOf(async () => {
      const task = (await tasks[name]()) as (input: unknown, ask: Ask<unknown>) => unknown;
      return task(input, ask);
    }).finally(() => waiting.clear());
}
