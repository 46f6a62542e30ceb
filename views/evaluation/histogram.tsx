import { scaleLinear } from 'd3-scale';
import { percent } from '../../server/core/text.js';
import type { Block } from '../../server/features/evaluation/evaluation.js';

const [WIDTH, HEIGHT] = [480, 300];
const [TOP, BOTTOM] = [24, HEIGHT - 44];
const AXIS = (TOP + BOTTOM) / 2;
const x = scaleLinear([0, 1], [20, WIDTH - 20]);
const TICKS = [0, 0.25, 0.5, 0.75, 1];

const HALVES = [
  { label: 'unsupported', tone: 'bad', up: true },
  { label: 'supported', tone: 'good', up: false },
] as const;

/** Failures above the axis and the rest below. Each half has its own scale, or rare failures would not show. */
export function Histogram({
  bins,
  detector,
  threshold,
}: {
  bins: Block['histogram'];
  detector: string;
  threshold: number | null;
}) {
  const step = 1 / bins.length;
  const halves = HALVES.map((half) => {
    const sizes = bins.map((bin) => bin[half.label]);
    return { ...half, total: sizes.reduce((sum, size) => sum + size, 0), most: Math.max(...sizes) };
  });
  return (
    <figure>
      <svg
        class="chart"
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        role="img"
        aria-label={`Scores of ${detector} by label`}
      >
        {TICKS.map((tick) => (
          <>
            <line class="gridline" x1={x(tick)} x2={x(tick)} y1={TOP} y2={BOTTOM} />
            <text x={x(tick)} y={BOTTOM + 18} text-anchor="middle">
              {tick}
            </text>
          </>
        ))}
        <line class="gridline" x1={x(0)} x2={x(1)} y1={AXIS} y2={AXIS} />
        <text x={x(0.5)} y={HEIGHT - 6} text-anchor="middle">
          Score
        </text>
        {halves.map(({ label, tone, up, total, most }) => (
          <g class={tone}>
            {bins
              .filter((bin) => bin[label])
              .map(({ from, [label]: size }) => {
                const height = Math.max(2, (size / most) * (AXIS - TOP - 1));
                return (
                  <rect
                    x={(x(from) + 1).toFixed(1)}
                    y={(up ? AXIS - 1 - height : AXIS + 1).toFixed(1)}
                    width={(x(step) - x(0) - 2).toFixed(1)}
                    height={height.toFixed(1)}
                    rx="2"
                    data-threshold={from}
                  >
                    <title>{`Score ${from.toFixed(2)} to ${(from + step).toFixed(2)}: ${Math.round(size).toLocaleString('en')} ${label}, ${percent(size / total)} of them`}</title>
                  </rect>
                );
              })}
          </g>
        ))}
        {threshold !== null && (
          <>
            <line class="cut" x1={x(threshold)} x2={x(threshold)} y1={TOP - 4} y2={BOTTOM} />
            <text
              x={x(threshold)}
              y={TOP - 10}
              text-anchor={threshold > 0.8 ? 'end' : threshold < 0.2 ? 'start' : 'middle'}
            >
              Flagged from {threshold}
            </text>
          </>
        )}
      </svg>
      <figcaption class="row small muted">
        {halves.map(({ label, tone, up, total }) => (
          <span class={`key ${tone}`}>
            {up ? 'Above' : 'Below'}: {Math.round(total).toLocaleString('en')} {label}
          </span>
        ))}
        <span>Each half has its own scale. Abstentions are left out.</span>
      </figcaption>
    </figure>
  );
}
