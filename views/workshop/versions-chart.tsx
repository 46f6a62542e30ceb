import { scaleBand, scaleLinear } from 'd3-scale';
import { line } from 'd3-shape';
import { excerpt, percent } from '../../server/core/text.js';
import { blockOn, describeInterval, type Basis } from '../../server/features/evaluation/index.js';
import type { Measured } from '../../server/features/workshop/measure-versions.js';

const [WIDTH, HEIGHT, LEFT] = [540, 270, 50];
const y = scaleLinear([0, 1], [HEIGHT - 46, 10]);
const TICKS = [0, 0.25, 0.5, 0.75, 1];
const LETTER_WIDTH = 8;

/** One figure of each version with its interval. A detector's versions are joined, the oldest on the left. */
export function VersionsChart({
  measured,
  basis,
  figure,
}: {
  measured: Measured[];
  basis: Basis;
  figure: 'precision' | 'recall';
}) {
  const names = [...new Set(measured.map(({ version }) => version.name))];
  const detectors = names.map((name) => measured.filter(({ version }) => version.name === name).toReversed());
  const band = scaleBand(
    detectors.flat().map(({ version }) => version.id),
    [LEFT, WIDTH - 4],
  );
  const x = (one: Measured) => (band(one.version.id) ?? 0) + band.step() / 2;
  const valueOf = ({ evaluation }: Measured) => blockOn(evaluation, basis)[figure];
  const joined = line<Measured>(x, (one) => y(valueOf(one).value ?? 0))
    .defined((one) => valueOf(one).value !== null)
    .digits(1);
  const numbered = Math.ceil(30 / band.step());

  return (
    <svg
      class="chart versions"
      viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
      role="img"
      aria-label={`The ${figure} of each version`}
    >
      {TICKS.map((tick) => (
        <>
          <line class="gridline" x1={LEFT} x2={WIDTH - 4} y1={y(tick)} y2={y(tick)} />
          <text x={LEFT - 8} y={y(tick) + 4} text-anchor="end">
            {tick * 100}%
          </text>
        </>
      ))}
      {detectors.map((versions, index) => {
        const [first] = versions as [Measured];
        const [start, width] = [band(first.version.id) ?? 0, band.step() * versions.length];
        return (
          <g class={first.version.kind ? undefined : 'series-a'}>
            {index > 0 && <line class="gridline" x1={start} x2={start} y1={y(1)} y2={HEIGHT - 4} />}
            <text class="name" x={start + width / 2} y={HEIGHT - 10} text-anchor="middle">
              {excerpt(first.version.name, Math.max(2, Math.floor(width / LETTER_WIDTH)))}
            </text>
            <path d={joined(versions) ?? ''} />
            {versions.map((one) => {
              const value = valueOf(one);
              return (
                <>
                  {(one.version.number - 1) % numbered === 0 && (
                    <text x={x(one)} y={y(0) + 18} text-anchor="middle">
                      @{one.version.number}
                    </text>
                  )}
                  {value.value !== null && (
                    <g>
                      <title>{`${one.evaluation.detector}: ${percent(value.value)} (${describeInterval(value)})`}</title>
                      <line class="whisker" x1={x(one)} x2={x(one)} y1={y(value.low)} y2={y(value.high)} />
                      <circle cx={x(one)} cy={y(value.value)} r="5.5" />
                    </g>
                  )}
                </>
              );
            })}
          </g>
        );
      })}
    </svg>
  );
}
