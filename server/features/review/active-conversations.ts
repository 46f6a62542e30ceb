import { InputError } from '../../core/errors.js';
import { count } from '../../core/text.js';
import type { Scope } from '../../platform/database/scope.js';
import { countActiveConversations } from '../revisions/index.js';

/** The notice about conversations that are too recent to queue, if there are any. */
export async function activeConversationsNotice(
  { db, project }: Scope,
  among?: number[],
): Promise<string | undefined> {
  const n = await countActiveConversations(db, project.id, among);
  if (!n) return undefined;
  return `That leaves out ${count(n, 'conversation that is', 'conversations that are')} still active.`;
}

export function nothingToQueue(cause: string, notice?: string): InputError {
  const more = notice ? ` ${notice} Try again in five minutes.` : '';
  return new InputError(`${cause}, so there is nothing to queue.${more}`);
}
