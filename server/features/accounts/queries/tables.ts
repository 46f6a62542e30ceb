import type { Generated } from 'kysely';
import type { Role, TokenScope } from '../../../core/access.js';
import type { Id, Now } from '../../../platform/database/columns.js';
import type { Link, SignInMethod } from '../account.js';

declare module '../../../platform/database/tables.js' {
  interface Tables {
    reviewers: { id: Id; name: string; created_at: Now };
    accounts: {
      id: number;
      login: string;
      password_hash: string | null;
      sso_issuer: string | null;
      sso_subject: string | null;
      server_admin: Generated<boolean>;
      was_local: Generated<boolean>;
      deactivated_at: Date | null;
      created_at: Now;
    };
    members: { account_id: number; project_id: number; role: Role };
    sessions: { hash: string; account_id: number; method: SignInMethod; expires_at: Date };
    password_attempts: { login_hash: string; attempts: number; expires_at: Date };
    links: Omit<Link, 'id' | 'project'> & { id: Id; hash: string };
    tokens: {
      id: Id;
      hash: string;
      project_id: number;
      name: string;
      scope: TokenScope;
      created_by: number | null;
      created_at: Now;
      used_at: Date | null;
      revoked_at: Date | null;
    };
  }
}
