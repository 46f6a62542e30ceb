import { z } from 'zod';
import { TOKEN_SCOPES, type Caller } from '../../core/access.js';
import { InputError, NotFoundError } from '../../core/errors.js';
import { sha256 } from '../../core/hash.js';
import { nameSchema } from '../../core/names.js';
import { storable } from '../../core/text.js';
import { validate } from '../../core/validate.js';
import { audit } from '../../platform/audit.js';
import type { Db } from '../../platform/database/database.js';
import type { Scope } from '../../platform/database/scope.js';
import type { Token } from './account.js';
import { insertToken, revokeNamedToken, selectTokenForUse, selectTokens } from './queries/tokens.js';
import { newSecret } from './secrets.js';
import { asAdmin } from './transaction.js';

/** Lets people and secret scanners recognise a token. */
export const TOKEN_PREFIX = 'saydo_';

const tokenSchema = z.object({ name: z.string().trim().pipe(nameSchema), scope: z.enum(TOKEN_SCOPES) });

/** `token` is the secret. It is not stored, so it cannot be shown again. */
export function createToken(outer: Scope, requester: Caller, fields: unknown) {
  const wanted = validate(tokenSchema, fields);
  return asAdmin(outer, requester, async (scope, caller) => {
    const { secret, hash } = newSecret(TOKEN_PREFIX);
    const row = { ...wanted, hash, project_id: scope.project.id, created_by: caller.id };
    if (!(await insertToken(scope.db, row))) {
      throw new InputError(`A token called "${wanted.name}" is in use. Choose another name, or revoke it.`);
    }
    await audit(scope, 'made the API token', `${wanted.name} (${wanted.scope})`);
    return { ...wanted, token: secret };
  });
}

export function listTokens({ db, project }: Scope): Promise<Token[]> {
  return selectTokens(db, project.id);
}

export function revokeToken(outer: Scope, requester: Caller, name: string): Promise<void> {
  return asAdmin(outer, requester, async (scope) => {
    if (!(await revokeNamedToken(scope.db, scope.project.id, storable(name)))) {
      throw new NotFoundError(`No token called "${name}" is in use in this project.`);
    }
    await audit(scope, 'revoked the API token', name);
  });
}

export async function authenticateToken(db: Db, secret: string) {
  const token = await selectTokenForUse(db, sha256(secret));
  if (!token) return undefined;
  const { name, scope, project_id, project } = token;
  return { name, scope, project: { id: project_id, name: project } };
}
