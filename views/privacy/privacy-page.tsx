import type { ExpiryForecast } from '../../server/core/privacy.js';
import { count } from '../../server/core/text.js';
import { Card, Field, Heading, Problem } from '../shared/basics.js';
import { Form } from '../shared/form.js';
import { usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { withQuery } from '../shared/paths.js';
import { Tabs } from '../shared/tabs.js';
import { Choice } from './privacy.js';

/** The form as it was typed. */
export type PrivacyForm = Partial<
  Record<'secrets' | 'personal' | 'fields' | 'patterns' | 'expire_days' | 'sample', string>
>;

interface Stored {
  interactions: number;
  /** Something was stored under settings that masked less. */
  unmasked: boolean;
  /** How far masking it has come, while that is under way. */
  share?: number;
}

interface PrivacyProps {
  form: PrivacyForm;
  stored: Stored;
  /** For the retention period that is saved. */
  forecast?: ExpiryForecast;
  /** The sample, masked with the settings in the form. */
  masked?: string;
  /** How many interactions the period in the form would expire at once. */
  toConfirm?: number;
  done?: 'saved' | 'masked';
  problem?: string;
}

const SAMPLE = `My name is Ada Okafor. Refund order_42 to 4242 4242 4242 4242 and write to ada@example.com.
customer_id: CUST-90211
password: hunter2`;

export function PrivacyPage({ form, stored, forecast, masked, toConfirm, done, problem }: PrivacyProps) {
  const paths = usePaths();
  return (
    <Page title="Privacy" section="settings">
      <Tabs current="privacy" />
      <Heading title="Privacy" about="What this project stores, and for how long.">
        <a class="button" href={paths.at('privacy', 'erase')}>
          Erase interactions…
        </a>
      </Heading>
      {done === 'saved' && (
        <p class="notice good" role="status">
          Saved.
        </p>
      )}
      <Problem message={problem} />
      <StoredContent {...stored} asked={done === 'masked'} />
      <Form class="grid split" action={paths.at('privacy')}>
        <div class="stack">
          <Card title="Mask before storing">
            <p class="muted">
              A value always gets the same token, so claims still match their receipts. Masking cannot be
              undone.
            </p>
            <Choice name="secrets" checked={!!form.secrets} title="Secrets">
              Passwords, API keys, access tokens and private keys. On by default.
            </Choice>
            <Choice name="personal" checked={!!form.personal} title="Personal data">
              Email, street and IP addresses; phone, card, account and identity numbers; birthdays; and the
              names that a field or an introduction gives.
            </Choice>
            <div class="grid two">
              <Field label="Other fields" hint="one name a line">
                <textarea name="fields" rows={3} spellcheck={false} placeholder="customer_id">
                  {form.fields}
                </textarea>
              </Field>
              <Field label="Other patterns" hint="one regular expression a line">
                <textarea name="patterns" rows={3} spellcheck={false} placeholder="CUST-\d+">
                  {form.patterns}
                </textarea>
              </Field>
            </div>
          </Card>
          <Card title="Expire what nobody labelled">
            <p class="muted">
              The content is removed. Ids and verdicts stay, so past rates do not change. Whatever an open
              queue holds or could still draw is kept until that queue is closed.
            </p>
            <Field label="Days to keep content" hint="leave empty to keep it for ever">
              <input
                class="days"
                type="number"
                name="expire_days"
                min={1}
                max={36_500}
                value={form.expire_days}
              />
            </Field>
            {forecast && <Overdue forecast={forecast} />}
            {!!toConfirm && (
              <div class="notice warn" role="alert">
                <label class="privacy-choice">
                  <input type="checkbox" name="confirmed" value={form.expire_days} autofocus />
                  <span>
                    Nothing is saved yet. Tick this and save again to remove the content of{' '}
                    {count(toConfirm, 'older interaction')} permanently.
                  </span>
                </label>
              </div>
            )}
          </Card>
          <p>
            <button class="primary">Save</button>
          </p>
        </div>
        <Card title="Try it">
          <Field label="Text or JSON" hint="it is not stored">
            <textarea name="sample" rows={6} spellcheck={false}>
              {form.sample ?? SAMPLE}
            </textarea>
          </Field>
          <p>
            <button name="try" value="yes">
              Mask with these settings
            </button>
          </p>
          {masked !== undefined && (
            <pre class="specimen" role="status" tabindex={-1} autofocus>
              {masked}
            </pre>
          )}
        </Card>
      </Form>
    </Page>
  );
}

/** The offer to mask what is stored, its progress, or its end. */
function StoredContent({ interactions, unmasked, share, asked }: Stored & { asked: boolean }) {
  const paths = usePaths();
  if (share !== undefined) {
    return (
      <section
        id="stored"
        class="card"
        hx-get={withQuery(paths.at('privacy'), { masked: 1 })}
        hx-trigger="every 5s"
        hx-select="#stored"
        hx-swap="outerHTML"
      >
        <h2>Masking what is stored</h2>
        <progress aria-label="Share that is masked" value={share} max={1} />
        <p class="muted">{Math.floor(share * 100)}% is done. It goes on if you leave this page.</p>
      </section>
    );
  }
  if (!unmasked) {
    return (
      <p id="stored" class="notice good" role="status" hidden={!asked}>
        Everything that is stored is masked with these settings.
      </p>
    );
  }
  return (
    <Form id="stored" class="card stored-offer" action={paths.at('privacy', 'mask')}>
      <div>
        <h2>Mask what is already stored?</h2>
        <p class="muted">
          These settings cover what arrives from now on. They can also be applied to{' '}
          {interactions ? `the ${count(interactions, 'interaction')}` : 'what is'} stored here, with old
          revisions, spans, receipts, quotes and notes. Labels, results and reports stay valid. It cannot be
          undone.
        </p>
      </div>
      <button>Mask what is stored</button>
    </Form>
  );
}

function Overdue({ forecast: { due, held } }: { forecast: ExpiryForecast }) {
  const paths = usePaths();
  return (
    <>
      {due > 0 && (
        <p class="notice">The content of {count(due, 'interaction')} will expire within ten minutes.</p>
      )}
      {held.map(({ queue, interactions }) => (
        <p class="notice warn">
          The queue <a href={paths.at('queues', queue)}>{queue}</a> keeps{' '}
          {count(interactions, 'overdue interaction')} until it is closed.
        </p>
      ))}
    </>
  );
}
