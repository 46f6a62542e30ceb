import type { Project } from '../../server/core/project.js';
import { toWords } from '../../server/core/text.js';
import {
  describeSignIn,
  type IssuedLink,
  type Link,
  type Person,
} from '../../server/features/accounts/account.js';
import { Card, Heading, Problem, Table, Time } from '../shared/basics.js';
import { Form } from '../shared/form.js';
import { useLayout, usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { Tabs } from '../shared/tabs.js';
import { Choices, NewLink, NewName, ROLE_MEANINGS } from './fields.js';

export interface PeopleProps {
  project: Project;
  origin: string;
  people: Person[];
  /** Accounts outside the project, which only a server admin is told of. */
  others: Person[];
  invitations: Link[];
  issued?: IssuedLink;
  typed?: Record<string, string>;
  problem?: string;
}

export function PeoplePage({
  project,
  origin,
  people,
  others,
  invitations,
  issued,
  typed,
  problem,
}: PeopleProps) {
  const [layout, paths] = [useLayout(), usePaths()];
  return (
    <Page title="People" section="settings">
      <Tabs current="settings" />
      <Heading title="People" about={`Who can open ${project.name}, and what they may do in it.`} />
      {issued && <NewLink kind="Invitation" link={issued} origin={origin} page={paths.at('settings')} />}
      <Problem message={problem} />
      <div class="grid split">
        <div class="stack">
          <div class="card flush">
            <Table name="Members" head={['Name', 'Role', 'Signs in with']}>
              {people.map((person) => (
                <tr class={person.active ? undefined : 'muted'}>
                  <td class="text">
                    <a href={paths.at('settings', 'people', person.name)}>{person.name}</a>{' '}
                    {person.name === layout.person && <span class="badge">you</span>}
                  </td>
                  <td>{person.server_admin ? 'Server admin' : toWords(person.roles[project.id] ?? '')}</td>
                  <td>{describeSignIn(person)}</td>
                </tr>
              ))}
            </Table>
          </div>
          {invitations.length > 0 && <Invitations invitations={invitations} />}
          {others.length > 0 && (
            <Card title="Other accounts on this server">
              <ul class="list">
                {others.map(({ name, active }) => (
                  <li>
                    <span>
                      <a href={paths.at('settings', 'people', name)}>{name}</a>{' '}
                      {!active && <small>deactivated</small>}
                    </span>
                  </li>
                ))}
              </ul>
            </Card>
          )}
        </div>
        <Card title="Invite someone">
          <Form class="stack" action={paths.at('settings', 'invitations')}>
            <NewName value={typed?.name} autocomplete="off" />
            <Choices name="role" meanings={ROLE_MEANINGS} value={typed?.role ?? 'reviewer'} />
            <button class="primary">Make invitation link</button>
          </Form>
        </Card>
      </div>
    </Page>
  );
}

function Invitations({ invitations }: { invitations: Link[] }) {
  const paths = usePaths();
  return (
    <Card title="Invited" aside={<small>Lost a link? Invite the same name again.</small>}>
      <ul class="list">
        {invitations.map(({ name, role, expires_at }) => (
          <li>
            <Form class="row spread" action={paths.at('settings', 'invitations', name, 'withdraw')}>
              <span>
                <b>{name}</b> as {role}{' '}
                <small>
                  until <Time value={expires_at} />
                </small>
              </span>
              <button aria-label={`Withdraw the invitation of ${name}`}>Withdraw</button>
            </Form>
          </li>
        ))}
      </ul>
    </Card>
  );
}
