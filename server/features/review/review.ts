import type { DiffLine } from '../../core/detector.js';
import type { Question } from '../../core/guideline.js';
import { findGuideline, findQuestion, listVersions } from '../detection/index.js';
import { withHints, type Source } from '../interactions/index.js';
import {
  changesSinceLabel,
  diffGuidelines,
  labelOn,
  type Changes,
  type StoredLabel,
} from '../labels/index.js';
import { findRevision } from '../revisions/index.js';
import {
  selectLastAction,
  selectLastGuideline,
  selectPrevious,
  type ReviewAction,
} from './queries/reviewer-history.js';
import { selectReferrals, type ReferralOrExclusion } from './queries/skip-exclude-refer.js';
import type { Item, QueueInProgress } from './queue.js';
import { withProgress } from './queues.js';
import { currentItem, findItem, canLabel, whyLocked, type ReviewSession } from './review-session.js';

/** What the review page shows. It holds no verdict, no score and nobody else's label. */
export interface Review {
  queue: QueueInProgress;
  question: Question;
  /** Absent when the reviewer has no current item. */
  item?: Item & {
    source: Source;
    /** The version that found the highlighted claims. */
    hintsBy?: string;
    own?: StoredLabel;
    erased: boolean;
    /** Whether the interaction has a newer revision than the one drawn. */
    outdated: boolean;
    /** Whether a label from this reviewer would be one more than the item needs. */
    extra: boolean;
    /** Why it takes no answer. */
    locked?: string;
    /** For an engineer, what reviewers asked. */
    asked: ReferralOrExclusion[];
    changes?: Changes;
    /** What changed in the guideline since the reviewer's last label in this queue. */
    guidelineChanges?: DiffLine[];
  };
  undo?: ReviewAction;
  /** The position to go back to. */
  previous?: number;
}

async function findGuidelineChanges({ scope, queue, reviewer }: ReviewSession, question: Question) {
  const { guideline } = question;
  const last = guideline.number > 1 ? await selectLastGuideline(scope.db, queue, reviewer) : undefined;
  if (last === undefined || last >= guideline.number) return undefined;
  return diffGuidelines(await findGuideline(scope, question, last), guideline);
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
  const { document } = revision;
  const hinted = withHints(document, await listVersions(scope), queue.detector);
  return {
    ...review,
    item: {
      ...item,
      ...(item.hints ? hinted : { source: { document, unhinted: true } }),
      own: item.labelled ? await labelOn(scope, reviewer, question, revision) : undefined,
      outdated: revision.number < revision.current || revision.mergedInto !== undefined,
      erased: revision.erased !== undefined,
      extra: !canLabel(session, item),
      locked: await whyLocked(session, item),
      guidelineChanges: await findGuidelineChanges(session, question),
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
