import { roleIn } from '../../server/core/access.js';
import type { Project } from '../../server/core/project.js';
import { toWords } from '../../server/core/text.js';
import type { Person } from '../../server/features/accounts/account.js';
import { Card, Field, Heading, Problem } from '../shared/basics.js';
import { Form } from '../shared/form.js';
import { useLayout } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { pathsOf } from '../shared/paths.js';
import { NewPassword } from './fields.js';

interface AccountProps {
  person: Person;
  projects: Project[];
  saved: boolean;
  problem?: string;
}

function CurrentPassword() {
  return (
    <Field label="Current password">
      <input type="password" name="current_password" required autocomplete="current-password" />
    </Field>
  );
}

export function AccountPage({ person, projects, saved, problem }: AccountProps) {
  const { sso } = useLayout();
  return (
    <Page title="Your account">
      <Heading title={person.name} about={person.server_admin ? 'Server admin' : 'Your account'} />
      {saved && (
        <p class="notice good" role="status">
          Saved. You are signed out in every other browser.
        </p>
      )}
      <Problem message={problem} />
      <div class="grid split">
        <Card title="Your projects">
          <ul class="list">
            {projects.map(({ id, name }) => (
              <li>
                <div class="row spread">
                  <a href={pathsOf(name).at()}>{name}</a>
                  <span class="muted">{toWords(roleIn(person, id) ?? '')}</span>
                </div>
              </li>
            ))}
          </ul>
          {!projects.length && <p class="muted">None. Ask an admin for an invitation.</p>}
        </Card>
        <div class="stack">
          {person.has_password && !sso?.only && (
            <Card title="Change your password">
              <Form class="stack" action="/account/password">
                <input hidden value={person.name} autocomplete="username" />
                <CurrentPassword />
                <NewPassword label="New password" />
                <button class="primary">Change password</button>
              </Form>
            </Card>
          )}
          {sso && (
            <Card title="Single sign-on">
              {person.has_sso ? (
                <p class="muted">Connected. To change it, ask an admin for a reset link.</p>
              ) : (
                <Form class="stack" action="/account/sso">
                  <p class="muted">Connect it, and you can sign in without this password.</p>
                  <CurrentPassword />
                  <button>Connect single sign-on</button>
                </Form>
              )}
            </Card>
          )}
        </div>
      </div>
    </Page>
  );
}
