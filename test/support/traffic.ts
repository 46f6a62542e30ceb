import { importScores } from '../../server/features/ingest/import-scores.js';
import { createQueue } from '../../server/features/review/new-queue.js';
import { addLabels, addRecords, chat, file, range } from './records.js';

/** Seeded numbers from 0 up to 1 (mulberry32). */
export function seeded(seed) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** Interactions of known truth, judged by a detector whose scores for failures lie `skill` deviations higher. */
export function traffic(size, { seed = 1, failing = 0.04, skill = 2.8 } = {}) {
  const random = seeded(seed);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  return range(size).map((index) => {
    const claims = random() >= 0.1;
    const fails = claims && random() < failing;
    const score = claims ? Math.round(1000 / (1 + Math.exp(2.3 - normal() - (fails ? skill : 0)))) / 1000 : 0;
    const decided = score >= 0.5 ? 'unsupported' : 'supported';
    const verdict = !claims ? 'no_claim' : random() < 0.03 ? 'insufficient_evidence' : decided;
    return { interaction: `t${index}`, label: fails ? 'unsupported' : 'supported', verdict, score };
  });
}

export function truthOf(rows, flags = ({ verdict }) => verdict === 'unsupported') {
  const failures = rows.filter(({ label }) => label === 'unsupported');
  const caught = failures.filter(flags).length;
  return { precision: caught / rows.filter(flags).length, recall: caught / failures.length };
}

export const resultOf = ({ interaction, verdict, score }) => ({ interaction, verdict, score });
export const holds = ({ low, high }, truth) => low <= truth && truth <= high;
export const mean = (values) => values.reduce((sum, value) => sum + Number(value), 0) / values.length;

/** Stores the rows as interactions and as the results of `judge`. `label` gives interactions their true labels. */
export async function judged(scope, first, fields = () => ({})) {
  const truth = new Map();
  async function add(rows) {
    await addRecords(
      scope,
      rows.map(({ interaction }, index) => chat(interaction, undefined, fields(index))),
    );
    const results = file(rows.map(resultOf));
    const { version } = await importScores(scope, results, { name: 'judge', append: truth.size > 0 });
    for (const { interaction, label } of rows) truth.set(interaction, label);
    return version;
  }
  return {
    scope,
    add,
    judge: await add(first),
    draw: async (request) =>
      (await createQueue(scope, { strategy: 'stratified', detector: 'judge', seed: 1, ...request })).items,
    label: (ids) =>
      addLabels(
        scope,
        ids.map((interaction) => ({ interaction, label: truth.get(interaction) })),
      ),
  };
}
