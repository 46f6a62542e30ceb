import type { VNode } from 'preact';
import type { Transcript } from '../../server/features/interactions/transcript-steps.js';
import { CallCard, findingsAt, Message, OtherEvent, type Marking } from './events.js';
import { FoldedCalls, groupFolds } from './folds.js';

/** One thing to show. Neighbouring entries with the same `fold` are collapsed together. */
interface Entry {
  node: VNode;
  fold?: 'calls' | 'system prompt';
  name?: string;
  events: number[];
}

function entriesOf({ interaction: { events }, actions, rows }: Transcript, marking: Marking): Entry[] {
  const actionAt = new Map(actions.map((action) => [action.event, action]));
  const quotesAt = new Map(rows.flatMap(({ said }) => said.map(({ event, quotes }) => [event, quotes])));
  const inCards = new Set(actions.flatMap(({ call }) => call?.results.map(({ index }) => index) ?? []));
  let spoken = 0;
  const repliesBefore = events.map((event) =>
    event.type === 'message' && event.role === 'assistant' ? spoken++ : spoken,
  );

  return events.flatMap((event, index): Entry[] => {
    const action = actionAt.get(index);
    if (action?.call) {
      const step = action.call;
      const late = (result: number) => repliesBefore[result] !== repliesBefore[index];
      const fold = action.size === 'folded' ? 'calls' : undefined;
      const shown = [index, ...step.results.map((result) => result.index)];
      return [
        {
          node: <CallCard action={action} step={step} late={late} marking={marking} />,
          fold,
          name: step.call.name,
          events: shown,
        },
      ];
    }
    if (inCards.has(index)) return [];
    if (event.type !== 'message') {
      return [
        {
          node: <OtherEvent event={event} action={action} index={index} marking={marking} />,
          events: [index],
        },
      ];
    }
    const quotes = quotesAt.get(index) ?? [];
    const node = <Message event={event} quotes={quotes} index={index} marking={marking} />;
    return [{ node, fold: event.role === 'system' ? 'system prompt' : undefined, events: [index] }];
  });
}

/** `unfolded` shows every call from the start, for questions that are about them. */
export function Conversation({
  transcript,
  marking,
  unfolded,
}: {
  transcript: Transcript;
  marking: Marking;
  unfolded?: boolean;
}) {
  const groups = groupFolds(entriesOf(transcript, marking), ({ fold }) => fold);
  return (
    <div class="conversation">
      {groups.length === 0 && <p class="muted">This interaction has no events.</p>}
      {groups.map((group) => {
        const [{ fold, node }] = group;
        if (!fold) return node;
        return (
          <details
            class="fold"
            open={
              (unfolded && fold !== 'system prompt') ||
              group.some(
                ({ events }) =>
                  events.includes(marking.event ?? -1) || findingsAt(marking, events).length > 0,
              )
            }
          >
            {fold === 'calls' ? (
              <FoldedCalls names={group.flatMap(({ name }) => name ?? [])} />
            ) : (
              <summary>System prompt</summary>
            )}
            {group.map((entry) => entry.node)}
          </details>
        );
      })}
    </div>
  );
}
