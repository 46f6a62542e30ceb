import { Field, Hidden, Problem } from '../shared/basics.js';
import { Form } from '../shared/form.js';
import { AuthPage, SignInMethods } from './fields.js';

export function SignInPage({ next, name, problem }: { next: string; name?: string; problem?: string }) {
  return (
    <AuthPage title="Sign in">
      <Problem message={problem} />
      <SignInMethods fields={{ next }}>
        <Form class="stack" action="/sign-in">
          <Hidden values={{ next }} />
          <Field label="Name">
            <input
              name="name"
              value={name}
              required
              autofocus={!name}
              autocomplete="username"
              autocapitalize="off"
            />
          </Field>
          <Field label="Password">
            <input
              type="password"
              name="password"
              required
              autofocus={!!name}
              autocomplete="current-password"
            />
          </Field>
          <button class="primary">Sign in</button>
        </Form>
      </SignInMethods>
      <small>New here, or locked out? An admin of your project can send you a link.</small>
    </AuthPage>
  );
}

export function SsoRedirectPage({ url }: { url: string }) {
  return (
    <AuthPage title="Signing on">
      <p class="muted">Taking you to your organisation’s sign-on page.</p>
      <a class="button" href={url}>
        Continue
      </a>
    </AuthPage>
  );
}

export function SignOnFailedPage({ problem, again }: { problem: string; again: string }) {
  return (
    <AuthPage title="That did not work">
      <Problem message={problem} />
      <a class="button" href={again}>
        Start again
      </a>
    </AuthPage>
  );
}
