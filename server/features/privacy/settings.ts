import { isDeepStrictEqual } from 'node:util';
import { DEFAULT_PRIVACY, describePrivacy, privacySchema, type Privacy } from '../../core/privacy.js';
import { validate } from '../../core/validate.js';
import { patternFinder } from '../../importers/masking/finders.js';
import { audit } from '../../platform/audit.js';
import { lockProject } from '../../platform/database/projects.js';
import { atomically, type Scope } from '../../platform/database/scope.js';
import { hasContent, insertPrivacy, selectPrivacy, updatePrivacy } from './queries/settings.js';

export async function privacyOf({ db, project }: Scope): Promise<Privacy> {
  return (await selectPrivacy(db, project.id)).settings;
}

/** Gives a new project its key and the default settings. */
export function setUpPrivacy({ db, project }: Scope): Promise<void> {
  return insertPrivacy(db, project.id, DEFAULT_PRIVACY);
}

/** Throws an InputError for settings that cannot be used. */
export function checkPrivacy(settings: unknown): Privacy {
  const privacy = validate(privacySchema, settings);
  privacy.patterns.forEach(patternFinder);
  return privacy;
}

function masksMore(privacy: Privacy, other: Privacy): boolean {
  return (
    (['secrets', 'personal'] as const).some((kind) => privacy[kind] && !other[kind]) ||
    (['fields', 'patterns'] as const).some((list) => privacy[list].some((one) => !other[list].includes(one)))
  );
}

/** Changes the settings that are given. They hold for what arrives from now on. */
export function changePrivacy(scope: Scope, changes: Partial<Privacy>): Promise<Privacy> {
  return atomically(scope, async (inner) => {
    await lockProject(inner.db, inner.project.id, 'interactions');
    const before = await privacyOf(inner);
    const privacy = checkPrivacy({ ...before, ...changes });
    if (isDeepStrictEqual(privacy, before)) return privacy;
    await updatePrivacy(inner.db, inner.project.id, {
      settings: JSON.stringify(privacy),
      // Masking what is stored stops when its settings change, since it cannot be undone.
      ...((masksMore(privacy, before) || masksMore(before, privacy)) && { masking_after: null }),
      ...(masksMore(privacy, before) && { unmasked: await hasContent(inner.db, inner.project.id) }),
    });
    await audit(inner, 'set privacy to', describePrivacy(privacy));
    return privacy;
  });
}

/** Turns on the masking that the checkbox at set-up offers. */
export async function startMasking(scope: Scope): Promise<void> {
  await changePrivacy(scope, { secrets: true, personal: true });
}
