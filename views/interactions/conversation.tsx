import type { ComponentChildren, VNode } from 'preact';
import type { Event } from '../../server/core/interaction.js';
import { count, excerpt } from '../../server/core/text.js';
import type { Action, Transcript } from '../../server/features/interactions/transcript-steps.js';
import { CallCard, findingsAt, GapCard, isSubAgents, Message, OtherEvent, type Marking } from './events.js';
import { Failures, FoldedCalls, groupFolds } from './folds.js';
import { isLong, Parts } from './parts.js';

/** A sub-agent's message that is longer than this is folded. */
const LONG_MESSAGE = 2000;
/** Sub-agents nested deeper than this share their parent's fold. */
const MAX_NESTING = 4;

/** One thing to show. Neighbouring entries with the same `fold` are collapsed together. */
interface Entry {
  node: VNode;
  event: Event;
  fold?: 'calls' | 'System prompt' | 'System message' | 'Long message';
  action?: Action;
  events: number[];
  /** The work of the sub-agent that this call started. */
  inner: Entry[];
}

function entriesOf({ interaction: { events }, actions, rows }: Transcript, marking: Marking): Entry[] {
  const actionAt = new Map(actions.map((action) => [action.event, action]));
  const quotesAt = new Map(rows.flatMap(({ said }) => said.map(({ event, quotes }) => [event, quotes])));
  const inCards = new Set(actions.flatMap(({ call }) => call?.results.map(({ index }) => index) ?? []));
  let spoken = 0;
  const repliesBefore = events.map((event) =>
    event.type === 'message' && event.role === 'assistant' ? spoken++ : spoken,
  );
  const start = events.findIndex((event) => event.type !== 'message' || event.role !== 'system');

  return events.flatMap((event, index): Entry | [] => {
    if (inCards.has(index)) return [];
    const action = actionAt.get(index);
    const entry = { event, action, events: [index], inner: [] };
    const placed = { index, marking };
    if (action?.call) {
      const step = action.call;
      const late = (result: number) => repliesBefore[result] !== repliesBefore[index];
      return {
        ...entry,
        node: <CallCard action={action} step={step} late={late} marking={marking} />,
        fold: action.size === 'folded' ? 'calls' : undefined,
        events: [index, ...step.results.map((result) => result.index)],
      };
    }
    if (event.type === 'gap') return { ...entry, node: <GapCard event={event} {...placed} /> };
    if (event.type !== 'message')
      return { ...entry, node: <OtherEvent event={event} action={action} {...placed} /> };
    const node = <Message event={event} quotes={quotesAt.get(index) ?? []} {...placed} />;
    if (event.role !== 'system') return { ...entry, node };
    if (isSubAgents(event))
      return { ...entry, node, fold: event.text.length > LONG_MESSAGE ? 'Long message' : undefined };
    return { ...entry, node, fold: start < 0 || index < start ? 'System prompt' : 'System message' };
  });
}

/** Moves each sub-agent's entries under the latest earlier call with the id that they name. */
function nest(entries: Entry[]): Entry[] {
  const top: Entry[] = [];
  const places = new Map<string | undefined, { list: Entry[]; depth: number }>();
  for (const entry of entries) {
    const place = places.get(entry.event.parent_call) ?? { list: top, depth: 0 };
    place.list.push(entry);
    const inner = place.depth < MAX_NESTING ? { list: entry.inner, depth: place.depth + 1 } : place;
    if (entry.event.type === 'tool_call') places.set(entry.event.id, inner);
  }
  return top;
}

const withInner = (entries: Entry[]): Entry[] =>
  entries.flatMap((entry) => [entry, ...withInner(entry.inner)]);

function SubAgentSummary({ entries }: { entries: Entry[] }) {
  const all = withInner(entries);
  const names = [...new Set(entries.flatMap(({ event }) => event.agent ?? []))];
  const calls = all.flatMap(({ action }) => (action?.call ? action : []));
  const gaps = all.filter(({ event }) => event.type === 'gap').length;
  return (
    <summary>
      Sub-agent <b>{excerpt(names.join(', '), 120)}</b> · {count(calls.length, 'call')}
      <Failures actions={calls} />
      {gaps > 0 && ` · ${count(gaps, 'gap')} in the record`}
    </summary>
  );
}

interface ListProps {
  marking: Marking;
  /** Shows every call from the start, for questions that are about them. */
  unfolded?: boolean;
}

function draw(entries: Entry[], props: ListProps): ComponentChildren[] {
  const { marking, unfolded } = props;
  const isMarked = ({ events }: Entry) =>
    events.some((index) => index === marking.event || marking.missed?.includes(index)) ||
    findingsAt(marking, events).length > 0;

  return groupFolds(entries, ({ fold, inner }) => inner.length === 0 && fold).map((group) => {
    const [{ fold, node, inner, event }] = group;
    // A fold would only hide the gap that says that the sub-agent's work is missing.
    if (inner.length === 1 && inner[0]?.event.type === 'gap') return [node, inner[0].node];
    if (inner.length > 0) {
      return [
        node,
        <details class="sub-agent" open={unfolded || withInner(inner).some(isMarked)}>
          <SubAgentSummary entries={inner} />
          <div class="conversation">{draw(inner, props)}</div>
        </details>,
      ];
    }
    if (!fold) return node;
    return (
      <details class="fold" open={(unfolded && fold === 'calls') || group.some(isMarked)}>
        {event.type === 'message' ? (
          <summary>
            {fold}
            {fold !== 'System prompt' && `: ${excerpt(event.text, 80)}`}
          </summary>
        ) : (
          <FoldedCalls actions={group.flatMap(({ action }) => action ?? [])} />
        )}
        {group.map((entry) => entry.node)}
      </details>
    );
  });
}

export interface Drawing extends ListProps {
  /** The page's own address, and the part of a long conversation that it was asked for. */
  address: string;
  part?: number;
}

export function Conversation({ transcript, address, part, ...props }: Drawing & { transcript: Transcript }) {
  const entries = entriesOf(transcript, props.marking);
  return (
    <div class={transcript.hasCode ? 'conversation with-code' : 'conversation'}>
      {entries.length === 0 && <p class="muted">This interaction has no events.</p>}
      {isLong(transcript.interaction) ? (
        <Parts
          transcript={transcript}
          entries={entries}
          marking={props.marking}
          address={address}
          asked={part}
          draw={(some) => draw(nest(some), props)}
        />
      ) : (
        draw(nest(entries), props)
      )}
    </div>
  );
}
