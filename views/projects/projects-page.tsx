import { MaskingOffer } from '../privacy/privacy.js';
import { Card, Field, Heading, Problem } from '../shared/basics.js';
import { Form } from '../shared/form.js';
import { useLayout } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { pathsOf } from '../shared/paths.js';
import { DemoCard } from './welcome-page.js';

export function ProjectsPage({ name, mask, problem }: { name?: string; mask?: boolean; problem?: string }) {
  const { projects, serverAdmin } = useLayout();
  return (
    <Page title="Projects">
      <Heading title="Projects" about="Each holds one agent’s interactions, detectors, queues and labels." />
      <div class="grid split">
        <Card title="Your projects">
          <ul class="list">
            {projects.map((project) => (
              <li>
                <a href={pathsOf(project).at()}>{project}</a>
              </li>
            ))}
          </ul>
          {!projects.length && <p class="muted">You are in no project. Ask an admin for an invitation.</p>}
        </Card>
        {serverAdmin && (
          <div class="stack">
            <Card title="New project">
              <Form class="stack" action="/projects">
                <Problem message={problem} />
                <Field label="Name" hint="letters, digits and hyphens">
                  <input name="name" value={name} required maxlength={64} placeholder="support-agent" />
                </Field>
                <MaskingOffer checked={mask} />
                <button class="primary">Create project</button>
              </Form>
            </Card>
            <DemoCard />
          </div>
        )}
      </div>
    </Page>
  );
}
