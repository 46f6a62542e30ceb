// Trying, choosing and adopting a threshold.
import { count, describeScore, percent } from '../../server/core/text.js';
import { describeCertification } from '../../server/features/evaluation/advice.js';
import {
  blockOn,
  detailBasisOf,
  type Basis,
  type Evaluation,
} from '../../server/features/evaluation/evaluation.js';
import { spanOf } from '../../server/stats/histogram.js';
import { Card, Field, Hidden, refreshes, Table } from '../shared/basics.js';
import { Form } from '../shared/form.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { withQuery } from '../shared/paths.js';
import { BasisTag } from './figures.js';

/** What the evaluation page was asked for, to be kept by its links and forms. */
export type EvaluateQuery = {
  detector: string;
  basis?: Basis;
  all?: 'true';
  threshold?: number;
  min_precision?: number;
  miss_cost?: number;
};

/**
 * The form is outside the two regions that it refreshes, so that it is not replaced while the slider is dragged. A
 * slider cannot hold every score exactly, so it only fills in the field beside it.
 */
export function ThresholdSlider({
  evaluation,
  asked: { threshold, ...asked },
}: {
  evaluation: Evaluation;
  asked: EvaluateQuery;
}) {
  const path = usePaths().at('evaluate');
  const [from, to] = spanOf(blockOn(evaluation, detailBasisOf([evaluation])).histogram);
  return (
    <form class="card threshold" {...refreshes('evaluation', path)} hx-select-oob="#summary">
      <Hidden values={asked} />
      <label for="threshold">Threshold</label>
      <input
        type="range"
        id="threshold"
        min={Math.min(from, threshold ?? from)}
        max={Math.max(to, threshold ?? to)}
        step="any"
        value={threshold}
      />
      <input
        type="number"
        id="exact-threshold"
        name="threshold"
        aria-label="Exact value"
        placeholder="not set"
        min={0}
        max={1}
        step="any"
        value={threshold}
      />
      <button class="without-script">Apply</button>
      <a class="button" href={withQuery(path, asked)}>
        Use its own verdicts
      </a>
    </form>
  );
}

export function ThresholdChoices({ evaluation, asked }: { evaluation: Evaluation; asked: EvaluateQuery }) {
  const [paths, can] = [usePaths(), useCan()];
  const { detector, threshold: tried, thresholds } = evaluation;
  const { basis, miss_cost, certification } = thresholds;
  const { curve } = blockOn(evaluation, basis);
  const none = 'There is none until a failure is labelled.';
  const choices = [
    { name: 'Best F1', at: thresholds.best_f1, note: thresholds.best_f1 === null ? none : null },
    {
      name: 'Least cost',
      at: thresholds.min_cost,
      note:
        thresholds.min_cost === null
          ? none
          : `When a miss costs as much as ${count(miss_cost, 'false alarm')}.`,
    },
    { name: 'Certified precision', at: thresholds.min_precision, note: describeCertification(evaluation) },
    ...(tried === null ? [] : [{ name: 'The one you are trying', at: tried, note: null }]),
  ];
  const { min_precision: _target, miss_cost: _cost, ...kept } = asked;
  return (
    <Card title="Choose a threshold" aside={<BasisTag basis={basis} />}>
      <Table
        name="Suggestions"
        head={['Aim', 'Threshold', 'Precision', 'Recall', <span class="unseen">Actions</span>]}
      >
        {choices.map(({ name, at, note }) => {
          const point = at === null ? undefined : curve.findLast(({ threshold }) => threshold >= at);
          return (
            <tr>
              <th scope="row" class="aim">
                {name} <small class="below">{note}</small>
              </th>
              <td class="score">{at === null ? '–' : describeScore(at)}</td>
              <td>{point ? percent(point.precision) : '–'}</td>
              <td>{point ? percent(point.recall) : '–'}</td>
              <td>
                {at !== null && (
                  <Form class="actions" action={paths.at('evaluate', 'threshold')}>
                    <Hidden values={{ detector, threshold: at }} />
                    {at !== tried && (
                      <a class="button" href={withQuery(paths.at('evaluate'), { ...asked, threshold: at })}>
                        Try
                      </a>
                    )}
                    {can('manage') && at > 0 && (
                      <button title="Makes a new version with this threshold">Adopt</button>
                    )}
                  </Form>
                )}
              </td>
            </tr>
          );
        })}
      </Table>
      <form class="filters aims" id="aims" action={`${paths.at('evaluate')}#aims`}>
        <Hidden values={kept} />
        <Field label="False alarms per miss">
          <input type="number" name="miss_cost" min={0.01} step="any" value={miss_cost} />
        </Field>
        <Field label="Precision to certify">
          <input
            type="number"
            name="min_precision"
            min={0}
            max={1}
            step="any"
            value={certification?.target}
          />
        </Field>
        <button>Update</button>
        <p class="muted small">
          The first two are tuned on these labels, so their figures are optimistic. Adopting makes a new
          version, and leaves the live one as it is.
        </p>
      </form>
    </Card>
  );
}
