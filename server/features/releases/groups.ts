// Groups the interactions of two releases by what their records say: by intent, and by task.
import { InputError } from '../../core/errors.js';
import type { Interaction } from '../../core/interaction.js';
import { stringifyJson } from '../../core/json.js';
import { groupBy } from '../../core/lists.js';
import { excerpt } from '../../core/text.js';
import { chunks, type Scope } from '../../platform/database/scope.js';
import { waitForReviewers } from '../../platform/review-priority.js';
import type { Scored } from '../evaluation/index.js';
import { selectInteractions, splitBySize } from '../revisions/index.js';
import type { Member } from './queries/members.js';
import {
  both,
  type Both,
  type IntentGroup,
  type Reference,
  type ReleaseSample,
  type Runs,
} from './sample.js';

/** The mix of intents is counted among at most this many interactions of each release. */
export const MIX_SAMPLE = 2000;
const MAX_INTENTS = 12;
const BATCH = 200;

export type Labelled = Member & { row?: Scored };

export const intentOf = ({ intent }: Interaction): string | undefined => intent?.trim() || undefined;

/** The task 7 and the task "7" are the same. */
export function taskOf({ attributes = {} }: Interaction, attribute: string): string | undefined {
  const value = Object.hasOwn(attributes, attribute) ? attributes[attribute] : null;
  if (value === null || value === undefined) return undefined;
  return (typeof value === 'string' ? value.trim() : stringifyJson(value)) || undefined;
}

export const referenceTo = ({ interaction, revision }: Reference): Reference => ({ interaction, revision });

/** What `read` finds in each record, by revision id. */
async function readEach(scope: Scope, members: Member[], read: (record: Interaction) => string | undefined) {
  const { db } = scope;
  const found = new Map<number, string | undefined>();
  for (const batch of chunks(
    members.map(({ revision_id }) => revision_id),
    BATCH,
  )) {
    const { small, large } = await splitBySize(db, batch);
    for (const ids of [small, ...large.map((id) => [id])]) {
      for (const [id, record] of await selectInteractions(db, ids)) found.set(id, read(record));
      await waitForReviewers(db);
    }
  }
  return ({ revision_id }: Member) => found.get(revision_id);
}

/** The most common intents and a last group for the rest. `placeOf` knows the labelled members too. */
export async function groupByIntent(scope: Scope, members: Both<Labelled[]>) {
  const counted = both(members, (all) => all.filter(({ erased }) => !erased).slice(0, MIX_SAMPLE));
  const needed = new Set([...counted.flat(), ...members.flat().filter(({ row }) => row)]);
  const nameOf = await readEach(scope, [...needed], intentOf);
  const common = [...groupBy(counted.flat(), nameOf)]
    .filter(([name, { length }]) => name !== undefined && length > 1)
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, MAX_INTENTS);
  const places = new Map(common.map(([name], place) => [name, place]));
  const placeOf = (member: Member) => places.get(nameOf(member)) ?? common.length;
  const intents = [...common.map(([, [first]]) => first), undefined].map((first, place): IntentGroup => ({
    of: first ? referenceTo(first) : null,
    counts: both(counted, (all) => {
      const own = all.filter((member) => placeOf(member) === place);
      return { n: own.length, flagged: own.filter(({ verdict }) => verdict === 'unsupported').length };
    }),
  }));
  return { intents, placeOf };
}

const labelOf = ({ row }: Labelled) => (row && !row.stale ? row.label : undefined);
const outcomeOf = (member: Labelled) => labelOf(member) ?? member.verdict;
const failed = (member: Labelled) => outcomeOf(member) === 'unsupported';

/** A run without enough evidence has no outcome, so a task cannot get better by losing its logs. */
function runsOf(members: Labelled[]): Runs {
  const known = members.filter((one) =>
    ['unsupported', 'supported', 'no_claim'].includes(outcomeOf(one) ?? ''),
  );
  return { n: known.length, failed: known.filter(failed).length, labelled: known.filter(labelOf).length };
}

export async function groupByTask(
  scope: Scope,
  releases: Both<string>,
  members: Both<Labelled[]>,
  attribute: string,
): Promise<ReleaseSample['pairs']> {
  const nameOf = await readEach(scope, members.flat(), (record) => taskOf(record, attribute));
  const [a, b] = both(members, (all, index) => {
    const groups = groupBy(all, nameOf);
    groups.delete(undefined);
    if (groups.size) return groups;
    throw new InputError(
      `No interaction of the release "${excerpt(releases[index], 80)}" has the attribute "${excerpt(attribute, 80)}".`,
    );
  });
  const tasks = [...a].flatMap(([name, inA]) => {
    const inB = b.get(name);
    if (!inB) return [];
    const shown = (runs: Labelled[]) => referenceTo(runs.find(failed) ?? (runs[0] as Labelled));
    return { of: both([inA, inB], shown), runs: both([inA, inB], runsOf) };
  });
  return { attribute, tasks, unpaired: a.size + b.size - 2 * tasks.length };
}
