import { count } from '../../server/core/text.js';
import {
  isFinished,
  type Progress,
  type Queue,
  type QueueInProgress,
} from '../../server/features/review/queue.js';
import type { Pace } from '../../server/features/review/queues.js';
import { Field, Options } from '../shared/basics.js';
import { Form } from '../shared/form.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { describeDraw } from './draw-fields.js';

const figure = (n: number) => n.toLocaleString('en');

/** Where a queue's items came from. This reveals verdicts, so reviewers never see it. */
export function describeOrigin(queue: Queue): string {
  if (queue.strategy === 'second_look') return `A second look at ${queue.question} labels`;
  if (queue.strategy === 'picked') return `Picked for ${queue.question}`;
  return describeDraw(queue);
}

/** The items that are neither done nor excluded. */
export function describeRest({ in_review, with_engineer, open }: Progress): string {
  return [
    in_review && `${count(in_review, 'item is', 'items are')} in review by others`,
    with_engineer && `${count(with_engineer, 'item waits', 'items wait')} for an engineer`,
    open && `${count(open, 'item waits', 'items wait')} for another reviewer`,
  ]
    .filter(Boolean)
    .join('; ');
}

export function describeEffort(items: number, { seconds }: Pace): string {
  const minutes = Math.max(1, Math.round((items * seconds) / 60));
  return `about ${minutes < 120 ? count(minutes, 'minute') : count(Math.round(minutes / 60), 'hour')}`;
}

export function QueueProgress({ queue }: { queue: QueueInProgress }) {
  const { name, labels, needed, size, excluded, skipped, by_models = 0 } = queue;
  const single = needed === size - excluded;
  const [done, all, what] =
    labels === 0 && by_models > 0
      ? [by_models, size, 'model-labelled']
      : [labels, needed, single ? 'labelled' : 'labels'];
  return (
    <span class="progress">
      <progress
        aria-label={`Progress in ${name}`}
        value={all ? Math.max(done, by_models) : 1}
        max={all || 1}
      />
      <span class="muted small nowrap">
        {figure(done)} of {figure(all)} {what}
        {labels > 0 && by_models > 0 && `, ${figure(by_models)} model-labelled`}
        {skipped > 0 && `, ${figure(skipped)} skipped`}
        {excluded > 0 && `, ${figure(excluded)} excluded`}
      </span>
    </span>
  );
}

/** The button that starts on the queue, or else why there is none. */
export function QueueAction({ queue }: { queue: QueueInProgress }) {
  const paths = usePaths();
  if (useCan()('review') && queue.waiting + queue.skipped > 0) {
    return (
      <Form action={paths.at('queues', queue.name, 'start')}>
        <button class="primary" aria-label={`Review ${queue.name}`}>
          Review
        </button>
      </Form>
    );
  }
  if (isFinished(queue)) return <span class="badge good">Finished</span>;
  if (queue.closed) return <span class="badge">Closed</span>;
  if (queue.open) return <span class="badge warn">Waits for a reviewer</span>;
  return <span class="badge warn">{queue.in_review ? 'In review by others' : 'Waits for an engineer'}</span>;
}

export function QueueList({ queues, pace }: { queues: QueueInProgress[]; pace: Pace }) {
  const [paths, can] = [usePaths(), useCan()];
  return (
    <ul class="list">
      {queues.map((queue) => (
        <li class="queue">
          <div>
            {can('read') ? <a href={paths.at('queues', queue.name)}>{queue.name}</a> : <b>{queue.name}</b>}
            <p class="muted small">
              {[
                can('read') && describeOrigin(queue),
                can('review') &&
                  queue.waiting &&
                  `${figure(queue.waiting)} for you, ${describeEffort(queue.waiting, pace)}`,
              ]
                .filter(Boolean)
                .join(' · ')}
            </p>
          </div>
          <QueueProgress queue={queue} />
          <QueueAction queue={queue} />
        </li>
      ))}
    </ul>
  );
}

const shares = (none: string, ...percents: number[]) => [
  ['0', none] as const,
  ...percents.map((percent) => [String(percent / 100), `${percent}% of the items`] as const),
];

/** The part of the form for a new queue that says who reviews it. */
export function AssignmentFields({ typed }: { typed: Partial<Record<string, string>> }) {
  return (
    <>
      <div class="sides">
        <Field label="Reviewers per item">
          <input type="number" name="reviewers" min={1} max={20} value={typed.reviewers ?? 1} />
        </Field>
        <Field label="One more reviewer on">
          <select name="overlap">
            <Options choices={shares('No item', 10, 20, 50)} value={typed.overlap} />
          </select>
        </Field>
      </div>
      <details open={Boolean(typed.known)}>
        <summary class="muted">Checks on the reviewers</summary>
        <div class="stack within">
          <Field label="Without highlighted claims" hint="to find claims that the detector overlooks">
            <select name="unhinted">
              <Options choices={shares('No item', 10, 25, 50, 100)} value={typed.unhinted ?? '0.1'} />
            </select>
          </Field>
          <Field label="Adjudicated items to mix in" hint="they measure each reviewer’s accuracy">
            <input type="number" name="known" min={0} max={1000} value={typed.known} placeholder="0" />
          </Field>
        </div>
      </details>
    </>
  );
}

export function NameField({ value }: { value: string }) {
  return (
    <Field label="Name" hint="reviewers see it, so do not reveal a verdict">
      <input name="name" value={value} required maxlength={80} />
    </Field>
  );
}
