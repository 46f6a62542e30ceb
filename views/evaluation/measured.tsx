// The parts that the Evaluate and Compare pages share.
import type { ComponentChildren } from 'preact';
import type { Version } from '../../server/core/detector.js';
import { count, toWords } from '../../server/core/text.js';
import { type Basis, type Evaluation } from '../../server/features/evaluation/evaluation.js';
import type { Example, ExampleGroup } from '../../server/features/evaluation/examples.js';
import { BASIS_NAMES } from '../../server/features/evaluation/wording.js';
import { Empty, Hidden } from '../shared/basics.js';
import { Form } from '../shared/form.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { withQuery } from '../shared/paths.js';
import { ExampleGroups, LabelNotes, Method } from './figures.js';
import { SamplingDesign } from './sampling.js';

export function NoLabels({ evaluation: { detector, question } }: { evaluation: Evaluation }) {
  const paths = usePaths();
  return (
    <Empty title="No labels to measure against">
      <p>A detector is measured against what reviewers say. A few dozen labels give a first figure.</p>
      <div class="row">
        <a class="button primary" href={withQuery(paths.at('queues'), { detector })}>
          Start reviewing
        </a>
        <a class="button" href={withQuery(paths.at('imports'), { question })}>
          Import labels
        </a>
      </div>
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

/** `report` has the form fields that the "Make a report" button sends. */
export function Conclusion({
  text,
  evaluations,
  report,
}: {
  text: string;
  evaluations: Evaluation[];
  report: Parameters<typeof Hidden>[0]['values'];
}) {
  const [paths, can] = [usePaths(), useCan()];
  return (
    <div class="heading conclusion">
      <div>
        <p class="lead" role="status">
          {text}
        </p>
        <LabelNotes evaluations={evaluations} />
      </div>
      {can('manage') && (
        <Form action={paths.at('reports')}>
          <Hidden values={report} />
          <button class="primary">Make a report</button>
        </Form>
      )}
    </div>
  );
}

export function BasisTabs({ current, href }: { current: Basis; href: (basis?: Basis) => string }) {
  return (
    <nav class="tabs" aria-label="What the figures describe">
      {(['population', 'labelled'] as const).map((basis) => (
        <a
          href={href(basis === 'labelled' ? basis : undefined)}
          aria-current={basis === current ? 'true' : undefined}
        >
          {toWords(BASIS_NAMES[basis])}
        </a>
      ))}
    </nav>
  );
}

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

export function MethodDetails({
  evaluation,
  children,
}: {
  evaluation: Evaluation;
  children?: ComponentChildren;
}) {
  return (
    <>
      {evaluation.sampling.draws.length > 0 && (
        <details class="card">
          <summary>How the labels were sampled</summary>
          <SamplingDesign evaluation={evaluation} />
        </details>
      )}
      <details class="card">
        <summary>
          {children ? 'All figures, and how they are computed' : 'How the figures are computed'}
        </summary>
        {children}
        <Method />
      </details>
    </>
  );
}

export function Mistakes({ groups, evaluation }: { groups: ExampleGroup[]; evaluation: Evaluation }) {
  const { detector, threshold } = evaluation;
  const paths = usePaths();
  const href = ({ interaction, revision }: Example) =>
    paths.interaction(interaction, { revision, detector, threshold });
  return <ExampleGroups groups={groups} href={href} />;
}

export interface Shared {
  versions: Version[];
  examples: ExampleGroup[];
}
