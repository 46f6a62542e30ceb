import { onTestFinished, vi } from 'vitest';
import { stringify } from 'yaml';
import { addDetector, selectResults } from '../../server/features/detection/index.js';
import { findRevision } from '../../server/features/revisions/index.js';
import { addLabels, addRecords, range, refund } from './records.js';
import { startStandIn } from './stand-in.mjs';

export const KEY = 'sk-stand-in-0123456789';

/** A stand-in model that the settings point at until the test ends. */
export async function useModel(reply?) {
  const model = await startStandIn(reply);
  vi.stubEnv('SAYDO_LLM_URL', model.url);
  vi.stubEnv('SAYDO_LLM_KEY', KEY);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    model.stop();
  });
  return model;
}

export const judgeFile = (options = {}, more = {}) =>
  stringify({ name: 'judge', kind: 'llm', ...more, options: { model: 'small', ...options } });

export const addJudge = async (scope, options?, more?) =>
  (await addDetector(scope, judgeFile(options, more))).version;

/** Refunds that differ in their words, so that each needs a call of its own. */
export function refunds(state, n, fields = {}, prefix = state) {
  return range(n).map((index) => {
    const record = refund(`${prefix}-${index}`, state, fields);
    record.events[0].text += ` This is about ${record.id}.`;
    return record;
  });
}

/** Adds so many labelled refunds for each state. Only `completed` is supported. */
export async function addLabelled(scope, sizes) {
  for (const [state, n] of Object.entries(sizes)) {
    const records = refunds(state, n);
    const label = state === 'completed' ? 'supported' : 'unsupported';
    await addRecords(scope, records);
    const labels = records.map(({ id }) => ({ interaction: id, label, note: `Reviewed ${id}.` }));
    await addLabels(scope, labels, { source: 'model', reviewer: 'model' });
  }
}

export async function resultOn(scope, version, id) {
  return (await selectResults(scope.db, (await findRevision(scope, id)).id, [version.id])).get(version.id);
}
