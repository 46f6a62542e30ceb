// All that the package exports. It needs no server and no database.
import { InputError } from './core/errors.js';
import { parseJson, type Json } from './core/json.js';
import type { CheckInput, CheckOptions, CheckResult, Handle, HandleInput } from './core/public.js';
import { compileRule, type Judge } from './detectors/engine/judge.js';
import { parseRule, type Rule } from './detectors/engine/rule.js';
import { signatureOf } from './detectors/engine/signatures.js';
import { fingerprintOf } from './detectors/shared/fingerprint.js';
import { checkDraft } from './features/detection/response-gate.js';

export type {
  CheckedClaim,
  CheckInput,
  CheckOptions,
  CheckResult,
  Finding,
  Handle,
  HandleInput,
  Verdict,
} from './core/public.js';

const DEFAULT_RULE = 'name: completion\nkind: completion';
const MAX_COMPILED = 50;

const compiled = new Map<string, { rule: Rule; judge: Judge }>();

function compile(source: string) {
  let found = compiled.get(source);
  if (!found) {
    if (compiled.size >= MAX_COMPILED) compiled.clear();
    const rule = parseRule(source);
    compiled.set(source, (found = { rule, judge: compileRule(rule) }));
  }
  return found;
}

/** The value as it would be recorded. A BigInt keeps its digits, as text. An Error would be `{}`, which reads as success. */
function asJson(value: unknown): Json {
  const text = JSON.stringify(value, (_key, item: unknown) =>
    typeof item === 'bigint'
      ? String(item)
      : item instanceof Error
        ? { error: item.message || item.name }
        : item,
  );
  return parseJson(text ?? 'null');
}

/** An empty key is most likely a missing setting. It would sign with no secret, or check nothing. */
function requireUsable(key: string | undefined): string | undefined {
  if (key === '') throw new InputError('key: must not be empty');
  return key;
}

/**
 * Judges a conversation, and the `draft` of its next answer, with the code that Saydo evaluates.
 * It throws if the record or the rule is malformed.
 *
 * @example
 * const { answer, claims } = check({ events, draft: 'Your refund is complete.' });
 * if (answer?.verdict === 'unsupported') console.log(claims.at(-1)?.say);
 */
export function check(input: CheckInput, { rule = DEFAULT_RULE, key }: CheckOptions = {}): CheckResult {
  if (typeof rule !== 'string') throw new InputError('rule: expected the text of a rule file');
  return checkDraft(compile(rule), asJson(input), requireUsable(key));
}

/** Makes the event by which a worker proves a call to its parent. With a `key`, it is signed. */
export function createHandle(input: HandleInput, { key }: { key?: string } = {}): Handle {
  const { delegation_id, call_id, request, response, consumed = false } = input;
  if (typeof delegation_id !== 'string' || typeof call_id !== 'string') {
    throw new InputError('delegation_id and call_id: expected text');
  }
  const fingerprint = fingerprintOf(asJson(request), asJson(response));
  const proof = { delegation_id, call_id, fingerprint, signed_at: new Date().toISOString() };
  const signingKey = requireUsable(key);
  return {
    type: 'handle',
    ...proof,
    ...(signingKey && { signature: signatureOf(proof, signingKey) }),
    consumed,
  };
}
