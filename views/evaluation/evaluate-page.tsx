import { type Evaluation } from '../../server/features/evaluation/evaluation.js';
import { Empty, Heading, Hidden, VersionField } from '../shared/basics.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { withQuery } from '../shared/paths.js';
import { NextLabels } from './next-labels.js';
import { type EvaluateQuery } from './thresholds.js';
import { NoLabels, StillRunning, type Shared, Measured } from './measured.js';

export function EvaluatePage(props: Shared & { evaluation: Evaluation; asked: EvaluateQuery }) {
  const paths = usePaths();
  const { evaluation, versions, asked } = props;
  const { detector, labelled, sampling } = evaluation;
  return (
    <Page title={`Evaluate ${detector}`} section="evaluate">
      <Heading title="Evaluate">
        <form class="filters" action={paths.at('evaluate')} autocomplete="off" data-submit-on-change>
          <VersionField label="Detector" name="detector" versions={versions} value={detector} />
          <Hidden values={{ basis: asked.basis }} />
          <button class="without-script">Show</button>
        </form>
      </Heading>
      {sampling.unjudged ? (
        <StillRunning left={sampling.unjudged} href={withQuery(paths.at('evaluate'), asked)} />
      ) : labelled.n === 0 ? (
        <>
          <NoLabels evaluation={evaluation} />
          <NextLabels evaluation={evaluation} />
        </>
      ) : (
        <Measured {...props} />
      )}
    </Page>
  );
}

export function NoDetectorPage({ question }: { question: string }) {
  const [paths, can] = [usePaths(), useCan()];
  return (
    <Page title="Evaluate" section="evaluate">
      <Heading title="Evaluate" />
      <Empty title={`No detector answers “${question}” yet`}>
        <p>
          Its labels are kept. Add a rule for this question, or import a judge’s results, to measure it on
          them.
        </p>
        {can('manage') && (
          <div class="row">
            <a class="button primary" href={withQuery(paths.at('imports'), { question })}>
              Import results
            </a>
            <a class="button" href={paths.at('rule')}>
              New detector
            </a>
          </div>
        )}
      </Empty>
    </Page>
  );
}
