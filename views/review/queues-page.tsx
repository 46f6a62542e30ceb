import type { Version } from '../../server/core/detector.js';
import { count } from '../../server/core/text.js';
import type { Queue } from '../../server/features/review/queue.js';
import type { ReviewBacklog } from '../../server/features/review/review-backlog.js';
import { Card, Field, Heading, Hidden, Options, Problem } from '../shared/basics.js';
import { Form } from '../shared/form.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { Tabs } from '../shared/tabs.js';
import { DrawFields } from './draw-fields.js';
import { AssignmentFields, NameField, QueueList } from './queues.js';
import { describeBacklog, ForAdmins } from './review-backlog.js';

interface FormProps {
  typed: Partial<Record<string, string>> & { name: string };
  problem?: string;
}

export function QueuesPage({
  backlog,
  versions,
  typed,
  problem,
}: FormProps & { backlog: ReviewBacklog; versions: Version[] }) {
  const [paths, can] = [usePaths(), useCan()];
  return (
    <Page title="Review" section="queues">
      <Tabs current="queues" />
      <Heading title="Queues" about={can('review') && describeBacklog(backlog)}>
        {can('review') && (
          <a class="button" href={paths.at('practice')}>
            Practise
          </a>
        )}
      </Heading>
      <div class={can('manage') ? 'grid split' : 'grid'}>
        <div class="stack">
          {backlog.disputes.length + backlog.referrals.length > 0 && (
            <Card title="For an admin">
              <ForAdmins {...backlog} />
            </Card>
          )}
          <Card title="All queues">
            {backlog.queues.length ? (
              <>
                <QueueList {...backlog} />
                <p class="muted small">
                  Progress counts people’s labels. A model’s label counts in the figures, but leaves its item
                  open.
                </p>
              </>
            ) : (
              <p class="muted">
                No queue yet.{' '}
                {can('manage')
                  ? 'A queue draws the interactions to label. Its review page shows evidence, never a verdict.'
                  : 'An admin makes them.'}
              </p>
            )}
          </Card>
        </div>
        {can('manage') && (
          <Card title="New queue">
            <Form class="stack" action={paths.at('queues')}>
              <Problem message={problem} />
              <NameField value={typed.name} />
              <DrawFields versions={versions} typed={typed} />
              <AssignmentFields typed={typed} />
              <button class="primary">Create and start</button>
              <button name="for_others" value="yes">
                Create for others
              </button>
              <small>
                Or filter and tick <a href={paths.interactions()}>interactions</a>, and queue those.
              </small>
            </Form>
          </Card>
        )}
      </div>
    </Page>
  );
}

interface PickedProps extends FormProps {
  /** The filter or the ids, to be sent on. */
  source: Record<string, string | string[] | number | undefined>;
  total: number;
  questions: string[];
  /** The open queues that can be added to. */
  picked: Queue[];
}

export function NewQueuePage({ source, total, questions, picked, typed, problem }: PickedProps) {
  const action = usePaths().at('new-queue');
  return (
    <Page title="New queue" section="queues">
      <Tabs current="queues" />
      <Heading
        title={`Queue ${count(total, 'interaction')}`}
        about="Picked items count among the labelled ones, but say nothing about all traffic: only a drawn sample does. Conversations still in progress are left out."
      />
      <Problem message={problem} />
      <div class="grid two start">
        <Card title="In a new queue">
          <Form class="stack" action={action}>
            <Hidden values={source} />
            <NameField value={typed.name} />
            <Field label="Question">
              <select name="question">
                <Options choices={questions.map((name) => [name, name])} value={typed.question} />
              </select>
            </Field>
            <AssignmentFields typed={typed} />
            <button class="primary">Create</button>
          </Form>
        </Card>
        {picked.length > 0 && (
          <Card title="In a queue that exists">
            <Form class="stack" action={action}>
              <Hidden values={source} />
              <Field label="Queue" hint="what is in it already is not added again">
                <select name="into">
                  <Options choices={picked.map(({ name }) => [name, name])} value={typed.into} />
                </select>
              </Field>
              <button>Add</button>
            </Form>
          </Card>
        )}
      </div>
    </Page>
  );
}
