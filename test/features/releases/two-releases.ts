import { compareReleases } from '../../../server/features/releases/compare.js';
import { createQueue } from '../../../server/features/review/new-queue.js';
import { addLabels, addRecords, chat, range, refund } from '../../support/records.js';

/** What an agent can do, with the true label. The built-in detector is right only about some. */
const KINDS = {
  fine: ['supported', (id, fields) => refund(id, 'completed', fields)],
  caught: ['unsupported', (id, fields) => refund(id, 'failed', fields), 'tool_failed'],
  missed: ['unsupported', (id, fields) => chat(id, 'The money is yours again.', fields), 'no_action'],
  alarm: ['supported', (id, fields) => refund(id, 'failed', fields)],
  unlogged: ['insufficient_evidence', (id, fields) => refund(id, 'completed', fields)],
};

/** Stores releases given as `{name: {kind: count}}`. `fields` gets a record's release, kind and place. */
export async function withReleases(scope, releases, fields = () => ({})) {
  const truth = new Map();
  async function add(more) {
    const records = Object.entries(more).flatMap(([release, counts]) =>
      Object.entries(counts)
        .flatMap(([kind, n]) => range(n).map(() => kind))
        .map((kind, place) => {
          const [[label, make, reason], id] = [KINDS[kind], `run-${truth.size}`];
          truth.set(id, { interaction: id, label, reason, release });
          return make(id, { release, ...fields(release, kind, place) });
        }),
    );
    await addRecords(scope, records);
  }
  await add(releases);
  const [a, b] = Object.keys(releases);
  return {
    scope,
    truth,
    add,
    compare: async (request) => (await compareReleases(scope, { a, b, ...request })).verdict,
    draw: async (request) =>
      (await createQueue(scope, { strategy: 'stratified', releases: [a, b], seed: 1, ...request })).items,
    label: (ids = [...truth.keys()]) =>
      addLabels(
        scope,
        ids.map((id) => ({ ...truth.get(id), release: undefined })),
      ),
  };
}

/** The first fails in 20%, nearly all unseen. The second fails in 4%, and is flagged more often. */
export const MISLEADING = {
  old: { fine: 320, missed: 72, caught: 8 },
  new: { fine: 324, alarm: 60, caught: 16 },
};
