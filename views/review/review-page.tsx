import type { Question } from '../../server/core/guideline.js';
import { count } from '../../server/core/text.js';
import type { Drawn } from '../../server/features/interactions/index.js';
import type { StoredLabel } from '../../server/features/labels/index.js';
import { isFinished, type QueueInProgress } from '../../server/features/review/queue.js';
import type { Review } from '../../server/features/review/review.js';
import { ANSWER_FORM, AnswerFields } from '../labels/answer.js';
import { ChangesSince } from '../labels/changes.js';
import { Empty, Hidden } from '../shared/basics.js';
import { Diff } from '../shared/diff.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { describeRest, QueueProgress } from './queues.js';
import { answerName, Panes, ReviewFrame, ReviewForm, Saved, type Key } from './review-frame.js';

const KEYS: Key[] = [
  ['a', 'Not sure: ask an engineer, with your note'],
  ['d', 'Exclude it for everybody; the note says why'],
  ['s', 'Skip for now'],
  ['b', 'Go back to what you labelled before'],
  ['u', 'Undo the last thing that you did'],
];

/** Why the reviewer holds no item. Only a queue whose every item is done or excluded is called finished. */
function NoItem({ queue }: { queue: QueueInProgress }) {
  const [paths, can] = [usePaths(), useCan()];
  const at = (action: string) => paths.at('queues', queue.name, action);
  const home = (
    <a class="button" href={paths.at()}>
      See what else is waiting
    </a>
  );
  if (queue.closed) return <Empty title="This queue is closed">{home}</Empty>;
  if (queue.waiting) {
    return (
      <Empty title={`${count(queue.waiting, 'item is', 'items are')} waiting for you`}>
        <ReviewForm action={at('start')} atOnce>
          <button class="primary">Start</button>
        </ReviewForm>
      </Empty>
    );
  }
  if (queue.skipped) {
    return (
      <Empty title={`${count(queue.skipped, 'skipped item is', 'skipped items are')} left`}>
        <ReviewForm action={at('unskip')}>
          <button class="primary">Go through them</button>
        </ReviewForm>
      </Empty>
    );
  }
  if (!isFinished(queue)) {
    return (
      <Empty title="Nothing is free for you now">
        <p>
          {describeRest(queue)}.
          {queue.in_review > 0 && ' An item becomes available again if its reviewer leaves it.'}
        </p>
        <div class="row">
          <ReviewForm action={at('start')}>
            <button class="primary">Look again</button>
          </ReviewForm>
          {home}
        </div>
      </Empty>
    );
  }
  return (
    <Empty title="This queue is finished">
      <p>Each of its items has the labels that it needs{queue.excluded > 0 && ', or was excluded'}.</p>
      <div class="row">
        {can('read') && (
          <a class="button primary" href={paths.evaluate(queue.detector, queue.question)}>
            See how the detector does
          </a>
        )}
        {home}
      </div>
    </Empty>
  );
}

type ItemProps = { item: NonNullable<Review['item']>; question: Question };

/** Stands in place of the answers. */
function Locked({ item, question }: ItemProps) {
  const [paths, can] = [usePaths(), useCan()];
  return (
    <p class="notice warn locked">
      {item.locked} {item.own && `You said: ${answerName(question, item.own)}. `}
      {item.adjudicated && can('manage') && (
        <a href={paths.dispute(question.name, { id: item.interaction })}>Adjudicate it again</a>
      )}
      {item.own?.note && `\nYour note: ${item.own.note}`}
    </p>
  );
}

function Notices({ item, question }: ItemProps) {
  const [paths, can] = [usePaths(), useCan()];
  return (
    <>
      {can('manage') && item.own && item.state !== 'done' && item.state !== 'excluded' && (
        <p class="notice">
          This item needs another reviewer besides you. If nobody else can judge it,{' '}
          <a href={paths.dispute(question.name, { id: item.interaction })}>adjudicate it</a>.
        </p>
      )}
      {item.extra && !item.locked && item.asked.length === 0 && (
        <p class="notice">
          {item.state === 'excluded' ? 'This item was excluded.' : 'This item needs no label from you.'} You
          can still give one.
        </p>
      )}
      {item.outdated && (
        <p class="notice warn">
          This interaction has changed since the queue was drawn. Judge what you see here.
        </p>
      )}
      {item.asked.map(({ reviewer, note }) => (
        <p class="notice warn">
          <b>
            {reviewer} asks an engineer{note ? ':' : '.'}
          </b>{' '}
          {note}
        </p>
      ))}
      {item.guidelineChanges && (
        <details class="changes" open>
          <summary>The guideline has changed since your last label</summary>
          <Diff lines={item.guidelineChanges} />
        </details>
      )}
      <ChangesSince changes={item.changes} />
    </>
  );
}

interface ReviewProps extends Review {
  /** The label that was just saved or undone, as the database has it. */
  last?: StoredLabel;
  drawn?: Drawn;
  /** `last`, if it was on this item and has been undone. */
  undone?: StoredLabel;
  /** The note of the question or exclusion that was just undone. */
  note?: string;
}

export function ReviewPage({
  queue,
  question,
  item,
  drawn,
  undo,
  previous,
  last,
  undone,
  note,
}: ReviewProps) {
  const [paths, can] = [usePaths(), useCan()];
  const step = (position: number, action: string) =>
    paths.at('queues', queue.name, 'review', position, action);
  // An answer that repeats an earlier one stores nothing, so undo would reach some other item.
  const unchanged = last && !last.retracted_at && last.id !== undo?.label_id;
  const initial = item?.own ?? undone ?? { note };
  const lastActionText =
    !last &&
    undo &&
    { skip: 'Skipped', ask: 'Passed to an engineer', exclude: 'Excluded', label: '' }[undo.kind];

  return (
    <ReviewFrame
      title={queue.name}
      up={can('read') ? paths.at('queues', queue.name) : paths.at()}
      question={question}
      item={item?.position}
      lease={
        item && !item.locked && (item.free || item.held)
          ? { path: step(item.position, 'hold'), held: item.held }
          : undefined
      }
      progress={<QueueProgress queue={queue} />}
      keys={KEYS}
      saved={
        <>
          {last && !last.retracted_at && (
            <Saved verb={unchanged ? 'Already saved' : 'Saved'} question={question} label={last} />
          )}
          {undone && <span class="badge">Undone: {answerName(question, undone)}</span>}
          {lastActionText && (
            <span class="badge">
              {lastActionText}: item {undo.position}
            </span>
          )}
        </>
      }
      actions={
        <>
          {previous && (
            <a class="button" href={paths.review(queue.name, previous)} data-key="b">
              <kbd>b</kbd> Back
            </a>
          )}
          {undo && !unchanged && (
            <ReviewForm action={step(undo.position, 'undo')}>
              <Hidden values={{ kind: undo.kind, label: undo.label_id }} />
              <button data-key="u">
                <kbd>u</kbd> Undo
              </button>
            </ReviewForm>
          )}
          {item && (
            <ReviewForm action={step(item.position, 'skip')}>
              <button data-key="s">
                <kbd>s</kbd> {item.free && !item.locked ? 'Skip' : 'Next'}
              </button>
            </ReviewForm>
          )}
        </>
      }
    >
      {item?.erased ? (
        <Empty title="The content of this item has been erased" />
      ) : item && drawn ? (
        <Panes
          drawn={drawn}
          about={[`Item ${item.position}`, drawn.id, drawn.tenant]}
          notices={<Notices item={item} question={question} />}
        >
          {item.locked ? (
            <Locked item={item} question={question} />
          ) : (
            <ReviewForm
              id={ANSWER_FORM}
              action={paths.review(queue.name, item.position)}
              labelled={item.own !== undefined}
            >
              <AnswerFields
                question={question}
                shown={item.hintsBy ? [item.hintsBy] : []}
                initial={initial}
                keys
              >
                <h2>
                  {question.guideline.prompt}{' '}
                  {item.own && <small>You said: {answerName(question, item.own)}</small>}
                </h2>
                {item.extra && <Hidden values={{ extra: 'yes' }} />}
                {!item.labelled && !item.extra && (
                  <>
                    {item.asked.length === 0 && (
                      <button class="quiet" name="aside" value="ask" data-key="a">
                        <kbd>a</kbd> Not sure: ask an engineer
                      </button>
                    )}
                    <button class="quiet" name="aside" value="exclude" data-key="d">
                      <kbd>d</kbd> Exclude
                    </button>
                  </>
                )}
              </AnswerFields>
            </ReviewForm>
          )}
        </Panes>
      ) : (
        <NoItem queue={queue} />
      )}
    </ReviewFrame>
  );
}
