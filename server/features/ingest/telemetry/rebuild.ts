import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../../core/lists.js';
import type { Lack } from '../../../core/telemetry.js';
import { NO_SESSION } from '../../../importers/otlp/context.js';
import { lockProject } from '../../../platform/database/projects.js';
import { atomically, type Scope } from '../../../platform/database/scope.js';
import { eraseInteractions, eraseSpans, maskerOf } from '../../privacy/index.js';
import { selectFamilies } from '../../revisions/index.js';
import { mergeInteraction } from '../merge.js';
import { updateSpan } from '../queries/spans.js';
import { selectTraces, updateBuilt, updateConversation, type Built } from '../queries/traces.js';
import { storeInteractions, type Stored } from '../store-interactions.js';
import { build, plan, type Draft, type Groups } from './build.js';

/**
 * Stores conversations that were built beforehand, and returns the new revisions. Where another process has changed
 * one meanwhile, or another conversation has to change with it, that is built here.
 */
export function rebuild(scope: Scope, drafts: Draft[]): Promise<Stored['added']> {
  return atomically(scope, async (inner) => {
    const { db, project } = inner;
    await lockProject(db, project.id, 'interactions');
    const groups = await dueGroups(
      inner,
      drafts.map(({ id }) => id),
    );
    if (!groups.size) return [];

    const fresh: Stored['added'] = [];
    const lacks = new Map<string, Lack[]>();
    async function store(part: Draft[]): Promise<void> {
      for (const { id, made, remasked } of part) {
        for (const row of remasked) await updateSpan(db, project.id, row);
        if (made) lacks.set(id, made.lacks);
      }
      const records = part.flatMap(({ made }) => made ?? []);
      if (records.length) fresh.push(...(await storeInteractions(inner, records)).added);
    }
    const { setting } = await maskerOf(inner);
    const valid = drafts.filter(
      ({ id, traces, made }) =>
        isDeepStrictEqual(traces, groups.get(id)) && (made?.prepared.masking ?? setting) === setting,
    );
    const others = new Map(groups);
    for (const { id } of valid) others.delete(id);
    await store(valid);
    for (const part of await plan(inner, others)) await store(await build(inner, part));

    const built: Built[] = [];
    for (const [id, traces] of groups) {
      const lacking = lacks.get(id);
      if (traces.every(({ rank }) => rank === NO_SESSION)) lacking?.push('session');
      for (const { trace_id, arrivals, built_into: before } of traces) {
        // If a trace has moved to another conversation, its old interaction becomes an alias, unless other
        // traces still belong to it.
        if (lacking && before !== null && !lacks.has(before)) {
          fresh.push(...(await mergeInteraction(inner, before, id)));
        }
        built.push({ trace_id, arrivals, built_into: lacking ? id : null, lacks: lacking ?? [] });
      }
    }
    await updateBuilt(db, project.id, built);
    return fresh;
  });
}

/** The traces of those conversations that are still pending, and of those that a trace has just left. */
async function dueGroups(scope: Scope, conversations: string[]): Promise<Groups> {
  const { db, project } = scope;
  const groups: Groups = new Map();
  const needed = new Set<string>();
  for (let ids = conversations; ids.length > 0;) {
    const found = groupBy(await selectTraces(db, project.id, ids), ({ conversation }) => conversation);
    const due = [...found].filter(
      ([id, traces]) => needed.has(id) || traces.some(({ pending_since }) => pending_since),
    );
    const families = await selectFamilies(
      db,
      project.id,
      due.map(([id]) => id),
    );
    const next = new Set<string>();
    for (const [id, traces] of due) {
      const family = families.get(id);
      const left = traces.flatMap(({ built_into }) =>
        built_into === null || built_into === id ? [] : built_into,
      );
      if (family?.erased && !family.erased.expired) {
        await eraseSpans(db, project.id, [id]);
        await eraseAbandoned(scope, left);
      } else if (family && family.id !== id) {
        // This session id was replaced by a better one, so later traces with this id move there too.
        await updateConversation(db, project.id, id, family.id);
        next.add(family.id);
      } else {
        groups.set(id, traces);
        for (const home of left) if (!needed.has(home)) next.add(home);
      }
    }
    for (const id of next) needed.add(id);
    ids = [...next];
  }
  return groups;
}

/** A late session id can show that an interaction was part of a conversation that has been erased. */
async function eraseAbandoned(scope: Scope, ids: string[]): Promise<void> {
  const inUse = new Set(
    (await selectTraces(scope.db, scope.project.id, ids)).map((trace) => trace.conversation),
  );
  const abandoned = ids.filter((id) => !inUse.has(id));
  if (abandoned.length) await eraseInteractions({ ...scope, actor: undefined }, abandoned);
}
