import { PAGE_SIZE } from '../../../core/fields.js';
import type { Db } from '../../../platform/database/database.js';
import type { AlertChange, AlertName, AlertWindow } from '../alert.js';
import { selectWindows } from './windows.js';

export async function insertChange(
  db: Db,
  windowId: number,
  { alert, state }: Pick<AlertChange, 'alert' | 'state'>,
): Promise<void> {
  await db.insertInto('alert_changes').values({ window_id: windowId, alert, state }).execute();
}

function changes(db: Db) {
  return db.selectFrom('alert_changes as c').innerJoin('alert_windows as w', 'w.id', 'c.window_id');
}

/** A detector's alerts that are firing, each with the time when it began to. */
export async function selectFiring(
  db: Db,
  projectId: number,
  detector: string,
): Promise<Map<AlertName, Date>> {
  const latest = await changes(db)
    .distinctOn('c.alert')
    .select(['c.alert', 'c.state', 'c.at'])
    .where('w.project_id', '=', projectId)
    .where('w.detector', '=', detector)
    .orderBy('c.alert')
    .orderBy('c.id', 'desc')
    .execute();
  return new Map(latest.filter(({ state }) => state === 'firing').map(({ alert, at }) => [alert, at]));
}

/** Whether an alert was switched off while it fired on this window. */
export async function wasSwitchedOff(db: Db, windowId: number): Promise<boolean> {
  const own = db.selectFrom('alert_changes').select('id').where('window_id', '=', windowId);
  return Boolean(await own.where('state', '=', 'off').executeTakeFirst());
}

async function withWindows(db: Db, rows: (Omit<AlertChange, 'window'> & { window_id: number })[]) {
  const windows = await selectWindows(
    db,
    rows.map(({ window_id }) => window_id),
  );
  return rows.map(({ window_id, ...change }): AlertChange => ({
    ...change,
    window: windows.get(window_id) as AlertWindow,
  }));
}

const COLUMNS = ['c.id', 'c.alert', 'c.state', 'c.at', 'c.window_id'] as const;

/** Newest first. */
export async function selectChanges(db: Db, projectId: number, page: number) {
  const own = changes(db).where('w.project_id', '=', projectId);
  const { total } = await own.select(db.fn.countAll<number>().as('total')).executeTakeFirstOrThrow();
  const rows = await own
    .select(COLUMNS)
    .orderBy('c.id', 'desc')
    .limit(PAGE_SIZE)
    .offset((page - 1) * PAGE_SIZE)
    .execute();
  return { total, changes: await withWindows(db, rows) };
}

export async function selectChange(db: Db, id: number): Promise<AlertChange> {
  const [change] = await withWindows(db, await changes(db).select(COLUMNS).where('c.id', '=', id).execute());
  return change as AlertChange;
}
