import type { ComponentChildren } from 'preact';
import type { Project } from '../../server/core/project.js';
import { describeSignIn, type IssuedLink, type Person } from '../../server/features/accounts/account.js';
import { Card, Heading, Problem } from '../shared/basics.js';
import { Form } from '../shared/form.js';
import { useLayout, usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { Tabs } from '../shared/tabs.js';
import { Choices, NewLink, ROLE_MEANINGS } from './fields.js';

export interface PersonProps {
  project: Project;
  origin: string;
  person: Person;
  /** The caller may reset and deactivate this account. */
  manageable: boolean;
  issued?: IssuedLink;
  problem?: string;
}

function Action(props: { to: string; button: string; children: ComponentChildren }) {
  return (
    <li>
      <Form class="account-action" action={props.to}>
        <p class="muted">{props.children}</p>
        <button>{props.button}</button>
      </Form>
    </li>
  );
}

export function PersonPage({ project, origin, person, manageable, issued, problem }: PersonProps) {
  const [{ serverAdmin }, paths] = [useLayout(), usePaths()];
  const { name, active, server_admin } = person;
  const to = (action: string) => paths.at('settings', 'people', name, action);
  const role = person.roles[project.id];
  return (
    <Page title={name} section="settings">
      <Tabs current="settings" />
      <Heading
        title={name}
        about={active ? `Signs in with: ${describeSignIn(person).toLowerCase()}` : 'Deactivated'}
      />
      {issued && (
        <NewLink
          kind="Reset link"
          link={issued}
          origin={origin}
          page={paths.at('settings', 'people', name)}
        />
      )}
      <Problem message={problem} />
      <div class="grid two">
        <Card title={`In ${project.name}`}>
          {server_admin ? (
            <p class="muted">A server admin is an admin of every project.</p>
          ) : (
            <Form class="stack" action={to('role')}>
              <Choices name="role" meanings={ROLE_MEANINGS} value={role} />
              <p class="row">
                <button class="primary">Save role</button>
                {role && <button formaction={to('remove')}>Remove from project</button>}
              </p>
              <small>
                Labels always stay. Someone who stops being an admin loses the API tokens they made.
              </small>
            </Form>
          )}
        </Card>
        <Card title="Account">
          {manageable ? (
            <ul class="list">
              {active && (
                <Action to={to('reset')} button="Make reset link">
                  For a forgotten password or a new sign-on. The old one works until the link is used.
                </Action>
              )}
              {serverAdmin && (
                <Action
                  to={to(server_admin ? 'demote' : 'promote')}
                  button={server_admin ? 'End server admin rights' : 'Make server admin'}
                >
                  A server admin manages every project and account, and creates projects.
                </Action>
              )}
              {active ? (
                <Action to={to('deactivate')} button="Deactivate">
                  Signs them out everywhere, and revokes the API tokens and links they made. Their labels
                  stay.
                </Action>
              ) : (
                <Action to={to('reactivate')} button="Reactivate">
                  They can sign in again as before. Revoked tokens stay revoked.
                </Action>
              )}
            </ul>
          ) : (
            <p class="muted">
              {name} has access beyond the projects that you manage, so only a server admin can reset or
              deactivate the account.
            </p>
          )}
        </Card>
      </div>
    </Page>
  );
}
