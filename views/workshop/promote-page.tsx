import { versionName } from '../../server/core/names.js';
import {
  basisOf,
  blockOn,
  describeComparison,
  favoured,
  FIGURES,
} from '../../server/features/evaluation/index.js';
import type { PromotionPreview } from '../../server/features/workshop/promote.js';
import { FigureCells } from '../evaluation/figure-cells.js';
import { LabelNotes } from '../evaluation/figures.js';
import { NotRun } from '../evaluation/measured.js';
import { Card, Heading, Table } from '../shared/basics.js';
import { Form } from '../shared/form.js';
import { usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { withQuery } from '../shared/paths.js';

export function PromotePage(props: PromotionPreview & { runnable: boolean }) {
  const { version, live, evaluation, comparison, back, calls, runnable } = props;
  const paths = usePaths();
  const name = versionName(version);
  const title = back ? `Roll back to ${name}` : `Make ${name} live`;
  const evaluations = comparison ? [comparison.a, comparison.b] : [evaluation];
  const details = comparison ? (
    <a href={paths.compare(comparison.a.detector, name)}>Read the differences</a>
  ) : (
    <a href={paths.evaluate(name)}>Evaluate</a>
  );
  return (
    <Page title={title} section="detectors">
      <div class="grid narrow">
        <Heading
          title={title}
          about={`The live version ${calls ?? 'runs on every new interaction'}, and gives the rates, the alerts and the trust score.${live ? ` Now that is ${versionName(live)}.` : ''}`}
        />
        {evaluation.labelled.n ? (
          <Card title="What the labels say" aside={details}>
            {comparison && (
              <p class={Object.values(favoured(comparison)).includes('a') ? 'notice bad' : 'lead'}>
                {describeComparison(comparison)}
              </p>
            )}
            <Table name="Figures" head={['Version', ...FIGURES.map((figure) => figure.name)]}>
              {evaluations.map((one) => (
                <tr>
                  <th scope="row" class="nowrap">
                    {one.detector}{' '}
                    {live && one.detector === versionName(live) && <span class="badge good">Live</span>}
                  </th>
                  <FigureCells block={blockOn(one, basisOf(evaluations))} />
                </tr>
              ))}
            </Table>
            <LabelNotes evaluations={evaluations} />
          </Card>
        ) : evaluation.not_run?.labelled ? (
          <NotRun evaluation={evaluation} />
        ) : (
          <p class="notice warn">
            Nothing is labelled for the question "{version.question}", so nobody knows how well this version
            works. <a href={withQuery(paths.at('queues'), { detector: name })}>Review a sample</a> to measure
            it.
          </p>
        )}
        {runnable && !version.live ? (
          <Form class="row" action={paths.at('detectors', name, 'live')}>
            <button class="primary">{back ? 'Roll back' : 'Make live'}</button>
            <a class="button" href={paths.at('detectors', version.name)}>
              Cancel
            </a>
            <span class="muted small">
              {calls
                ? 'It makes no call for earlier interactions.'
                : 'It also runs on earlier interactions, in the background.'}{' '}
              Every version keeps its results.
            </span>
          </Form>
        ) : (
          <p class="notice">
            {version.live
              ? `${name} is live already.`
              : `${name} cannot run on new interactions, so it cannot be live.`}
          </p>
        )}
      </div>
    </Page>
  );
}
