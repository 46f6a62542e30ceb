import type { VNode } from 'preact';
import { count } from '../../server/core/text.js';
import type { Transcript } from '../../server/features/interactions/transcript-steps.js';
import { CallCard, findingsAt, Message, OtherEvent, type Marking } from './events.js';

/** One thing to show. Neighbouring entries with the same `fold` are collapsed together. */
interface Entry {
  node: VNode;
  fold?: 'lookup' | 'failed attempt' | 'system prompt';
  name?: string;
  events: number[];
}

function entriesOf({ interaction: { events }, steps, claims }: Transcript, marking: Marking): Entry[] {
  const stepAt = new Map(steps.map((step) => [step.index, step]));
  const inCards = new Set(steps.flatMap(({ results }) => results.map(({ index }) => index)));
  let spoken = 0;
  const repliesBefore = events.map((event) =>
    event.type === 'message' && event.role === 'assistant' ? spoken++ : spoken,
  );

  return events.flatMap((event, index): Entry[] => {
    const step = stepAt.get(index);
    if (step) {
      const late = (result: number) => repliesBefore[result] !== repliesBefore[index];
      const fold = step.retried ? 'failed attempt' : step.lookup ? 'lookup' : undefined;
      const shown = [index, ...step.results.map((result) => result.index)];
      return [
        {
          node: <CallCard step={step} late={late} marking={marking} />,
          fold,
          name: step.call.name,
          events: shown,
        },
      ];
    }
    if (inCards.has(index)) return [];
    if (event.type !== 'message') {
      return [{ node: <OtherEvent event={event} index={index} marking={marking} />, events: [index] }];
    }
    const quotes = claims.filter((claim) => claim.event === index).map(({ quote }) => quote);
    const node = <Message event={event} quotes={quotes} index={index} marking={marking} />;
    return [{ node, fold: event.role === 'system' ? 'system prompt' : undefined, events: [index] }];
  });
}

/** `unfolded` shows lookups and retries from the start, for questions that are about them. */
export function Conversation({
  transcript,
  marking,
  unfolded,
}: {
  transcript: Transcript;
  marking: Marking;
  unfolded?: boolean;
}) {
  const groups: [Entry, ...Entry[]][] = [];
  for (const entry of entriesOf(transcript, marking)) {
    const last = groups.at(-1);
    if (entry.fold && last?.[0].fold === entry.fold) last.push(entry);
    else groups.push([entry]);
  }
  return (
    <div class="conversation">
      {groups.length === 0 && <p class="muted">This interaction has no events.</p>}
      {groups.map((group) => {
        const [{ fold, node }] = group;
        if (!fold) return node;
        const names = [...new Set(group.flatMap(({ name }) => name ?? []))];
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
            <summary>
              {count(group.length, fold)}
              {names.length > 0 && <code>{names.join(', ')}</code>}
            </summary>
            {group.map((entry) => entry.node)}
          </details>
        );
      })}
    </div>
  );
}
