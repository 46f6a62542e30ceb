// The parts that the Evaluate and Compare pages share.
import type { Version } from '../../server/core/detector.js';
import { count } from '../../server/core/text.js';
import { describeCaveats } from '../../server/features/evaluation/advice.js';
import { type Basis, type Evaluation } from '../../server/features/evaluation/evaluation.js';
import type { Example, ExampleGroup } from '../../server/features/evaluation/examples.js';
import { describeMethod } from '../../server/features/evaluation/wording.js';
import { Empty } from '../shared/basics.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { withQuery } from '../shared/paths.js';
import { ExampleGroups } from './examples.js';
import { Bullets } from './figures.js';
import { Fold } from './opening.js';
import { SamplingDesign } from './sampling.js';

export function NoLabels({ evaluation: { detector, question } }: { evaluation: Evaluation }) {
  const [paths, can] = [usePaths(), useCan()];
  return (
    <Empty title="No labels to measure against">
      <p>A detector is measured against what reviewers say. A few dozen labels give a first figure.</p>
      {can('manage') && (
        <div class="row">
          <a class="button primary" href={withQuery(paths.at('queues'), { detector })}>
            Start reviewing
          </a>
          <a class="button" href={withQuery(paths.at('imports'), { question })}>
            Import labels
          </a>
        </div>
      )}
    </Empty>
  );
}

/** Offers a run of the remote versions that lack results. By default that is the evaluation's own. */
export function NotRun({
  evaluation,
  remote = [evaluation.detector],
}: {
  evaluation: Evaluation;
  remote?: string[];
}) {
  const [paths, { not_run, labelled }] = [usePaths(), evaluation];
  if (!not_run) return null;
  const links = remote.map((name) => (
    <a class={labelled.n ? 'button' : 'button primary'} href={paths.calls(name)}>
      Run {name}…
    </a>
  ));
  return labelled.n ? (
    <p class="row">{links}</p>
  ) : (
    <Empty title="Not run on the labels yet">
      <p>
        {count(not_run.labelled, 'labelled interaction waits', 'labelled interactions wait')} for a run. It
        calls a service, so you see the number of calls and their cost first.
      </p>
      <div class="row">{links}</div>
    </Empty>
  );
}

/** The `basis` option that gives what a page shows. `labelled` would put aside an estimate that the page leads with. */
export const basisForReport = (asked: Basis | undefined, used: Basis) =>
  used === 'population' ? used : asked;

/** Each load computes more results. With JavaScript, the page reloads itself until all are computed. */
export function StillRunning({ left, href }: { left: number; href: string }) {
  return (
    <div hx-get={href} hx-trigger="load delay:200ms" hx-target="main" hx-select="main" hx-swap="outerHTML">
      <Empty title="Checking all traffic">
        <p role="status">
          An estimate needs a verdict on everything that was sampled from. {count(left, 'result')} to go.
        </p>
        <a class="button" href={href}>
          Go on
        </a>
      </Empty>
    </div>
  );
}

/** The caveats, the way to the other basis if there is one, the draws and the method. */
export function MethodFolds({
  evaluations,
  basis,
  href,
}: {
  evaluations: [Evaluation, ...Evaluation[]];
  basis?: Basis;
  href?: (basis?: Basis) => string;
}) {
  const [paths, can, [first]] = [usePaths(), useCan(), evaluations];
  return (
    <>
      <Fold title="What the figures rest on">
        <Bullets sentences={describeCaveats(evaluations)} />
        {href && (
          <a href={href(basis ? undefined : 'labelled')}>
            {basis
              ? 'Show the estimate for all traffic'
              : 'Show the labelled set, with each label counted once'}
          </a>
        )}
        {first.labels.awaiting_blind > 0 && can('manage') && (
          <a href={withQuery(paths.at('second-look'), { question: first.question })}>Ask for a second look</a>
        )}
        {first.sampling.draws.length > 0 && <SamplingDesign evaluation={first} />}
      </Fold>
      <Fold title="How the figures are computed">
        <Bullets sentences={describeMethod()} />
      </Fold>
    </>
  );
}

export function Mistakes({ groups, evaluation }: { groups: ExampleGroup[]; evaluation: Evaluation }) {
  const { detector, threshold } = evaluation;
  const paths = usePaths();
  const href = ({ interaction, revision }: Example) =>
    paths.interaction(interaction, { revision, detector, threshold });
  return <ExampleGroups groups={groups} href={href} folded />;
}

export interface Shared {
  versions: Version[];
  examples: ExampleGroup[];
}
