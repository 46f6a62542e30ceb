import { scaleLinear } from 'd3-scale';
import { curveStepBefore, line } from 'd3-shape';
import { percent } from '../../server/core/text.js';
import {
  blockOn,
  type Basis,
  type Block,
  type Evaluation,
} from '../../server/features/evaluation/evaluation.js';

/** The classes that colour version A and version B. */
export const SERIES = ['series-a', 'series-b'];

const [WIDTH, HEIGHT] = [480, 300];
const x = scaleLinear([0, 1], [56, WIDTH - 20]);
const y = scaleLinear([0, 1], [HEIGHT - 44, 12]);
const TICKS = [0, 0.25, 0.5, 0.75, 1];

// Steps, because no threshold gives the points on a straight line between two others.
const steps = line<{ recall: number; precision: number }>(
  ({ recall }) => x(recall),
  ({ precision }) => y(precision),
)
  .curve(curveStepBefore)
  .digits(1);

/** The curve's points, leaving out those that would be drawn on top of each other. */
function choices(curve: Block['curve']): Block['curve'] {
  const place = ({ recall, precision }: Block['curve'][number]) =>
    [x(recall), y(precision)].map((pixels) => Math.round(pixels / 5)).join();
  return [...new Map(curve.toReversed().map((point) => [place(point), point])).values()].reverse();
}

export function CurveChart({
  evaluations,
  basis,
  choosable,
}: {
  evaluations: Evaluation[];
  basis: Basis;
  choosable?: boolean;
}) {
  const series = evaluations.map((one) => ({ detector: one.detector, ...blockOn(one, basis) }));
  const names = evaluations.map(({ detector }) => detector).join(' and ');
  return (
    <figure>
      <svg
        class="chart"
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        role="img"
        aria-label={`Precision-recall curve of ${names}`}
      >
        {TICKS.map((tick) => (
          <>
            <line class="gridline" x1={x(0)} x2={x(1)} y1={y(tick)} y2={y(tick)} />
            <text x={x(0) - 8} y={y(tick) + 4} text-anchor="end">
              {tick * 100}%
            </text>
            <text x={x(tick)} y={y(0) + 18} text-anchor="middle">
              {tick * 100}%
            </text>
          </>
        ))}
        <text x={x(0.5)} y={HEIGHT - 6} text-anchor="middle">
          Recall
        </text>
        <text transform={`translate(11 ${y(0.5)}) rotate(-90)`} text-anchor="middle">
          Precision
        </text>
        {series.map(({ detector, curve, precision, recall }, index) => (
          <g class={evaluations.length > 1 ? SERIES[index] : undefined}>
            {curve[0] && <path d={steps([{ ...curve[0], recall: 0 }, ...curve]) ?? ''} />}
            {choosable &&
              choices(curve).map((point) => (
                <circle
                  class="step"
                  cx={x(point.recall).toFixed(1)}
                  cy={y(point.precision).toFixed(1)}
                  r="2.5"
                  data-threshold={point.threshold}
                >
                  <title>{`Threshold ${point.threshold}: precision ${percent(point.precision)}, recall ${percent(point.recall)}`}</title>
                </circle>
              ))}
            {precision.value !== null && recall.value !== null && (
              <circle cx={x(recall.value)} cy={y(precision.value)} r="5.5">
                <title>{`${detector}: precision ${percent(precision.value)}, recall ${percent(recall.value)}`}</title>
              </circle>
            )}
          </g>
        ))}
      </svg>
      <figcaption class="row small muted">
        {evaluations.length > 1 &&
          evaluations.map(({ detector }, index) => <span class={`key ${SERIES[index]}`}>{detector}</span>)}
        <span>
          Each step is a threshold, and the large dot is the one in use. A curve ends below 100% recall if the
          detector abstains on some failures.
        </span>
      </figcaption>
    </figure>
  );
}
