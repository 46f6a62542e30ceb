import { Empty, Field, Hidden } from './basics.js';
import { Form } from './form.js';
import { Page } from './layout.js';

interface ErrorProps {
  status: number;
  message: string;
  /** The form that failed, so that nothing typed into it is lost. */
  retry?: { action: string; fields: Record<string, string | string[]> };
}

const TITLES: Partial<Record<number, string>> = { 403: 'Not allowed', 404: 'Not found' };

export function ErrorPage({ status, message, retry }: ErrorProps) {
  const title = retry ? 'Not saved' : (TITLES[status] ?? 'That did not work');
  const { note, ...hidden } = retry?.fields ?? {};
  return (
    <Page title={title}>
      <h1 class="unseen">Error {status}</h1>
      <Empty title={title}>
        <p class="text">{message}</p>
        {status === 401 && (
          <a class="button" href="/sign-in" target="_blank">
            Sign in
          </a>
        )}
        {retry && (
          <Form class="stack" action={retry.action}>
            <Hidden values={hidden} />
            {note !== undefined && (
              <Field label="Your note">
                <textarea name="note" rows={3}>
                  {note}
                </textarea>
              </Field>
            )}
            <button class="primary">Send it again</button>
          </Form>
        )}
        <a href="/">Back to the start</a>
      </Empty>
    </Page>
  );
}
