import { scaleLinear } from 'd3-scale';
import { versionName } from '../../server/core/names.js';
import { count, excerpt, percent } from '../../server/core/text.js';
import { describeTime, HOUR } from '../../server/core/time.js';
import { ratesOf } from '../../server/features/detection/index.js';
import { describeInterval } from '../../server/features/evaluation/index.js';
import type { Point, MonitorData } from '../../server/features/monitoring/monitor.js';
import { shortTime } from '../../server/features/monitoring/periods.js';
import { usePaths } from '../shared/layout-context.js';

// Heights are in pixels and widths in percent, so that the text keeps its size in any window.
const [TOP, BOTTOM, BARS, HEIGHT] = [36, 262, 306, 328];
const GAP = 26;
const LABELS = 7;

const SERIES = [
  { rate: 'evidence_coverage', name: 'Evidence coverage', claim: 'undecided', tone: 'coverage' },
  { rate: 'unsupported_rate', name: 'Unsupported rate', claim: 'unsupported', tone: 'unsupported' },
] as const;

const dayFormat = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short', timeZone: 'UTC' });

/** One axis for both rates. Where they lie far apart its empty middle is cut out, so that each shows its changes. */
function axisOf(low: number[], high: number[]) {
  const [, top = 1] = scaleLinear()
    .domain([0, Math.max(0.02, ...low)])
    .nice(3)
    .domain();
  const [floor = 0] = scaleLinear()
    .domain([Math.min(0.98, ...high), 1])
    .nice(2)
    .domain();
  if (floor - top < 0.25) return { y: scaleLinear([0, 1], [BOTTOM, TOP]), ticks: [0, 0.25, 0.5, 0.75, 1] };
  const cut = TOP + 0.36 * (BOTTOM - TOP);
  return {
    y: scaleLinear([0, top, floor, 1], [BOTTOM, cut + GAP / 2, cut - GAP / 2, TOP]),
    ticks: [0, top / 2, top, floor, (floor + 1) / 2, 1],
    cut,
  };
}

/** Stretches of time in which one release made most claims. A step without claims continues the stretch. */
function stretchesOf(points: Point[]) {
  const stretches: { release: string | null; from: number; to: number }[] = [];
  points.forEach(({ release, claims }, index) => {
    const last = stretches.at(-1);
    if (last && (!claims || last.release === release)) last.to = index + 1;
    else if (claims) stretches.push({ release, from: index, to: index + 1 });
  });
  return stretches;
}

/** Both rates over time, above the number of claims. Each point and bar opens its interactions. */
export function RatesChart({ version, period, points, changes, corrected, breakdowns }: MonitorData) {
  const paths = usePaths();
  const x = (steps: number) => `${((100 * steps) / points.length).toFixed(2)}%`;
  const stepsTo = (time: Date) => (+time - +period.from) / period.step;
  const values = (rate: (typeof SERIES)[number]['rate']) =>
    points.flatMap((point) => ratesOf(point)[rate] ?? []);
  const { y, ticks, cut } = axisOf(
    [...values('unsupported_rate'), ...corrected.draws.map(({ high }) => high)],
    values('evidence_coverage'),
  );
  const at = (share: number) => y(share).toFixed(1);
  const most = Math.max(1, ...points.map(({ claims }) => claims));
  const every = Math.ceil(points.length / LABELS);
  const nameOf = ({ start }: Point) =>
    period.step === HOUR ? start.toISOString().slice(11, 16) : dayFormat.format(start);
  const describe = (point: Point) => {
    const rates = SERIES.toReversed().map(
      ({ rate, name }) => `${name.toLowerCase()} ${percent(ratesOf(point)[rate] ?? 0)}`,
    );
    return `${nameOf(point)}: ${[count(point.claims, 'claim'), ...rates].join(', ')}`;
  };
  const open = (point: Point, claim: 'any' | 'unsupported' | 'undecided') =>
    paths.interactions({
      detector: versionName(version),
      from: shortTime(point.start),
      to: shortTime(+point.start + period.step),
      claim: claim !== 'any' && point[claim] ? claim : 'any',
    });
  const toneOf = (release: string) => {
    const [worse] = breakdowns.release.groups.find(({ group }) => group === release)?.worse ?? [];
    return worse ? { unsupported: 'bad', undecided: 'warn' }[worse] : '';
  };

  return (
    <svg
      class={`chart rates${points.length > 40 ? ' dense' : ''}`}
      height={HEIGHT}
      role="group"
      aria-label="Unsupported rate and evidence coverage over time"
    >
      {stretchesOf(points).map(
        ({ release, from, to }) =>
          release !== null && (
            <svg class={`stretch ${toneOf(release)}`} x={x(from)} width={x(to - from)} height={BARS}>
              <rect width="100%" height="100%" />
              <line x1="0" x2="0" y1="0" y2="100%" />
              {/* HTML, to get an ellipsis. Without one, a truncated version number looks like a different version. */}
              <foreignObject width="100%" height="24">
                <span class="clip" title={`Release ${release}`}>
                  {excerpt(release, 40)}
                </span>
              </foreignObject>
            </svg>
          ),
      )}
      {ticks.map((tick) => (
        <>
          <line class="gridline" x1="0" x2="100%" y1={at(tick)} y2={at(tick)} />
          <text x="-8" y={y(tick) + 4} text-anchor="end">
            {Number((tick * 100).toFixed(1))}%
          </text>
        </>
      ))}
      {cut && <path class="axis-cut" d={`M-30 ${cut} l16 -4 M-30 ${cut + 4} l16 -4`} />}
      <text x="-8" y={BARS - 4} text-anchor="end">
        Claims
      </text>
      {corrected.draws.map((draw) => {
        const [from, to] = [Math.floor(stepsTo(draw.first)), Math.floor(stepsTo(draw.last)) + 1];
        return (
          <a class="corrected" href={paths.at('queues', draw.queue)}>
            <title>{`Corrected rate from ${draw.queue}: ${percent(draw.value)} (${describeInterval(draw)})`}</title>
            <rect
              x={x(from)}
              width={x(to - from)}
              y={at(draw.high)}
              height={(y(draw.low) - y(draw.high)).toFixed(1)}
            />
            <line x1={x(from)} x2={x(to)} y1={at(draw.value)} y2={at(draw.value)} />
          </a>
        );
      })}
      {changes
        .filter((change) => change.at < period.to)
        .map((change) => (
          <g class="change">
            <title>{`${versionName(change)} went live, ${describeTime(change.at)}`}</title>
            <line x1={x(stepsTo(change.at))} x2={x(stepsTo(change.at))} y1="22" y2={BARS} />
            <text x={x(stepsTo(change.at))} y="32" dx="-4" text-anchor="end">
              @{change.number}
            </text>
          </g>
        ))}
      {points.map((point, index) => (
        <>
          {point.claims > 0 && (
            <a class="volume" href={open(point, 'any')}>
              <title>{describe(point)}</title>
              <rect
                x={x(index + 0.15)}
                width={x(0.7)}
                y={(BARS - 2 - (26 * point.claims) / most).toFixed(1)}
                height={(2 + (26 * point.claims) / most).toFixed(1)}
                rx="2"
              />
            </a>
          )}
          {index % every === 0 && (
            <text
              class={index % (2 * every) ? 'minor' : undefined}
              x={x(index + 0.5)}
              y={HEIGHT - 5}
              text-anchor="middle"
            >
              {nameOf(point)}
            </text>
          )}
        </>
      ))}
      {SERIES.map(({ rate, claim, tone }) => {
        const heights = points
          .map((point) => ratesOf(point)[rate])
          .map((share) => share !== null && at(share));
        return (
          <g class={tone}>
            {heights.map((height, index) => {
              const before = heights[index - 1];
              return (
                height &&
                before && (
                  <line class="trend" x1={x(index - 0.5)} x2={x(index + 0.5)} y1={before} y2={height} />
                )
              );
            })}
            {points.map(
              (point, index) =>
                heights[index] && (
                  <a href={open(point, claim)}>
                    <title>{`${describe(point)}. Opens ${point[claim] ? `the ${claim} ones` : 'them all'}.`}</title>
                    <circle class="reach" cx={x(index + 0.5)} cy={heights[index]} r="12" />
                    <circle class="dot" cx={x(index + 0.5)} cy={heights[index]} r="4.5" />
                  </a>
                ),
            )}
          </g>
        );
      })}
    </svg>
  );
}
