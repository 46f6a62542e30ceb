import type { ComponentChildren } from 'preact';
import type { Role } from '../../server/core/access.js';
import { toWords } from '../../server/core/text.js';
import {
  MAX_NAME_LENGTH,
  MIN_PASSWORD_LENGTH,
  type IssuedLink,
} from '../../server/features/accounts/account.js';
import { isLoopback } from '../../server/platform/site-settings.js';
import { Field, Hidden, Time } from '../shared/basics.js';
import { Form } from '../shared/form.js';
import { useLayout } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';

export const ROLE_MEANINGS: Record<Role, string> = {
  reviewer: 'Labels items in queues, and sees no verdicts or other people’s labels beforehand.',
  viewer: 'Reads interactions, labels, figures and reports, and changes nothing.',
  admin: 'Does everything in this project, including people and tokens.',
};

/** A page with one small form, for someone who is signing in or joining. */
export function AuthPage({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <Page title={title}>
      <section class="card auth">
        <h1>{title}</h1>
        {children}
      </section>
    </Page>
  );
}

/** The server's sign-in methods: single sign-on, sent with `fields`, and the password form. */
export function SignInMethods(props: { fields: Record<string, string>; children: ComponentChildren }) {
  const { sso } = useLayout();
  return (
    <>
      {sso && (
        <Form class="stack" action="/sso">
          <Hidden values={props.fields} />
          <button class={sso.only ? 'primary' : undefined}>Continue with single sign-on</button>
        </Form>
      )}
      {sso && !sso.only && <p class="or">or</p>}
      {!sso?.only && props.children}
    </>
  );
}

export function NewName(props: { value?: string; autocomplete: 'off' | 'username' }) {
  return (
    <Field label="Name" hint="or an email address">
      <input name="name" required maxlength={MAX_NAME_LENGTH} {...props} />
    </Field>
  );
}

export function NewPassword({ label = 'Password', autofocus }: { label?: string; autofocus?: boolean }) {
  const shared = { required: true, minlength: MIN_PASSWORD_LENGTH, autocomplete: 'new-password' };
  return (
    <>
      <Field label={label} hint={`at least ${MIN_PASSWORD_LENGTH} characters`}>
        <input type="password" name="password" autofocus={autofocus} {...shared} />
      </Field>
      <Field label="Once more">
        <input type="password" name="repeated" {...shared} />
      </Field>
    </>
  );
}

/** Radio buttons, each with a sentence on what it means. */
export function Choices(props: { name: string; meanings: Record<string, string>; value?: string }) {
  return (
    <fieldset class="explained">
      <legend>{toWords(props.name)}</legend>
      {Object.entries(props.meanings).map(([choice, meaning]) => (
        <label>
          <input type="radio" name={props.name} value={choice} checked={choice === props.value} required />
          <b>{toWords(choice)}</b>
          <small>{meaning}</small>
        </label>
      ))}
    </fieldset>
  );
}

interface ShownOnceProps {
  title: string;
  secret: string;
  /** The address of the page without the secret. */
  page: string;
  children: ComponentChildren;
}

/** Shows a new secret. It is not stored, so it cannot be shown again. */
export function ShownOnce(props: ShownOnceProps) {
  return (
    <section class="card shown-once good" role="status" data-address={props.page}>
      <h2>{props.title}</h2>
      <div>
        <code id="secret">{props.secret}</code>
        <button type="button" data-copy="secret" autofocus>
          Copy
        </button>
      </div>
      <p>{props.children}</p>
    </section>
  );
}

export function NewLink(props: { kind: string; link: IssuedLink; origin: string; page: string }) {
  const { kind, link, origin, page } = props;
  return (
    <ShownOnce title={`${kind} for ${link.name}`} secret={origin + link.path} page={page}>
      Send it to them yourself: it is not shown again. It works once, until <Time value={link.expires_at} />.
      {isLoopback(new URL(origin).hostname) && (
        <>
          {' '}
          This address opens on this machine only: for others, put Saydo behind an HTTPS proxy and set{' '}
          <code>SAYDO_URL</code>.
        </>
      )}
    </ShownOnce>
  );
}
