export async function seconds(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

export const quantile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];

export const median = (values) => quantile(values, 0.5);

export const number = (value) => value.toLocaleString('en', { maximumSignificantDigits: 3 });

export const duration = (time) => (time < 1 ? `${number(time * 1000)} ms` : `${number(time)} s`);

export function heading(text) {
  console.log(`\n${text}`);
}

/** One line: a figure, and with a target whether it is met. */
export function report(name, figure, { value, unit = '×', atMost, atLeast } = {}) {
  const limit = atMost ?? atLeast;
  const met = atMost === undefined ? value >= atLeast : value <= atMost;
  const ratio = value === undefined ? '' : `${number(value)}${unit}`;
  const target =
    limit === undefined ? '' : `${met ? 'met' : 'MISSED'}: ${atMost ? '≤' : '≥'} ${limit}${unit}`;
  console.log(`  ${name.padEnd(44)} ${figure.padEnd(34)} ${ratio.padEnd(9)} ${target}`.trimEnd());
}
