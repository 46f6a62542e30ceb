import { InputError } from '../../core/errors.js';
import type { Json } from '../../core/json.js';
import { versionName } from '../../core/names.js';
import type { CheckResult } from '../../core/public.js';
import { readJsonValues } from '../../importers/json-values.js';
import type { Upload } from '../../importers/upload.js';
import type { Scope } from '../../platform/database/scope.js';
import { shownVersion } from './live-versions.js';
import { checkDraft, handleKey } from './response-gate.js';
import { listVersions, loadVersion } from './versions.js';

/**
 * Without a reference, uses the live version of the main detector, so that saving an experiment does not
 * affect the response gate.
 */
async function storedRule(scope: Scope, reference?: string) {
  const version = shownVersion(await listVersions(scope), reference);
  if (version.off && !reference)
    throw new InputError(`${version.name} is switched off. Make a version live, or name one as "detector".`);
  const loaded = loadVersion(version);
  if (loaded?.judge) return { rule: loaded.rule, judge: loaded.judge };
  const cause = loaded
    ? 'calls a service'
    : version.kind
      ? 'was made on older built-in logic'
      : 'is an outside detector';
  throw new InputError(`${versionName(version)} ${cause}, so it cannot check new records.`);
}

/** The response gate, on a body that holds one record. */
export async function checkUpload(scope: Scope, { bytes }: Upload, detector?: string): Promise<CheckResult> {
  const loaded = await storedRule(scope, detector);
  let only: Json | undefined;
  for await (const item of readJsonValues(bytes)) {
    if ('error' in item) throw new InputError(item.error);
    if (only !== undefined) throw new InputError('Send one record; this body holds several.');
    only = item.value;
  }
  if (only === undefined) throw new InputError('Send one record; this body holds none.');
  return checkDraft(loaded, only, handleKey());
}
