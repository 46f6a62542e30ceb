import { z } from 'zod';
import type { Version } from '../../core/detector.js';
import { InputError } from '../../core/errors.js';
import { DEFAULT_QUESTION } from '../../core/names.js';
import { excerpt } from '../../core/text.js';
import { validate } from '../../core/validate.js';
import { lockProject } from '../../platform/database/projects.js';
import { atomically, type Scope } from '../../platform/database/scope.js';
import { findQuestion, type RunOptions } from '../detection/index.js';
import {
  allMatches,
  givenFilterSchema,
  isByResult,
  judgeForFilter,
  refuseEmptyFilters,
  selectQueueable,
  toListQuery,
  toNarrowing,
} from '../interactions/index.js';
import { selectFamilies } from '../revisions/index.js';
import { activeConversationsNotice, nothingToQueue } from './active-conversations.js';
import { drawSchema, prepareDraw } from './draws.js';
import {
  insertItems,
  insertQueue,
  selectAssignments,
  selectQueues,
  selectUnqueued,
} from './queries/queues.js';
import { assignItems, type PickedRevision } from './queue-assignment.js';
import { assignmentSchema, CAUSES, type Origin, type Queue } from './queue.js';
import { picksForSecondLook } from './second-look.js';

const MAX_PICKED = 100_000;

const idsSchema = z.array(z.string()).min(1, 'choose at least one').max(MAX_PICKED);

const commonSchema = assignmentSchema.extend({
  name: z
    .string()
    .trim()
    .regex(/^[\p{L}\p{N}]\P{C}{0,79}$/u, 'use up to 80 characters, starting with a letter or digit')
    .optional()
    .describe('By default, "Queue" and a number'),
});

/** Interactions that somebody chose: by id, or as all that match a filter. */
export const pickedSchema = z.object({
  interactions: idsSchema.optional(),
  filter: givenFilterSchema.optional(),
  question: z.string().optional(),
});

const secondLookSchema = z.object({
  second_look: z.enum(CAUSES),
  question: z.string().default(DEFAULT_QUESTION),
  reviewers: assignmentSchema.shape.reviewers
    .unwrap()
    .optional()
    .describe('By default, as many as each item had before'),
});

export const queueRequestSchema = z.union(
  [drawSchema, pickedSchema, secondLookSchema].map((source) => commonSchema.extend(source.shape)),
);

interface Source {
  origin: Origin;
  question: string;
  routedBy: Version[];
  choose(scope: Scope, queueId: number): Promise<{ picks: PickedRevision[]; notice?: string }>;
}

const asPicks = (ids: number[]): PickedRevision[] => ids.map((revisionId) => ({ revisionId }));

async function pickedSource(scope: Scope, request: unknown, run?: RunOptions): Promise<Source> {
  const { interactions, filter = {}, question } = validate(pickedSchema, request);
  refuseEmptyFilters(filter);
  const wanted = await toListQuery(scope, toNarrowing(filter));
  const { version } = wanted;
  if (!interactions) await judgeForFilter(scope, wanted, run);
  const matches = interactions ? [] : await allMatches(scope, wanted, MAX_PICKED);
  return {
    origin: 'picked',
    question: question ?? version.question,
    routedBy: isByResult(wanted.filter) ? [version] : [],
    async choose(inner) {
      const candidates = interactions ? await knownIds(inner, interactions) : matches.map(({ id }) => id);
      if (candidates.length > MAX_PICKED) {
        throw new InputError(
          `More than ${MAX_PICKED.toLocaleString('en')} match. Narrow the filter, or draw a sample.`,
        );
      }
      const ids = await selectQueueable(inner.db, inner.project.id, candidates);
      const notice = await activeConversationsNotice(inner, candidates);
      if (ids.length) return { picks: asPicks(ids), notice };
      const cause = candidates.length
        ? 'These conversations are still in progress, or erased'
        : 'Nothing matches';
      throw nothingToQueue(cause, notice);
    },
  };
}

/** The interactions' own keys, in order. An alias stands for what it was merged into. */
async function knownIds({ db, project }: Scope, ids: string[]): Promise<number[]> {
  const found = await selectFamilies(db, project.id, ids);
  const unknown = ids.filter((id) => !found.has(id));
  if (unknown.length)
    throw new InputError(`These interactions do not exist: ${excerpt(unknown.join(', '), 300)}.`);
  return [...new Set(ids.flatMap((id) => found.get(id)?.head ?? []))];
}

async function sourceOf(scope: Scope, request: object, run?: RunOptions): Promise<Source> {
  const given = ['strategy', 'interactions', 'filter', 'second_look'].filter((key) => key in request);
  if (given.length > 1 && (given.includes('strategy') || given.includes('second_look')))
    throw new InputError(`Give only one of ${given.join(' and ')}.`);
  if (given.includes('second_look')) {
    const { second_look: cause, question, reviewers } = validate(secondLookSchema, request);
    return {
      origin: 'second_look',
      question,
      routedBy: [],
      choose: (inner) => picksForSecondLook(inner, question, cause, reviewers),
    };
  }
  if (given.length && !given.includes('strategy')) return pickedSource(scope, request, run);
  const draw = validate(drawSchema, request);
  const choice = await prepareDraw(scope, draw, run);
  return {
    ...choice,
    origin: draw.strategy,
    async choose(inner, id) {
      const { ids, notice } = await choice.choose(inner, id);
      return { picks: asPicks(ids), notice };
    },
  };
}

/** Makes a queue from a strategy, a filter, a list of ids, or the labels that need a second look. */
export async function createQueue(scope: Scope, request: unknown, run?: RunOptions) {
  const { name: wanted, ...assignment } = validate(commonSchema, request);
  const source = await sourceOf(scope, request as object, run);
  const question = await findQuestion(scope, source.question);
  return atomically(scope, async (inner) => {
    await lockProject(inner.db, inner.project.id, 'queues');
    const name = wanted ?? (await freeName(inner));
    const id = await insertQueue(inner.db, {
      project_id: inner.project.id,
      question_id: question.id,
      name,
      strategy: source.origin,
      reviewers: assignment.reviewers,
      overlap: assignment.overlap,
      unhinted: assignment.unhinted,
      version_id: source.routedBy[0]?.id,
      against_id: source.routedBy[1]?.id,
    });
    if (!id) throw new InputError(`A queue called "${name}" already exists.`);
    const { picks, notice } = await source.choose(inner, id);
    const items = await assignItems(inner, { id, question, size: 0 }, picks, assignment);
    return { queue: name, items: await insertItems(inner.db, id, items), notice };
  });
}

/** An unused default name. It does not mention the strategy, because reviewers see it. */
export async function freeName({ db, project }: Scope): Promise<string> {
  const taken = new Set((await selectQueues(db, project.id)).map(({ name }) => name));
  let number = taken.size + 1;
  while (taken.has(`Queue ${number}`)) number++;
  return `Queue ${number}`;
}

/** Adds to a hand-picked queue. An interaction that is in it already is left as it is. */
export async function extendQueue(scope: Scope, queue: Queue, request: unknown) {
  if (queue.strategy !== 'picked') {
    throw new InputError(`"${queue.name}" was not picked by hand, and added items would spoil its sample.`);
  }
  if (queue.closed)
    throw new InputError(`"${queue.name}" is closed, so nobody would get them. Open it again first.`);
  const source = await pickedSource(scope, request);
  const question = await findQuestion(scope, queue.question);
  return atomically(scope, async (inner) => {
    await lockProject(inner.db, inner.project.id, 'queues');
    const { size, ...assignment } = await selectAssignments(inner.db, queue.id);
    const { picks, notice } = await source.choose(inner, queue.id);
    const unqueued = await selectUnqueued(
      inner.db,
      queue.id,
      picks.map(({ revisionId }) => revisionId),
    );
    const added = picks.filter(({ revisionId }) => unqueued.has(revisionId));
    const items = await assignItems(inner, { id: queue.id, question, size }, added, {
      ...assignment,
      known: 0,
    });
    return { queue: queue.name, items: await insertItems(inner.db, queue.id, items), notice };
  });
}
