import type { TokenScope } from '../../server/core/access.js';
import { toWords } from '../../server/core/text.js';
import type { Token } from '../../server/features/accounts/account.js';
import { Card, Empty, Field, Heading, Problem, Time } from '../shared/basics.js';
import { Form } from '../shared/form.js';
import { useLayout, usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { Tabs } from '../shared/tabs.js';
import { Choices, ShownOnce } from './fields.js';

const SCOPE_MEANINGS: Record<TokenScope, string> = {
  ingest: 'Sends traces, interactions and receipts, and reads nothing that is stored. For your agent.',
  read: 'Reads interactions, labels and figures, and changes nothing.',
  manage: 'Uses the whole API, including imports of labels and rules, and erasure.',
};

export interface TokensProps {
  tokens: Token[];
  made?: { name: string; token: string };
  typed?: Record<string, string>;
  problem?: string;
}

export function TokensPage({ tokens, made, typed, problem }: TokensProps) {
  const [{ person }, paths] = [useLayout(), usePaths()];
  return (
    <Page title="API tokens" section="settings">
      <Tabs current="tokens" />
      <Heading title="API tokens" about="A token gives a program access to this project only." />
      {made && (
        <ShownOnce title={`The token ${made.name}`} secret={made.token} page={paths.at('tokens')}>
          Copy it now: Saydo keeps only its hash. Send it in the header{' '}
          <code>Authorization: Bearer TOKEN</code>.
        </ShownOnce>
      )}
      <Problem message={problem} />
      <div class="grid split">
        {tokens.length ? (
          <Card title="Tokens">
            <ul class="list">
              {tokens.map((token, index) => (
                <TokenRow token={token} id={`revoke-${index}`} />
              ))}
            </ul>
          </Card>
        ) : (
          <Empty title="No tokens yet">
            {person
              ? 'Each program that uses the API needs one.'
              : 'Programs need one once there is an account.'}
          </Empty>
        )}
        <Card title="New token">
          <Form class="stack" action={paths.at('tokens')}>
            <Field label="Name" hint="letters, digits and hyphens">
              <input name="name" value={typed?.name} required maxlength={64} placeholder="production-agent" />
            </Field>
            <Choices name="scope" meanings={SCOPE_MEANINGS} value={typed?.scope ?? 'ingest'} />
            <button class="primary">Make token</button>
            {person && <small>It is revoked if you stop being an admin of this project.</small>}
          </Form>
        </Card>
      </div>
    </Page>
  );
}

function TokenRow({ token, id }: { token: Token; id: string }) {
  const { name, scope, created_by, created_at, used_at, revoked_at } = token;
  return (
    <li class={revoked_at ? 'muted' : undefined}>
      <div class="account-action">
        <div>
          <p>
            <b>{name}</b> <span class="badge">{toWords(scope)}</span>
          </p>
          <small>
            Made <Time value={created_at} /> {created_by && `by ${created_by}`} ·{' '}
            {used_at ? (
              <>
                last used <Time value={used_at} />
              </>
            ) : (
              'never used'
            )}
          </small>
        </div>
        {revoked_at ? (
          <small>
            Revoked <Time value={revoked_at} />
          </small>
        ) : (
          <button popovertarget={id} aria-label={`Revoke ${name}`}>
            Revoke
          </button>
        )}
      </div>
      {!revoked_at && <Confirmation name={name} id={id} />}
    </li>
  );
}

function Confirmation({ name, id }: { name: string; id: string }) {
  return (
    <div id={id} class="panel confirmation" popover="auto">
      <Form class="stack" action={usePaths().at('tokens', name, 'revoke')}>
        <h2>Revoke {name}?</h2>
        <p>Programs that use it are refused at once. This cannot be undone.</p>
        <p class="row">
          <button class="primary">Revoke token</button>
          <button type="button" popovertarget={id} popovertargetaction="hide">
            Keep it
          </button>
        </p>
      </Form>
    </div>
  );
}
