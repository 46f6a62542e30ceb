import { findVersion } from '../../server/features/detection/versions.js';
import { rates } from '../../server/features/monitoring/rates.js';
import { refund } from './records.js';

/** A refund that is claimed, although the tool's result was lost. */
export function lostResult(id, fields = {}) {
  const record = refund(id, 'completed', fields);
  return { ...record, events: record.events.filter(({ type }) => type !== 'tool_result') };
}

/** A refund that is claimed with no call at all. */
export function noCall(id, fields = {}, text = 'Your refund is complete.') {
  const [asking, , , claim] = refund(id).events;
  return { id, ...fields, events: [asking, { ...claim, text }] };
}

export const on = (day, fields = {}) => ({ started_at: `2026-03-${day}T10:00:00Z`, ...fields });

/** Each row as `[group, claims, unsupported rate, evidence coverage]`. */
export async function rateRows(scope, by?, span?, detector = 'completion') {
  return (await rates(scope, await findVersion(scope, detector), by, span)).map((row) =>
    Object.values(row).slice(0, 4),
  );
}
