import { count, percent, roughly } from '../../server/core/text.js';
import {
  basisOf,
  blockOn,
  isExact,
  type Basis,
  type Evaluation,
  type Figure,
} from '../../server/features/evaluation/evaluation.js';
import { describeInterval, fewMisses, FIGURES } from '../../server/features/evaluation/wording.js';
import { SERIES } from './curve-chart.js';
import { IntervalBar } from './interval-bar.js';

const FAILURE_RATE = {
  key: 'failure_rate',
  name: 'Failure rate',
  meaning: 'Of interactions with a claim, how many fail',
} as const;

type Key = (typeof FIGURES)[number]['key'] | typeof FAILURE_RATE.key;

const shown = ({ value }: Figure) => (value === null ? 'undefined' : percent(value));

/** The same figure from labels that the version's author cannot have seen. */
function Since({
  evaluation: { since },
  basis,
  figure,
}: {
  evaluation: Evaluation;
  basis: Basis;
  figure: Key;
}) {
  if (!since || (figure !== 'precision' && figure !== 'recall')) return null;
  const { n, [figure]: fresh } = since[basis] ?? { n: 0 };
  return (
    <p class="muted small since">
      <span class="badge warn">In-sample</span>{' '}
      {!n || !fresh
        ? `No ${basis === 'population' ? 'new sample' : 'label'} since it was written`
        : `On ${count(n, 'label')} since: ${shown(fresh)}${fresh.value === null ? '' : ` (${describeInterval(fresh)})`}`}
    </p>
  );
}

function Side({ evaluation, basis, figure: key }: { evaluation: Evaluation; basis: Basis; figure: Key }) {
  const block = blockOn(evaluation, basis);
  const figure = block[key];
  const plain = shown(evaluation.labelled[key]);
  const few = basis === 'population' && key === 'recall' && fewMisses(block);
  return (
    <>
      {figure.value === null ? (
        <>
          <p class="number">–</p>
          <p class="muted small">Undefined: {figure.reason}</p>
        </>
      ) : (
        <>
          <p class="number">
            {few ? (
              <span class="fitted">
                {roughly(figure.low).replace('%', '')}–{roughly(figure.high)}
              </span>
            ) : (
              percent(figure.value)
            )}
          </p>
          <IntervalBar {...figure} />
          <p class="muted small">
            {few ? (
              `95% interval. With ${few}, the estimate of ${percent(figure.value)} may be optimistic.`
            ) : (
              <>
                95% interval: <span class="nowrap">{describeInterval(figure)}</span>
              </>
            )}
          </p>
        </>
      )}
      {basis === 'population' && (!isExact(evaluation) || plain !== shown(figure)) && (
        <p class="muted small">Plain count: {plain}</p>
      )}
      <Since evaluation={evaluation} basis={isExact(evaluation) ? 'labelled' : basis} figure={key} />
    </>
  );
}

/** Precision, recall and F1, for one version or for two side by side. One version's estimate adds the failure rate. */
export function Headline({ evaluations }: { evaluations: Evaluation[] }) {
  const [basis, paired] = [basisOf(evaluations), evaluations.length > 1];
  const cards = basis === 'population' && !paired ? [...FIGURES, FAILURE_RATE] : FIGURES;
  return (
    <div class={cards.length > FIGURES.length ? 'grid four' : 'grid three'}>
      {cards.map(({ key, name, meaning }) => (
        <section class="card figure" data-figure={key}>
          <h2>{name}</h2>
          <p class="muted small">{meaning}</p>
          <div class="sides">
            {evaluations.map((evaluation, index) => (
              <div class={paired ? SERIES[index] : undefined}>
                {paired && <p class="key small">{evaluation.detector}</p>}
                <Side evaluation={evaluation} basis={basis} figure={key} />
              </div>
            ))}
          </div>
        </section>
      ))}
    </div>
  );
}
