import { MaskingCard } from '../privacy/privacy.js';
import { Card } from '../shared/basics.js';
import { Form } from '../shared/form.js';
import { usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { Guide } from './guide.js';

export function WelcomePage({ masks }: { masks: boolean }) {
  const paths = usePaths();
  return (
    <Page title="Welcome">
      <div class="welcome">
        <h1>Did your agent do what it said?</h1>
        <p class="muted">
          Saydo checks an agent’s claims against its tool results, lets you label the conversations, and
          measures how far you can trust the detector.
        </p>
      </div>
      <div class="grid narrow">
        <Guide stage="Import" />
      </div>
      <div class="grid two narrow">
        <Card title="Start with your own">
          <p class="muted">
            Coding sessions, exports from Langfuse and the like, or an SDK’s logs, as they are. They stay in
            your own database.
          </p>
          <p class="row">
            <a class="button primary" href={paths.at('imports')}>
              Import your file
            </a>
            <a class="button" href={paths.at('connect')}>
              Connect your agent
            </a>
          </p>
        </Card>
        <DemoCard />
      </div>
      <MaskingCard masks={masks} />
    </Page>
  );
}

export function DemoCard() {
  return (
    <Card title="Look around first">
      <p class="muted">
        A few hundred synthetic conversations with labels and two detector versions, in a project of their
        own.
      </p>
      <Form action="/demo">
        <button>Load the demo</button>
      </Form>
    </Card>
  );
}
