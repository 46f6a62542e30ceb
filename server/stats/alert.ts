import { binomialTail } from './interval.js';

const MIN_WINDOW = 20;
const MIN_EVENTS = 5;
const SIGNIFICANCE = 0.01;

type AlertState = 'tooFew' | 'firing' | 'ok' | 'unknown';

/**
 * Whether one window's verdicts show, beyond chance, a share of flags above `rateLimit` or a share of decided
 * interactions below `coverageFloor`. A low rate proves nothing while evidence is missing, so it is then
 * unknown.
 */
export function alertStates(
  { flag, passed, abstain }: Record<'flag' | 'passed' | 'abstain', number>,
  { rateLimit, coverageFloor }: Record<'rateLimit' | 'coverageFloor', number>,
): { rate: AlertState; coverage: AlertState; rateP: number | null; coverageP: number | null } {
  const n = flag + passed + abstain;
  const test = (x: number, limit: number): [AlertState, number | null] => {
    const p = n ? binomialTail(x, n, limit) : null;
    if (p === null || n < MIN_WINDOW) return ['tooFew', p];
    return [x >= MIN_EVENTS && p <= SIGNIFICANCE ? 'firing' : 'ok', p];
  };
  const [rate, rateP] = test(flag, rateLimit);
  const [coverage, coverageP] = test(abstain, 1 - coverageFloor);
  return { rate: rate === 'ok' && coverage === 'firing' ? 'unknown' : rate, coverage, rateP, coverageP };
}
