// A long conversation is shown in parts. Those that matter most are on the page, and the others are links.
import type { ComponentChildren } from 'preact';
import type { Event, Interaction } from '../../server/core/interaction.js';
import { byWeight } from '../../server/core/lists.js';
import { count } from '../../server/core/text.js';
import type { Transcript } from '../../server/features/interactions/transcript-steps.js';
import { once } from '../../server/detectors/shared/memoize.js';
import { MAX_SHOWN } from '../shared/long-text.js';
import type { Marking } from './events.js';
import { groupFolds } from './folds.js';

/** In bytes of HTML, roughly: the most that is shown whole, and one part. */
const [WHOLE, PART] = [600_000, 60_000];

/** A long payload is cut when it is shown, and a message is not. */
const weightOf = once((event: Event) =>
  event.type === 'message'
    ? 700 + event.text.length
    : 500 + 2 * Math.min(JSON.stringify(event).length, MAX_SHOWN),
);

export const isLong = ({ events }: Interaction) =>
  events.reduce((sum, event) => sum + weightOf(event), 0) > WHOLE;

interface Part<Entry> {
  number: number;
  entries: Entry[];
  events: number[];
}

interface PartsProps<Entry> {
  transcript: Transcript;
  entries: Entry[];
  marking: Marking;
  address: string;
  asked?: number;
  draw: (entries: Entry[]) => ComponentChildren;
}

export function Parts<Entry extends { events: number[] }>(props: PartsProps<Entry>) {
  const { transcript, entries, marking, address, asked, draw } = props;
  const weigh = ({ events }: { events: number[] }) =>
    events.reduce((sum, at) => sum + weightOf(transcript.interaction.events[at] as Event), 0);
  const parts = [...byWeight(entries, weigh, PART)].map((own, at): Part<Entry> => ({
    number: at + 1,
    entries: own,
    events: own.flatMap(({ events }) => events).sort((a, b) => a - b),
  }));
  const claims = transcript.rows.flatMap(({ said }) =>
    said.flatMap(({ event, quotes }) => (quotes.length ? event : [])),
  );
  const findings = (marking.findings ?? []).map(({ event }) => event);
  const [claimsAt, findingsAt] = [new Set(claims), new Set(findings)];

  // The reviewer's own marks are controls of the answer's form, so they have to be on the page.
  const marked = new Set([marking.event, ...(marking.missed ?? [])]);
  const likely = new Set([findings[0], claims.at(-1), entries.at(-1)?.events[0]]);
  const isShown = (part: Part<Entry>) =>
    part.number === asked ||
    part.events.some((at) => marked.has(at) || (likely.has(at) && weigh(part) < WHOLE / 3));

  function describe(events: number[]): string {
    const having = (set: Set<number | null>, noun: string, plural: string) => {
      const n = events.filter((at) => set.has(at)).length;
      return n ? ` · ${count(n, noun, plural)}` : '';
    };
    const range = [...new Set([events[0], events.at(-1)])].map((at) => at?.toLocaleString('en'));
    return `${range.length > 1 ? 'Events' : 'Event'} ${range.join(' to ')}${having(claimsAt, 'likely claim', 'likely claims')}${having(findingsAt, 'with a finding', 'with findings')}`;
  }

  const link = ({ number, events }: Part<Entry>) => (
    <a
      class="later"
      id={`part-${number}`}
      href={`${address}${address.includes('?') ? '&' : '?'}part=${number}#part-${number}`}
      data-from={events[0]}
      data-to={events.at(-1)}
    >
      {describe(events)}
    </a>
  );

  return groupFolds(parts, (part) => !isShown(part)).map((group) => {
    const [first] = group;
    if (isShown(first))
      return (
        <div class="conversation" id={`part-${first.number}`}>
          {draw(first.entries)}
        </div>
      );
    if (group.length === 1) return link(first);
    return (
      <details class="parts">
        <summary>{describe(group.flatMap(({ events }) => events))}</summary>
        <div class="conversation">{group.map(link)}</div>
      </details>
    );
  });
}
