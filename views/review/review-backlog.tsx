import { count } from '../../server/core/text.js';
import type { ReviewBacklog } from '../../server/features/review/review-backlog.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { withQuery } from '../shared/paths.js';
import { describeEffort } from './queues.js';

export function describeBacklog({ queues, pace }: ReviewBacklog): string {
  const items = queues.reduce((sum, { waiting, skipped }) => sum + waiting + skipped, 0);
  if (!items) return 'Nothing is waiting for you.';
  const at = pace.own ? 'your pace' : 'a usual pace';
  return `${count(items, 'item is', 'items are')} waiting for you: ${describeEffort(items, pace)} at ${at}.`;
}

/** The work that only an admin can do: disputes, and questions to an engineer. */
export function ForAdmins({ disputes, referrals }: ReviewBacklog) {
  const paths = usePaths();
  if (!useCan()('manage')) return null;
  return (
    <ul class="list">
      {disputes.map(({ question, n }) => (
        <li class="queue two">
          <div>
            <a href={withQuery(paths.at('disputes'), { question })}>{count(n, 'dispute')}</a>
            <p class="muted small">Reviewers disagree about {question}</p>
          </div>
          <a
            class="button"
            href={paths.dispute(question)}
            aria-label={`Adjudicate disputes about ${question}`}
          >
            {' '}
            Adjudicate
          </a>
        </li>
      ))}
      {referrals.slice(0, 10).map(({ queue, position, summary, reviewer, note }) => (
        <li class="queue two">
          <div>
            <span class="clip">{note || summary}</span>
            <p class="muted small">
              {reviewer} asks an engineer about item {position} of {queue}
            </p>
          </div>
          <a
            class="button"
            href={paths.review(queue, position)}
            aria-label={`Answer about item ${position} of ${queue}`}
          >
            Answer
          </a>
        </li>
      ))}
      {referrals.length > 10 && <li class="muted">And {count(referrals.length - 10, 'later question')}.</li>}
    </ul>
  );
}
