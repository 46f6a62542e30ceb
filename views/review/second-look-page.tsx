import type { DiffLine } from '../../server/core/detector.js';
import type { Question } from '../../server/core/guideline.js';
import { count } from '../../server/core/text.js';
import type { Outdated } from '../../server/features/review/queries/second-look.js';
import type { Cause } from '../../server/features/review/queue.js';
import type { SecondLook, UnfinishedWork } from '../../server/features/review/second-look.js';
import { Badge, Card, Empty, Heading, Hidden, Pager, Table } from '../shared/basics.js';
import { Diff } from '../shared/diff.js';
import { Form } from '../shared/form.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { withQuery } from '../shared/paths.js';
import { QuestionPicker } from '../shared/question-picker.js';
import { Tabs } from '../shared/tabs.js';
import { QueueAction, QueueProgress } from './queues.js';

const PER_PAGE = 50;

const CAUSES: Record<Cause, { title: string; about: string; detail: (row: Outdated) => string }> = {
  evidence: {
    title: 'The evidence has changed',
    about:
      'A late span, a receipt or a new import changed these. Their labels still count, on the revision that was labelled.',
    detail: ({ revision, current_revision }) => `Revision ${revision} of ${current_revision}`,
  },
  guideline: {
    title: 'The guideline has changed',
    about: 'These were labelled under an older version. They count until somebody answers under the new one.',
    detail: ({ guideline }) => `Guideline ${guideline}`,
  },
  verdict_shown: {
    title: 'A verdict was in view',
    about:
      'Labels given beside a verdict tend to favour the detector. They enter estimates for all traffic and certified thresholds only after a blind label.',
    detail: ({ seen_by }) => `By ${seen_by}`,
  },
};

function Row({ question, cause, row }: { question: Question; cause: Cause; row: Outdated }) {
  const [paths, can] = [usePaths(), useCan()];
  return (
    <tr>
      <td class="wide">
        <a class="clip" href={paths.interaction(row.interaction, { question: question.name })}>
          {row.summary || row.interaction}
        </a>
      </td>
      <td class="nowrap">
        {row.disputed ? <span class="badge warn">Disputed</span> : <Badge value={row.label} />}
        {row.adjudicated && <small> adjudicated</small>}
      </td>
      <td class="muted nowrap">{CAUSES[cause].detail(row)}</td>
      <td class="muted nowrap">
        {row.excluded ? 'Excluded' : row.queued ? 'Queued' : 'To do'}
        {row.adjudicated && can('manage') && (
          <>
            {' · '}
            <a href={paths.dispute(question.name, { id: row.interaction })}>Adjudicate again</a>
          </>
        )}
      </td>
    </tr>
  );
}

function Group({
  question,
  cause,
  rows,
  queueable,
  diff,
  page,
}: SecondLook & { question: Question; diff: DiffLine[]; page: number }) {
  const [paths, can] = [usePaths(), useCan()];
  const { title, about } = CAUSES[cause];
  const queue = can('manage') && queueable > 0 && (
    <Form action={paths.at('second-look')}>
      <Hidden values={{ question: question.name, second_look: cause }} />
      <button class="primary">Queue {count(queueable, 'item')} again</button>
    </Form>
  );
  return (
    <Card title={`${title}: ${count(rows.length, 'label')}`} aside={queue}>
      <p class="muted">{about}</p>
      {cause === 'guideline' && diff.length > 0 && (
        <details class="changes">
          <summary>What changed since the oldest of them</summary>
          <Diff lines={diff} />
        </details>
      )}
      <Table name={title} head={['Interaction', 'Label', 'Given', 'State']}>
        {rows.slice((page - 1) * PER_PAGE, page * PER_PAGE).map((row) => (
          <Row question={question} cause={cause} row={row} />
        ))}
      </Table>
      <Pager
        page={page}
        pages={Math.ceil(rows.length / PER_PAGE)}
        href={(to) => withQuery(paths.at('second-look'), { question: question.name, cause, page: to })}
      />
    </Card>
  );
}

function Unfinished({ question, queues, disputes }: UnfinishedWork & { question: Question }) {
  const [paths, can] = [usePaths(), useCan()];
  return (
    <Card title="Still open">
      <ul class="list">
        {queues.map((queue) => (
          <li class="queue">
            <a href={paths.at('queues', queue.name)}>{queue.name}</a>
            <QueueProgress queue={queue} />
            <QueueAction queue={queue} />
          </li>
        ))}
        {disputes > 0 && (
          <li class="queue two">
            <span>{count(disputes, 'dispute waits', 'disputes wait')} for an admin</span>
            {can('manage') && (
              <a class="button" href={paths.dispute(question.name)}>
                Adjudicate
              </a>
            )}
          </li>
        )}
      </ul>
    </Card>
  );
}

export function SecondLookPage(props: {
  question: Question;
  questions: string[];
  groups: SecondLook[];
  diff: DiffLine[];
  unfinished: UnfinishedWork;
  turned: { cause?: Cause; page: number };
}) {
  const { question, questions, groups, diff, unfinished, turned } = props;
  const open = unfinished.queues.length + unfinished.disputes > 0;
  return (
    <Page title="Second look" section="queues">
      <Tabs current="second-look" />
      <Heading
        title="Second look"
        about="Labels that may no longer be right. Queued again, an item goes to as many reviewers as before, and shows them what changed."
      >
        <QuestionPicker action={usePaths().at('second-look')} questions={questions} value={question.name} />
      </Heading>
      {open && <Unfinished question={question} {...unfinished} />}
      {groups.map((group) => (
        <Group
          {...group}
          question={question}
          diff={diff}
          page={group.cause === turned.cause ? turned.page : 1}
        />
      ))}
      {groups.length === 0 && !open && (
        <Empty title="No label needs a second look">
          <p>
            One appears here when its evidence or the guideline changes, or when it was given with a verdict
            in view.
          </p>
        </Empty>
      )}
    </Page>
  );
}
