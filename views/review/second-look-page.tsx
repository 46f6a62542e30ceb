import type { DiffLine } from '../../server/core/detector.js';
import type { Question } from '../../server/core/guideline.js';
import { count } from '../../server/core/text.js';
import type { Outdated } from '../../server/features/review/queries/second-look.js';
import type { Cause } from '../../server/features/review/queue.js';
import type { SecondLook } from '../../server/features/review/second-look.js';
import { Badge, Card, Empty, Heading, Hidden, Table } from '../shared/basics.js';
import { Diff } from '../shared/diff.js';
import { Form } from '../shared/form.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { QuestionPicker } from '../shared/question-picker.js';
import { Tabs } from '../shared/tabs.js';

const MAX_ROWS = 50;

const CAUSES: Record<Cause, { title: string; about: string; detail: (row: Outdated) => string }> = {
  evidence: {
    title: 'The evidence has changed',
    about:
      'A late span, a receipt or a new import changed these. Their labels still count, on the revision that was labelled.',
    detail: ({ revision, current_revision }) => `Revision ${revision} of ${current_revision}`,
  },
  guideline: {
    title: 'The guideline has changed',
    about: 'These were labelled under an older version. They still count.',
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
      <td>{row.disputed ? <span class="badge warn">Disputed</span> : <Badge value={row.label} />}</td>
      <td class="muted nowrap">{CAUSES[cause].detail(row)}</td>
      <td class="muted nowrap">
        {!row.adjudicated && (row.excluded ? 'Excluded' : row.queued && 'Queued')}
        {row.adjudicated &&
          (can('manage') ? (
            <a href={paths.dispute(question.name, { id: row.interaction })}>Adjudicate again</a>
          ) : (
            'Adjudicated'
          ))}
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
}: SecondLook & { question: Question; diff: DiffLine[] }) {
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
        {rows.slice(0, MAX_ROWS).map((row) => (
          <Row question={question} cause={cause} row={row} />
        ))}
      </Table>
      {rows.length > MAX_ROWS && (
        <p class="muted">And {(rows.length - MAX_ROWS).toLocaleString('en')} more.</p>
      )}
    </Card>
  );
}

export function SecondLookPage(props: {
  question: Question;
  questions: string[];
  groups: SecondLook[];
  diff: DiffLine[];
}) {
  const { question, questions, groups, diff } = props;
  return (
    <Page title="Second look" section="queues">
      <Tabs current="second-look" />
      <Heading
        title="Second look"
        about="Labels that may no longer be right. If you queue them again, each item shows its reviewer what changed."
      >
        <QuestionPicker action={usePaths().at('second-look')} questions={questions} value={question.name} />
      </Heading>
      {groups.map((group) => (
        <Group {...group} question={question} diff={diff} />
      ))}
      {groups.length === 0 && (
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
