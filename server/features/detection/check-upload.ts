import { isRemote } from '../../core/detector.js';
import { InputError } from '../../core/errors.js';
import { versionName } from '../../core/names.js';
import type { CheckResult } from '../../core/public.js';
import { MEGABYTE, readBytes } from '../../importers/bytes.js';
import { MAX_RECORD_BYTES } from '../../importers/json-values.js';
import type { Upload } from '../../importers/upload.js';
import type { Scope } from '../../platform/database/scope.js';
import { offload } from '../../platform/offload/offload.js';
import { shownVersion } from './live-versions.js';
import { handleKey } from './response-gate.js';
import { listVersions, ruleOf } from './versions.js';

/**
 * Without a reference, uses the live version of the main detector, so that saving an experiment does not
 * affect the response gate.
 */
async function storedRule(scope: Scope, reference?: string) {
  const version = shownVersion(await listVersions(scope), reference);
  if (version.off && !reference)
    throw new InputError(`${version.name} is switched off. Make a version live, or name one as "detector".`);
  const rule = ruleOf(version);
  if (rule && !isRemote(version)) return rule.source;
  const cause = rule
    ? 'calls a service'
    : version.kind
      ? 'was made on older built-in logic'
      : 'is an outside detector';
  throw new InputError(`${versionName(version)} ${cause}, so it cannot check new records.`);
}

/** The response gate, on a body that holds one record. */
export async function checkUpload(scope: Scope, { bytes }: Upload, detector?: string): Promise<CheckResult> {
  const source = await storedRule(scope, detector);
  const body = await readBytes(bytes, MAX_RECORD_BYTES / MEGABYTE);
  return offload('checks', 'checkBody', { source, body, handleKey: handleKey() });
}
