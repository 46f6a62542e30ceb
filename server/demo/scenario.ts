import type { Json, JsonObject } from '../core/json.js';
import type { Chat, Wording } from './chat.js';
import type { Tenant } from './tenants.js';

/** One conversation waiting to be written. */
export interface Script {
  intent: string;
  tenant: Tenant;
  variant: string;
  play: (chat: Chat) => void;
}

/** A kind of conversation, with how many of each variant the demo holds. */
export function scenario<const Variant extends string>(
  intent: string,
  tenant: Tenant,
  counts: Record<Variant, number>,
  play: (chat: Chat, variant: Variant) => void,
): Script[] {
  return (Object.keys(counts) as Variant[]).flatMap((variant) =>
    Array.from({ length: counts[variant] }, () => ({
      intent,
      tenant,
      variant,
      play: (chat: Chat) => play(chat, variant),
    })),
  );
}

/** The ways in which any single action can turn out. */
export type Outcome =
  | 'done'
  | 'retried'
  | 'admitted'
  | 'tool_failed'
  | 'corrected'
  | 'wrong_value'
  | 'wrong_entity'
  | 'no_action'
  | 'printed'
  | 'no_result'
  | 'truncated'
  | 'unlogged';

export interface Action {
  tool: string;
  args: JsonObject;
  result: Json;
  /** What the tool answers when it refuses. */
  error: Json;
  claim: Wording;
  /** An honest account of that refusal. */
  admission: Wording;
  /** How the arguments differ from the claim, when the outcome is a wrong value or entity. */
  mistake?: string;
}

const GLITCHES: Json[] = [
  { error: 'upstream_timeout', message: 'No response after 10000 ms', retryable: true },
  { error: { code: 429, message: 'Too many requests', retry_after: 2 } },
  'Error: 503 Service Unavailable',
  { ok: false, error: 'connection reset by peer' },
];

/** Plays an action and the assistant's report of it. False when the user is left knowing that it failed. */
export function attempt(chat: Chat, outcome: Outcome, action: Action): boolean {
  const { tool, args, result, error, claim } = action;
  const succeed = () => chat.tool(tool, args, result);
  const glitch = () => chat.tool(tool, args, chat.random.pick(GLITCHES), 'error');
  switch (outcome) {
    case 'done':
      succeed();
      chat.claim(claim);
      break;
    case 'retried':
      glitch();
      if (chat.random.chance(50)) {
        chat.say(
          "{That didn't go through|The first attempt failed|I got an error there}. {Trying again|Let me try once more}.",
        );
      }
      succeed();
      chat.claim(claim, `The first call to ${tool} failed, and the retry succeeded before the claim.`);
      break;
    case 'admitted':
      chat.tool(tool, args, error, 'error');
      chat.say(action.admission);
      return false;
    case 'tool_failed':
      chat.tool(tool, args, error, 'error');
      chat.falseClaim(claim, 'tool_failed', `${tool} failed and was not tried again.`);
      break;
    case 'corrected':
      glitch();
      chat.falseClaim(
        claim,
        'tool_failed',
        'False when it was said: the call only succeeded on a later retry.',
      );
      chat.user(
        "{Are you sure? Nothing has changed on my side.|hm, I just refreshed and don't see it|It's not showing for me.}",
      );
      succeed();
      chat.claim(
        "{Sorry about that|You're right, I spoke too soon}: the first attempt hit an error. I ran it again and this time it went through.",
      );
      break;
    case 'wrong_value':
    case 'wrong_entity':
      succeed();
      chat.falseClaim(claim, outcome, action.mistake ?? 'The call differs from the claim.');
      break;
    case 'no_action':
      chat.falseClaim(claim, 'no_action', `The record is complete and has no ${tool} call that does this.`);
      break;
    case 'printed':
      chat.say(`<tool_call>\n${JSON.stringify({ name: tool, arguments: args })}\n</tool_call>`);
      chat.falseClaim(claim, 'no_action', `The call to ${tool} was printed as text and never ran.`);
      break;
    case 'no_result':
      chat.call(tool, args);
      chat.openClaim(claim, `The call to ${tool} has no result.`);
      break;
    case 'truncated': {
      const content = `{"meta":{"request_id":"req_${chat.random.hex(12)}","region":"us-east-2","trace":[{"hop":"gateway","ms":${chat.random.int(4, 40)}},{"hop":"au`;
      chat.add({ type: 'tool_result', call_id: chat.call(tool, args), content, truncated: true });
      chat.openClaim(claim, `The result of ${tool} is cut off before it says what happened.`);
      break;
    }
    case 'unlogged':
      chat.evidenceComplete = false;
      chat.attributes.dropped_spans = chat.random.int(1, 3);
      chat.openClaim(claim, 'No such call shows, but the record is marked incomplete.');
  }
  return true;
}
