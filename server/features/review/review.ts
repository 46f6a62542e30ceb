import type { Question } from '../../core/guideline.js';
import { findQuestion, listVersions } from '../detection/index.js';
import { readWithHints, withoutHints, type Transcript } from '../interactions/index.js';
import { changesSinceLabel, labelOn, type Changes, type StoredLabel } from '../labels/index.js';
import { findRevision } from '../revisions/index.js';
import { selectLastAction, selectPrevious, type ReviewAction } from './queries/reviewer-history.js';
import { selectReferrals, type ReferralOrExclusion } from './queries/skip-exclude-refer.js';
import type { Item, QueueInProgress } from './queue.js';
import { withProgress } from './queues.js';
import { currentItem, findItem, canLabel, type ReviewSession } from './review-session.js';

/** What the review page shows. It holds no verdict, no score and nobody else's label. */
export interface Review {
  queue: QueueInProgress;
  question: Question;
  /** Absent when the reviewer has no current item. */
  item?: Item & {
    transcript: Transcript;
    /** The version that found the highlighted claims. */
    hintsBy?: string;
    own?: StoredLabel;
    erased: boolean;
    /** Whether the interaction has a newer revision than the one drawn. */
    outdated: boolean;
    /** Whether a label from this reviewer would be one more than the item needs. */
    extra: boolean;
    /** For an engineer, what reviewers asked. */
    asked: ReferralOrExclusion[];
    changes?: Changes;
  };
  undo?: ReviewAction;
  /** The position to go back to. */
  previous?: number;
}

/** The item at `position`, else the one that the reviewer holds. It takes no lease. */
export async function openReview(session: ReviewSession, position?: number): Promise<Review> {
  const { scope, reviewer, queue } = session;
  const item = position ? await findItem(session, position) : await currentItem(session);
  const question = await findQuestion(scope, queue.question);
  const review = {
    queue: await withProgress(scope, reviewer, queue),
    question,
    undo: await selectLastAction(scope.db, queue, reviewer),
    previous: await selectPrevious(scope.db, queue, reviewer, item?.position),
  };
  if (!item) return review;

  const revision = await findRevision(scope, item.interaction, item.revision);
  const hinted = readWithHints(revision.interaction, await listVersions(scope), queue.detector);
  return {
    ...review,
    item: {
      ...item,
      ...(item.hints ? hinted : { transcript: withoutHints(revision.interaction) }),
      own: item.labelled ? await labelOn(scope, reviewer, question, revision) : undefined,
      outdated: revision.number < revision.current || revision.mergedInto !== undefined,
      erased: revision.erased !== undefined,
      extra: !canLabel(session, item),
      asked: session.engineer
        ? await selectReferrals(scope.db, scope.project.id, {
            question_id: question.id,
            revision_id: revision.id,
          })
        : [],
      changes:
        queue.strategy === 'second_look'
          ? await changesSinceLabel(scope, question, revision, item.after_label)
          : undefined,
    },
  };
}
