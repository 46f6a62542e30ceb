// Which of the edits that were tried are worth showing: the best for each group of mistakes, unless chance explains it.
import type { Verdict } from '../../../core/result.js';
import { binomialTail } from '../../../stats/interval.js';
import { isRight } from '../halves.js';
import type { Edit } from './edit.js';
import type { Scored } from './threshold-edit.js';

/** How many more interactions an edit must mend than it harms. */
export const MIN_GAIN = 3;
const MAX_SUGGESTIONS = 8;

/**
 * Where two edits mend the same mistakes, `weight` favours the one that explains them over the one that hides them.
 * `chance` is the most that is allowed. It is lower where many edits of the kind are tried.
 */
const KINDS: Record<Edit['kind'], { weight: number; chance: number }> = {
  state: { weight: 1, chance: 0.005 },
  tool: { weight: 1, chance: 0.005 },
  removal: { weight: 0.95, chance: 0.005 },
  field: { weight: 0.9, chance: 0.001 },
  claim: { weight: 0.8, chance: 0.001 },
  ignore: { weight: 0.7, chance: 0.001 },
  threshold: { weight: 0.6, chance: 0.002 },
};

/** Edits that are made together, and the verdicts that they give on the examples. */
export interface Attempt {
  edits: [Edit, ...Edit[]];
  verdicts: Verdict[];
  /** What the later edits gain without the first. The first gets no credit for that in the ranking. */
  netOfRest?: number;
}

/** An abstention that becomes the wrong verdict does harm too. */
export function gainOf(examples: Scored[], verdicts: Verdict[]) {
  const [fixed, harmed]: [number[], number[]] = [[], []];
  examples.forEach(({ label, result: { verdict: before } }, index) => {
    const after = verdicts[index] ?? before;
    if (after === before) return;
    if (isRight(after, label)) {
      if (!isRight(before, label)) fixed.push(index);
    } else if (isRight(before, label) || (isDecided(after) && !isDecided(before))) harmed.push(index);
  });
  const net = fixed.length - harmed.length;
  return { fixed, harmed, net, isWorthwhile: net >= MIN_GAIN && fixed.length >= 2 * harmed.length };
}

const isDecided = (verdict: Verdict) => verdict !== 'insufficient_evidence' && verdict !== 'error';

function logChoose(n: number, k: number): number {
  let sum = 0;
  for (let i = 1; i <= k; i++) sum += Math.log((n - k + i) / i);
  return sum;
}

/** Fisher's exact test: the chance that the first group holds this many hits or more, if both groups are alike. */
function chanceOf(hits: number, size: number, otherHits: number, otherSize: number): number {
  const allHits = hits + otherHits;
  const ways = logChoose(size + otherSize, allHits);
  let chance = 0;
  for (let k = hits; k <= Math.min(size, allHits); k++)
    chance += Math.exp(logChoose(size, k) + logChoose(otherSize, allHits - k) - ways);
  return chance;
}

/**
 * Some labels are wrong, and an edit can fit those by luck. So what it newly flags must be labelled a failure far more
 * often than what stays unflagged after all the chosen edits, or the same the other way round. Where the rule
 * abstained on all that it moves, it is enough to do far better than a coin.
 */
function luckOf(examples: Scored[], attempt: Attempt, chosen: Attempt[]): number {
  const { fixed, harmed } = gainOf(examples, attempt.verdicts);
  const moved = new Set([...fixed, ...harmed]);
  const final = examples.map(({ result: { verdict } }, at) => {
    return chosen.find(({ verdicts }) => verdicts[at] !== verdict)?.verdicts[at] ?? verdict;
  });
  const chances = (['unsupported', 'supported'] as const).map((label) => {
    const own = examples.filter((_, at) => moved.has(at) && isRight(attempt.verdicts[at] ?? 'error', label));
    const others = examples.filter((_, at) => {
      const verdict = final[at] ?? 'error';
      return !moved.has(at) && isDecided(verdict) && !isRight(verdict, label);
    });
    const hits = (group: Scored[]) => group.filter((one) => one.label === label).length;
    return chanceOf(hits(own), own.length, hits(others), others.length);
  });
  const abstained = [...moved].every((at) => examples[at]?.result.verdict === 'insufficient_evidence');
  return Math.min(...chances, abstained ? binomialTail(fixed.length, moved.size, 0.5) : 1);
}

export function selectAttempts(examples: Scored[], attempts: Attempt[]): Attempt[] {
  const ranked = attempts
    .map((attempt) => ({
      ...attempt,
      ...gainOf(examples, attempt.verdicts),
      ...KINDS[attempt.edits[0].kind],
    }))
    .filter(({ isWorthwhile }) => isWorthwhile)
    .map((one) => ({ ...one, merit: (one.net - Math.max(0, one.netOfRest ?? 0)) * one.weight }))
    .sort((a, b) => b.merit - a.merit || a.edits.length - b.edits.length);
  const mended = new Set<number>();
  let chosen = ranked.filter(({ fixed, harmed }) => {
    const fresh = fixed.filter((index) => !mended.has(index)).length;
    if (fresh - harmed.length < MIN_GAIN || fresh <= fixed.length / 2) return false;
    for (const index of fixed) mended.add(index);
    return true;
  });
  // An edit that is dropped leaves its mistakes, which may make the next one look like luck.
  for (let size = Infinity; chosen.length < size;) {
    size = chosen.length;
    chosen = chosen.filter((one, _, all) => luckOf(examples, one, all) <= one.chance);
  }
  return chosen.slice(0, MAX_SUGGESTIONS);
}
