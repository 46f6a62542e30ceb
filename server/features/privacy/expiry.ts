import type { ExpiryForecast } from '../../core/privacy.js';
import { count } from '../../core/text.js';
import { DAY } from '../../core/time.js';
import { audit } from '../../platform/audit.js';
import { lockProject } from '../../platform/database/projects.js';
import { atomically, type Scope } from '../../platform/database/scope.js';
import { listVersions, runDetectors } from '../detection/index.js';
import { eraseContent } from './queries/erasure.js';
import {
  countDue,
  deleteRejections,
  deleteWaitingReceipts,
  selectDue,
  selectHolders,
} from './queries/expiry.js';
import { privacyOf } from './settings.js';

const BATCH = 500;

function cutOff(days: number, now: Date): Date {
  return new Date(now.getTime() - days * DAY);
}

/** Removes the content that is past the retention period, and returns the number of interactions. */
export async function expireContent(scope: Scope, now = new Date()): Promise<number> {
  let total = 0;
  for (let expired; (expired = await expireBatch(scope, now));) total += expired;
  return total;
}

async function expireBatch(scope: Scope, now: Date): Promise<number> {
  const { expire_days } = await privacyOf(scope);
  if (expire_days === null) return 0;
  const before = cutOff(expire_days, now);
  const due = (await selectDue(scope.db, scope.project.id, before, BATCH)).map(({ revision }) => revision);
  await judgeBeforeExpiry(scope, due);

  return atomically(scope, async (inner) => {
    const { db, project } = inner;
    await lockProject(db, project.id, 'interactions');
    await deleteWaitingReceipts(db, project.id, before);
    await deleteRejections(db, project.id, before);
    if (!due.length) return 0;
    // A label, a revision or another setting may have come in the meantime.
    await lockProject(db, project.id, 'labels');
    if ((await privacyOf(inner)).expire_days !== expire_days) return 0;
    const still = await selectDue(db, project.id, before, BATCH);
    const heads = still.filter(({ revision }) => due.includes(revision)).map(({ head }) => head);
    if (!heads.length) return 0;
    await eraseContent(db, project.id, heads, true);
    await audit(inner, 'expired the content of', count(heads.length, 'interaction'));
    return heads.length;
  });
}

/** Rates are computed from results, so each live version judges the revisions before their content is removed. */
async function judgeBeforeExpiry(scope: Scope, revisionIds: number[]): Promise<void> {
  if (!revisionIds.length) return;
  const live = (await listVersions(scope)).filter((version) => version.live);
  await runDetectors(scope, live, revisionIds);
}

/** What a retention period of so many days means for the content that is stored now. */
export async function expiryForecast(
  { db, project }: Scope,
  days: number,
  now = new Date(),
): Promise<ExpiryForecast> {
  const before = cutOff(days, now);
  return { due: await countDue(db, project.id, before), held: await selectHolders(db, project.id, before) };
}
