import { check } from '../../dist/server/index.js';
import { duration, heading, median, report } from './support/figures.mjs';
import { records } from './support/records.mjs';

function medianSeconds(inputs) {
  return median(
    inputs.map((input) => {
      const start = performance.now();
      check(input);
      return (performance.now() - start) / 1000;
    }),
  );
}

/** Ten conversations, one after the other. */
function joined(all, first) {
  const parts = Array.from({ length: 10 }, (_, n) => all[(first + n * 37) % all.length]);
  const list = parts[0].events ? 'events' : 'messages';
  return { ...parts[0], [list]: parts.flatMap((part) => part[list]) };
}

export async function measure(options) {
  heading('check()');
  const all = records(options);
  const take = (first, length) => Array.from({ length }, (_, n) => all[(first + n) % all.length]);
  medianSeconds(take(0, 3000));
  const one = medianSeconds(take(3000, 3000));
  const ten = medianSeconds(Array.from({ length: 400 }, (_, n) => joined(all, 6000 + n)));
  report('One interaction', 'median', { value: one * 1000, unit: ' ms', atMost: 1 });
  report('Ten times the events', duration(ten), { value: ten / one, atMost: 15 });
}
