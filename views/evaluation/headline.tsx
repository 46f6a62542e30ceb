import type { Evaluation } from '../../server/features/evaluation/evaluation.js';
import { headlineRows } from '../../server/features/evaluation/figure-rows.js';
import { SERIES } from './curve-chart.js';
import { IntervalBar } from './interval-bar.js';

/** The few figures that come first, for one version or for two side by side. */
export function Headline({ evaluations }: { evaluations: Evaluation[] }) {
  const paired = evaluations.length > 1;
  return (
    <div class="figures">
      {headlineRows(evaluations).map(({ key, name, term, values }) => (
        <div class="figure" data-figure={key}>
          <h2>
            {name} <small>{term}</small>
          </h2>
          <div class="sides">
            {values.map(({ value, detail, share }, index) => (
              <div class={paired ? SERIES[index] : undefined}>
                {paired && <p class="key small">{evaluations[index]?.detector}</p>}
                <p class="number">{value}</p>
                {share && <IntervalBar {...share} />}
                <p class="muted small detail">{detail}</p>
              </div>
            ))}
          </div>
        </div>
      ))}
    </div>
  );
}
