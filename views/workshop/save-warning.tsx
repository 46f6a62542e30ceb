import { versionName } from '../../server/core/names.js';
import type { SaveWarning } from '../../server/features/workshop/save-edit.js';
import { Diff } from '../shared/diff.js';

/** Its button is the only way to save while it shows. */
export function SaveWarningNotice({ subject, origin, diff, remote }: SaveWarning) {
  return (
    <div class="notice warn stack save-warning">
      {diff ? (
        <>
          <p>
            <b>{subject} already exists</b>, and this edit{' '}
            {origin ? `started from ${versionName(origin)}` : 'did not start from it'}. The new version would
            drop the lines marked −. Copy any that you want to keep.
          </p>
          <Diff lines={diff} />
        </>
      ) : (
        <p>
          <b>A new name makes a second detector.</b> {subject} would be {remote ? 'added' : 'live at once'},
          and {origin?.name} would stay as it is. For a new version of {origin?.name}, keep its name.
        </p>
      )}
      <p>
        <button name="accepted" value={subject}>
          {diff ? 'Save anyway' : 'Make a second detector'}
        </button>
      </p>
    </div>
  );
}
