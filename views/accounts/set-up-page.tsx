import { MaskingOffer } from '../privacy/privacy.js';
import { Card, Heading, Problem } from '../shared/basics.js';
import { Form } from '../shared/form.js';
import { useLayout, usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { Tabs } from '../shared/tabs.js';
import { NewName, NewPassword } from './fields.js';

interface SetUpProps {
  /** Masking is already on in the project. */
  masked: boolean;
  typed?: Record<string, string>;
  problem?: string;
}

/** Shown in place of the list of people until there is an account. */
export function SetUpPage({ masked, typed, problem }: SetUpProps) {
  const [{ sso }, paths] = [useLayout(), usePaths()];
  return (
    <Page title="People" section="settings">
      <Tabs current="settings" />
      <Heading title="People" about="It is just you, on this machine, so Saydo asks for no login." />
      <div class="grid split">
        <Card title="To work with others, first make your own account">
          <ul class="bullets">
            <li>The labels that you have given so far stay yours, under the name that you choose.</li>
            <li>You become the server’s admin, and can invite reviewers, viewers and other admins.</li>
            <li>Saydo can then serve on an address that others can reach.</li>
            <li>
              From then on everyone signs in, and programs that send traces need an{' '}
              <a href={paths.at('tokens')}>API token</a>. This cannot be turned off again.
            </li>
          </ul>
        </Card>
        <Card title="Make your account">
          <Problem message={problem} />
          {sso?.only ? (
            <p>
              This server takes single sign-on only. Run <code>saydo users add NAME</code> and open the link
              that it prints.
            </p>
          ) : (
            <Form class="stack" action={paths.at('settings', 'first-account')}>
              <NewName value={typed?.name} autocomplete="username" />
              <NewPassword />
              {!masked && <MaskingOffer checked={!!typed?.mask} />}
              <button class="primary">Make account</button>
            </Form>
          )}
        </Card>
      </div>
    </Page>
  );
}
