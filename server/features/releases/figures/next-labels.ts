// What to label next, and what difference that could show.
import { detectable } from '../../../stats/difference.js';
import { drawTotal, isOfRelease } from '../../evaluation/index.js';
import type { ReleaseComparison, ReleaseFigures } from '../comparison.js';
import { both, type Both, type ReleasePart, type ReleaseSample } from '../sample.js';

const SIZES = [100, 200, 400, 800, 1600];
/** A first queue should show a difference of this size, or the one that is seen if it is larger. */
const WORTH_FINDING = 0.1;
/** A further queue has to take a quarter off the difference that the labels so far could show. */
const PROGRESS = 0.75;
/** Without labels, a failure rate is taken to be at least this, because detectors miss failures. */
const LEAST_RATE = 0.02;

/** The newest open queue that was drawn for these two releases, if it has items left. */
export function openQueue({ draws, releases }: ReleaseSample): { queue: string; size: number } | undefined {
  const frames = ({ frame, rows }: ReleasePart, at: number) =>
    [...frame, ...rows.flatMap(({ drawn }) => drawn ?? [])].some(({ strata }) =>
      isOfRelease(strata[at] ?? null),
    );
  const draw = draws.findLast(
    (one, at) => !one.closed && drawTotal(one, 'open') > 0 && releases.every((part) => frames(part, at)),
  );
  return draw && { queue: draw.queue, size: drawTotal(draw, 'open') };
}

/** `seen` is the difference so far. Null if there is nothing left to label. */
export function nextLabels(
  sample: ReleaseSample,
  sides: Both<ReleaseFigures>,
  seen: number,
): ReleaseComparison['next'] {
  const rates = sides.map(
    ({ failed_share, flagged_rate }) => failed_share?.value ?? flagged_rate ?? WORTH_FINDING,
  );
  const rate = Math.min(0.5, Math.max(LEAST_RATE, Math.min(...rates)));
  const detects = (labelsOf: (side: ReleaseFigures, other: ReleaseFigures) => number) =>
    detectable(
      rate,
      both(sides, (side, index) => Math.max(1, Math.min(side.n, labelsOf(side, sides[index ? 0 : 1])))),
    );

  const open = openQueue(sample);
  if (open)
    return { action: 'finish', ...open, detects: detects(({ labels }) => labels.counted + open.size / 2) };
  if (sides.every(({ n, labels }) => labels.counted >= n) || sides.some(({ n }) => !n)) return null;

  // A new draw is independent of the earlier ones, so some of its items have a label already.
  const options = [...new Set(SIZES.map((size) => Math.min(size, sides[0].n + sides[1].n)))].map((size) => ({
    size,
    detects: detects(
      ({ n, labels: { counted } }, other) => counted + Math.max(size / 2, size - other.n) * (1 - counted / n),
    ),
  }));
  const goal = Math.min(
    Math.max(Math.abs(seen), WORTH_FINDING),
    PROGRESS * detects(({ labels }) => labels.counted),
  );
  const chosen = options.find((one) => one.detects <= goal) ?? (options.at(-1) as (typeof options)[number]);
  return { action: 'draw', ...chosen, options };
}
