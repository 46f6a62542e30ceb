import { scaleLinear } from 'd3-scale';
import { percent } from '../../server/core/text.js';
import type { Block } from '../../server/features/evaluation/evaluation.js';
import { spanOf } from '../../server/stats/histogram.js';

const [WIDTH, HEIGHT] = [480, 300];
const [TOP, BOTTOM] = [24, HEIGHT - 44];
const AXIS = (TOP + BOTTOM) / 2;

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
  const [start, end] = spanOf(bins);
  const x = scaleLinear([start, end], [24, WIDTH - 24]).clamp(true);
  const ticks = [...bins.filter((_, bin) => bin % 5 === 0).map(({ from }) => from), end];
  const bars = bins.map((bin, index) => ({ ...bin, to: bins[index + 1]?.from ?? end }));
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
        {ticks.map((tick) => (
          <>
            <line class="gridline" x1={x(tick)} x2={x(tick)} y1={TOP} y2={BOTTOM} />
            <text x={x(tick)} y={BOTTOM + 18} text-anchor="middle">
              {tick}
            </text>
          </>
        ))}
        <line class="gridline" x1={x(start)} x2={x(end)} y1={AXIS} y2={AXIS} />
        <text x={WIDTH / 2} y={HEIGHT - 6} text-anchor="middle">
          Score
        </text>
        {halves.map(({ label, tone, up, total, most }) => (
          <g class={tone}>
            {bars
              .filter((bin) => bin[label])
              .map(({ from, to, [label]: size }) => {
                const height = Math.max(2, (size / most) * (AXIS - TOP - 1));
                return (
                  <rect
                    x={(x(from) + 1).toFixed(1)}
                    y={(up ? AXIS - 1 - height : AXIS + 1).toFixed(1)}
                    width={(x(to) - x(from) - 2).toFixed(1)}
                    height={height.toFixed(1)}
                    rx="2"
                    data-threshold={from}
                  >
                    <title>{`Score ${from === start ? 0 : from} to ${to === end ? 1 : to}: ${Math.round(size).toLocaleString('en')} ${label}, ${percent(size / total)} of them`}</title>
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
              text-anchor={
                x(threshold) > 0.7 * WIDTH ? 'end' : x(threshold) < 0.3 * WIDTH ? 'start' : 'middle'
              }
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
        <span>
          Each half has its own scale. Abstentions are left out.
          {end - start < 1 && ' The outer bars include any scores beyond the axis.'}
        </span>
      </figcaption>
    </figure>
  );
}
