import { InputError } from '../../../core/errors.js';
import type { Json } from '../../../core/json.js';
import type { CheckResult } from '../../../core/public.js';
import { readJsonValues } from '../../../importers/json-values.js';
import { checkDraft } from '../response-gate.js';
import { withTimeLimit } from '../time-limit.js';
import { compiledRule } from './rules.js';

declare module '../../../platform/offload/tasks.js' {
  interface Tasks {
    checkBody: typeof checkBody;
  }
}

export async function checkBody(request: {
  source: string;
  body: Uint8Array;
  handleKey?: string;
}): Promise<CheckResult> {
  let only: Json | undefined;
  for await (const item of readJsonValues([request.body])) {
    if ('error' in item) throw new InputError(item.error);
    if (only !== undefined) throw new InputError('Send one record; this body holds several.');
    only = item.value;
  }
  if (only === undefined) throw new InputError('Send one record; this body holds none.');
  const { rule, judge } = compiledRule(request.source);
  return checkDraft({ rule, judge: withTimeLimit(judge) }, only, request.handleKey);
}
