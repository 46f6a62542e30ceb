import type { Changes } from '../../server/features/labels/changes-since-label.js';
import { Diff } from '../shared/diff.js';

/** What is different from when the item was last labelled. */
export function ChangesSince({ changes }: { changes?: Changes }) {
  return (
    <>
      {(['evidence', 'guideline'] as const).map(
        (what) =>
          changes &&
          changes[what].length > 0 && (
            <details class="changes" open>
              <summary>The {what} has changed since this was labelled</summary>
              <Diff lines={changes[what]} />
            </details>
          ),
      )}
    </>
  );
}
