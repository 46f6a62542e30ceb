import type { Question } from '../../server/core/guideline.js';
import type { LabelRecord } from '../../server/core/label.js';
import { count, toWords } from '../../server/core/text.js';
import type { Drawn } from '../../server/features/interactions/index.js';
import type { OpenDispute, Side } from '../../server/features/review/disputes.js';
import type { Dispute } from '../../server/features/review/queries/disputes.js';
import { ANSWER_FORM, AnswerFields } from '../labels/answer.js';
import { ChangesSince } from '../labels/changes.js';
import { Badge, Empty, Heading, Hidden, Pager, Table } from '../shared/basics.js';
import { Form } from '../shared/form.js';
import { usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { withQuery } from '../shared/paths.js';
import { QuestionPicker } from '../shared/question-picker.js';
import { Tabs } from '../shared/tabs.js';
import { Panes, ReviewFrame, ReviewForm, Saved } from './review-frame.js';

const PER_PAGE = 100;

export function DisputesPage(props: {
  question: Question;
  questions: string[];
  disputes: Dispute[];
  page: number;
}) {
  const { question, questions, disputes, page } = props;
  const paths = usePaths();
  return (
    <Page title="Disputes" section="queues">
      <Tabs current="disputes" />
      <Heading
        title="Disputes"
        about="Where reviewers disagree, the item counts as insufficient evidence until an admin adjudicates it."
      >
        <QuestionPicker action={paths.at('disputes')} questions={questions} value={question.name} />
      </Heading>
      <div class="row spread">
        <Form class="row" action={paths.at('disputes', question.name, 'names')}>
          <Hidden values={{ anonymous: String(!question.anonymous) }} />
          <span class="muted">
            The admin who adjudicates sees the labels {question.anonymous ? 'without' : 'with'} their
            reviewers’ names.
          </span>
          <button>{question.anonymous ? 'Show' : 'Hide'} names</button>
        </Form>
        {disputes.length > 0 && (
          <a class="button primary" href={paths.dispute(question.name)}>
            Adjudicate {count(disputes.length, 'dispute')}
          </a>
        )}
      </div>
      {disputes.length ? (
        <div class="card flush">
          <Table name="Disputes" head={['Interaction', 'Labels']}>
            {disputes
              .slice((page - 1) * PER_PAGE, page * PER_PAGE)
              .map(({ interaction, summary, labels }) => (
                <tr>
                  <td class="wide">
                    <a class="clip" href={paths.dispute(question.name, { id: interaction })}>
                      {summary || interaction}
                    </a>
                  </td>
                  <td>
                    <span class="row tight">
                      {labels.map((label) => (
                        <Badge value={label} />
                      ))}
                    </span>
                  </td>
                </tr>
              ))}
          </Table>
        </div>
      ) : (
        <Empty title="No disputes">
          <p>They arise in queues with more than one reviewer per item.</p>
        </Empty>
      )}
      <Pager
        page={page}
        pages={Math.ceil(disputes.length / PER_PAGE)}
        href={(to) => withQuery(paths.at('disputes'), { question: question.name, page: to })}
      />
    </Page>
  );
}

function Sides({ question, sides }: { question: Question; sides: Side[] }) {
  const reasonOf = (name: string) =>
    question.guideline.reasons.find((known) => known.name === name)?.text ?? toWords(name);
  return (
    <ul class="opinions" aria-label="The labels">
      {sides.map(
        ({ label, reason, note, event, reviewer, source, adjudicated, guideline_version }, index) => (
          <li>
            <span class="muted small">
              {reviewer ?? `Reviewer ${index + 1}`}
              {source === 'model' && ' (a model)'}
              {adjudicated && ' adjudicated it'}
              {guideline_version < question.guideline.number && `, under guideline ${guideline_version}`}
            </span>
            <span>
              <Badge value={label} /> {reason && reasonOf(reason)}
            </span>
            {note && <p class="text">{note}</p>}
            {event !== null && (
              <a class="small" href={`#event-${event}`}>
                The event that they marked
              </a>
            )}
          </li>
        ),
      )}
    </ul>
  );
}

interface AdjudicateProps {
  question: Question;
  left: number;
  dispute?: OpenDispute;
  drawn?: Drawn;
  /** The adjudicated label that was just saved. */
  last?: LabelRecord & { id: number };
  /** The one that was just undone, to start from. */
  undone?: LabelRecord;
}

export function AdjudicatePage({ question, left, dispute, drawn, last, undone }: AdjudicateProps) {
  const paths = usePaths();
  return (
    <ReviewFrame
      title="Disputes"
      up={withQuery(paths.at('disputes'), { question: question.name })}
      question={question}
      item={dispute?.key}
      progress={<span class="muted small">{left.toLocaleString('en')} to adjudicate</span>}
      saved={last && <Saved verb="Adjudicated" question={question} label={last} />}
      keys={[
        ['s', 'Skip for now'],
        ['u', 'Undo the last adjudicated label'],
      ]}
      actions={
        <>
          {last && (
            <ReviewForm action={paths.at('disputes', question.name, 'undo')}>
              <Hidden values={{ label: last.id }} />
              <button data-key="u">
                <kbd>u</kbd> Undo
              </button>
            </ReviewForm>
          )}
          {dispute && (
            <a class="button" href={paths.dispute(question.name, { after: dispute.key })} data-key="s">
              <kbd>s</kbd> Skip
            </a>
          )}
        </>
      }
    >
      {dispute && drawn ? (
        <Panes
          drawn={drawn}
          about={[drawn.id, drawn.tenant]}
          notices={
            <>
              <Sides question={question} sides={dispute.sides} />
              <ChangesSince changes={dispute.changes} />
            </>
          }
        >
          <ReviewForm
            id={ANSWER_FORM}
            action={paths.dispute(question.name, { id: dispute.revision.external_id })}
          >
            <AnswerFields
              question={question}
              shown={dispute.hintsBy ? [dispute.hintsBy] : []}
              initial={undone}
              keys
            >
              <h2>
                {question.guideline.prompt} <small>Your answer becomes the adjudicated label.</small>
              </h2>
              <Hidden values={{ revision: dispute.revision.number, replaces: dispute.replaces }} />
            </AnswerFields>
          </ReviewForm>
        </Panes>
      ) : (
        <Empty title="No dispute is left">
          <a class="button" href={withQuery(paths.at('agreement'), { question: question.name })}>
            See how far reviewers agree
          </a>
        </Empty>
      )}
    </ReviewFrame>
  );
}
