import { isJsonObject, unwrapJson, type Json } from '../../../core/json.js';
import type { FoundClaim } from '../claims/deed.js';
import type { Attempt } from '../evidence/attempt.js';
import { holdsId } from '../evidence/facts.js';
import { findIds, idKey, sameShape } from '../language/mentions.js';
import type { Assessment } from './assessment.js';

/** These act on a thing and leave it its id. Others, such as an exchange, may rightly answer with a new one. */
const IN_PLACE = /^(?:refund|cancel|delete|close|approve|reject|pay|charge|ship|enable|disable)$/;

/** The ids that stand alone in the payload's own fields. */
function idsByField(payload: Json | undefined): Map<string, string> {
  const value = typeof payload === 'string' ? unwrapJson(payload) : payload;
  const fields = Object.entries(isJsonObject(value) ? value : {}).flatMap(
    ([field, item]): [string, string][] => {
      const text =
        item === null || Array.isArray(item) || isJsonObject(item) ? '' : String(item).slice(0, 200);
      return findIds(text)[0] === text ? [[field, text]] : [];
    },
  );
  return new Map(fields);
}

function swapIn({
  request,
  result,
  asked,
  recorded,
}: Attempt): { said: string; recorded: string } | undefined {
  const answered = idsByField(result);
  for (const [field, said] of idsByField(request)) {
    // A bare `id` or `ref` in a result is as often the refund's own, and a number alone may be an amount or a year.
    if (/^(?:id|ref|reference)$/i.test(field) || (/^\d+$/.test(said) && !/(?:id|number)$/i.test(field)))
      continue;
    const other = answered.get(field) ?? answered.get('entity');
    if (other && sameShape(other, said) && !holdsId(recorded, said) && !holdsId(asked, other))
      return { said, recorded: other };
  }
  return undefined;
}

/** What a result says outranks what its call asked for: asked to refund one order, it reports another. */
export function checkEcho({ actions, ids }: FoundClaim, attempts: Attempt[]): Assessment | undefined {
  const done = attempts.filter(({ source, outcome }) => source !== 'call' || outcome?.status !== 'failed');
  const [first] = done;
  if (!first || !actions.length || !actions.every((action) => IN_PLACE.test(action))) return undefined;
  const swap = swapIn(first);
  if (!swap || ids.some((id) => idKey(id) === idKey(swap.recorded))) return undefined;
  // A later call or a receipt may have put it right.
  const mended = done.some((one) => one !== first && one.holds(swap.said) && !swapIn(one));
  return mended ? undefined : { reason: 'wrong_entity', weight: 0.8, ...swap, attempts: [first] };
}
