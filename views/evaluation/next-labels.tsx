// The buttons that make or open the queue that a page suggests.
import type { ComponentChildren } from 'preact';
import { count } from '../../server/core/text.js';
import { describeNext, describeUnlabelled, drawFor } from '../../server/features/evaluation/advice.js';
import type { Comparison, Evaluation } from '../../server/features/evaluation/evaluation.js';
import { drawTotal } from '../../server/features/evaluation/sample.js';
import { disagreementsToLabel } from '../../server/features/evaluation/wording.js';
import { Hidden } from '../shared/basics.js';
import { Form } from '../shared/form.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { withQuery } from '../shared/paths.js';

function Suggestion({
  title,
  text,
  children,
}: {
  title: string;
  text: string | null;
  children: ComponentChildren;
}) {
  return (
    <section class="card suggestion">
      <div>
        <h2>{title}</h2>
        <p>{text}</p>
      </div>
      {children}
    </section>
  );
}

function MakeQueue({ draw, children }: { draw: Record<string, string | number>; children: string }) {
  const paths = usePaths();
  return useCan()('manage') ? (
    <Form action={paths.at('queues')}>
      <Hidden values={draw} />
      <button>{children}</button>
    </Form>
  ) : null;
}

function OpenQueue({ queue }: { queue: string }) {
  const paths = usePaths();
  return useCan()('review') ? (
    <a class="button" href={paths.review(queue)}>
      Go on labelling
    </a>
  ) : null;
}

export function NextLabels({ evaluation }: { evaluation: Evaluation }) {
  const [paths, can] = [usePaths(), useCan()];
  const { next, detector, question, labels } = evaluation;
  return (
    <>
      {next && (
        <Suggestion title="What to label next" text={describeNext(evaluation)}>
          {next.action === 'finish' ? (
            <OpenQueue queue={next.queue} />
          ) : (
            <MakeQueue draw={{ detector, ...drawFor(next) }}>Make this queue</MakeQueue>
          )}
        </Suggestion>
      )}
      {labels.awaiting_blind > 0 && can('manage') && (
        <Suggestion
          title="Waiting for a blind second label"
          text={`Corrections made with the verdict in view always favour the detector, so ${count(labels.awaiting_blind, 'label is', 'labels are')} left out of estimates for now.`}
        >
          <a class="button" href={withQuery(paths.at('second-look'), { question })}>
            Ask for a second look
          </a>
        </Suggestion>
      )}
    </>
  );
}

/** Labelled disagreements show which version is better. A sample of all four groups then shows by how much. */
export function NextForComparison({ comparison }: { comparison: Comparison }) {
  const { a, b, disagreements, basis, recall_difference } = comparison;
  if (!disagreements?.total || a.sampling.unlabelled === 0) return null;
  const pair = { detector: a.detector, against: b.detector, frame: 'all' };
  const own = a.sampling.draws.filter(({ detectors }) =>
    [a, b].every(({ detector }) => detectors.includes(detector)),
  );
  const unfinished = own.findLast((draw) => !draw.closed && drawTotal(draw, 'open') > 0);
  const open = disagreementsToLabel(comparison);
  const title = 'What to label next';
  if (unfinished) {
    return (
      <Suggestion title={title} text={describeUnlabelled(unfinished.queue, drawTotal(unfinished, 'open'))}>
        <OpenQueue queue={unfinished.queue} />
      </Suggestion>
    );
  }
  if (open) {
    return (
      <Suggestion
        title={title}
        text="Only the interactions on which the versions disagree can tell them apart, so these labels count most."
      >
        <MakeQueue
          draw={{ ...pair, strategy: 'disagreement', size: open.size }}
        >{`Label ${count(open.labels, 'disagreement')}`}</MakeQueue>
      </Suggestion>
    );
  }
  if (basis !== 'population') return null;
  if (!disagreements.unlabelled && !own.length) {
    return (
      <Suggestion
        title="Count every disagreement"
        text="They all have labels, but only drawn labels count for all traffic. A queue of them is finished at once."
      >
        <MakeQueue draw={{ ...pair, strategy: 'disagreement', size: disagreements.total }}>
          Make this queue
        </MakeQueue>
      </Suggestion>
    );
  }
  return recall_difference.value === null && !own.some(({ strategy }) => strategy === 'stratified') ? (
    <Suggestion
      title={title}
      text="To learn by how much precision and recall change, label a sample that also holds what the versions agree on."
    >
      <MakeQueue draw={{ ...pair, strategy: 'stratified', size: 200 }}>Make a queue of 200</MakeQueue>
    </Suggestion>
  ) : null;
}
