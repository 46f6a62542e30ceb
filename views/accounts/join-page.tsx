import { joinPath, type Link } from '../../server/features/accounts/account.js';
import { Field, Hidden, Problem } from '../shared/basics.js';
import { Form } from '../shared/form.js';
import { useLayout } from '../shared/layout-context.js';
import { AuthPage, NewPassword, ROLE_MEANINGS, SignInMethods } from './fields.js';

interface JoinProps {
  secret: string;
  link: Link;
  hasAccount: boolean;
  problem?: string;
}

/** Where an invitation or a reset link leads. */
export function JoinPage({ secret, link, hasAccount, problem }: JoinProps) {
  const { person } = useLayout();
  const { name, project, role } = link;
  const path = joinPath(secret);
  return (
    <AuthPage title={project ? `Join ${project}` : 'Set how you sign in'}>
      {role ? (
        <p class="muted">
          <b>{name}</b> is invited as <b>{role}</b>. {ROLE_MEANINGS[role]}
        </p>
      ) : (
        <p class="muted">
          This replaces any earlier password or sign-on of <b>{name}</b>.
        </p>
      )}
      {person && person !== name && (
        <p class="notice warn">You are signed in as {person}. Continuing signs you out.</p>
      )}
      <Problem message={problem} />
      {role && hasAccount ? (
        <Form class="stack" action={person === name ? path : '/sign-out'}>
          <Hidden values={{ next: path }} />
          <button class="primary" autofocus>
            {person === name ? 'Join' : `Sign in as ${name}`}
          </button>
        </Form>
      ) : (
        <SignInMethods fields={{ link: secret }}>
          <Form class="stack" action={path}>
            <Field label="Name" hint="you sign in with it">
              <input value={name} readonly autocomplete="username" />
            </Field>
            <NewPassword autofocus />
            <button class="primary">{role ? 'Join' : 'Set password'}</button>
          </Form>
        </SignInMethods>
      )}
    </AuthPage>
  );
}
