// One component per kind of event.
import type { ComponentChildren } from 'preact';
import type { Call } from '../../server/core/calls.js';
import type { Event, EventOf } from '../../server/core/interaction.js';
import type { JsonObject } from '../../server/core/json.js';
import { excerpt, toWords } from '../../server/core/text.js';
import type { FindingMark } from '../../server/features/interactions/finding-marks.js';
import type { Action } from '../../server/features/interactions/transcript-steps.js';
import { ANSWER_FORM } from '../labels/answer.js';
import { brief, FoldedValue, Payload } from '../shared/payload.js';
import { StateBadge } from './action.js';
import { Command, Edits, Printed } from './coding.js';
import { Pin } from './findings.js';
import { MessageText } from './message-text.js';

/** What is marked in a conversation. */
export interface Marking {
  /** The event at fault. */
  event?: number | null;
  /** Messages with a claim that was not spotted. */
  missed?: number[];
  findings?: FindingMark[];
}

/** The findings that are about one of these events, or cite one as evidence. */
export function findingsAt({ findings = [] }: Marking, events: number[]): FindingMark[] {
  return findings.filter(({ event, evidence }) =>
    events.some((index) => index === event || evidence.includes(index)),
  );
}

function Findings({ marking, events }: { marking: Marking; events: number[] }) {
  return (
    <>
      {findingsAt(marking, events).map((mark) => (
        <p class={`finding small ${mark.flag ? 'bad' : 'warn'}`}>
          <Pin mark={mark} />{' '}
          {events.includes(mark.event ?? -1) ? mark.message : `Evidence for ${mark.detector}`}
        </p>
      ))}
    </>
  );
}

export interface Placed {
  index: number;
  marking: Marking;
}

function Mark({ index, marking, also = [] }: Placed & { also?: number[] }) {
  const marked = [index, ...also].find((candidate) => candidate === marking.event);
  return (
    <label class="mark">
      <input
        type="radio"
        name="event"
        form={ANSWER_FORM}
        value={marked ?? index}
        checked={marked !== undefined}
      />
      At fault<span class="unseen">: event {index}</span>
    </label>
  );
}

const MAX_HIGHLIGHTS = 200;
const SPEAKERS = { user: 'User', assistant: 'Agent', system: 'System' };

/** The user never saw a sub-agent's words, so the record gives them the role `system`. */
export const isSubAgents = ({ role, parent_call }: EventOf<'message'>) =>
  role === 'system' && parent_call !== undefined;

export function Message({
  event,
  quotes,
  ...placed
}: Placed & { event: EventOf<'message'>; quotes: string[] }) {
  const { index, marking } = placed;
  const found = (marking.findings ?? []).filter((mark) => mark.event === index);
  const marked = [
    ...found.map(({ quote, flag }) => ({ quote, tone: flag ? 'bad' : 'warn' })),
    ...quotes.map((quote) => ({ quote })),
  ];
  const isPrompt = event.role === 'system' && !isSubAgents(event);
  return (
    <div class={`event message ${event.role}`} id={`event-${placed.index}`} tabindex={-1}>
      <div class="event-head">
        <b>{isSubAgents(event) ? 'Sub-agent' : SPEAKERS[event.role]}</b>
        {event.agent && <span>{event.agent}</span>}
        <Mark {...placed} />
        {event.role === 'assistant' && (
          <label class="missed">
            <input
              type="checkbox"
              name="missed_claims"
              form={ANSWER_FORM}
              value={index}
              checked={marking.missed?.includes(index)}
            />
            Unspotted claim<span class="unseen"> in event {index}</span>
          </label>
        )}
      </div>
      <div class="bubble text">
        {event.text ? (
          <MessageText text={event.text} quotes={marked.slice(0, MAX_HIGHLIGHTS)} asTyped={isPrompt} />
        ) : (
          <small>No text recorded</small>
        )}
      </div>
      <Findings marking={marking} events={[index]} />
      {event.claims?.map((claim) => (
        <p class="muted small">Claim stated by the application: {brief(claim as JsonObject, 300)}</p>
      ))}
    </div>
  );
}

/** A call and its results as one card. `late` says which results came only after the agent had spoken again. */
export function CallCard({
  action,
  step,
  late,
  marking,
}: {
  action: Action;
  step: Call;
  late: (result: number) => boolean;
  marking: Marking;
}) {
  const { coding, reports } = action;
  return (
    <div
      class={`event call${coding ? ' coding' : ''}${action.failed ? ' failed' : ''}`}
      id={`event-${step.index}`}
      tabindex={-1}
    >
      <div class="event-head">
        <span>Call</span>
        <code>{step.call.name}</code>
        {step.call.agent && <span>by {step.call.agent}</span>}
        <StateBadge action={action} />
        <Mark index={step.index} marking={marking} also={step.results.map(({ index }) => index)} />
      </div>
      {!coding && (
        <Part name="Asked">
          <Payload value={step.call.arguments} />
        </Part>
      )}
      {coding && Object.keys(coding.rest).length > 0 && (
        <div class="aside">
          <Payload value={coding.rest} />
        </div>
      )}
      {coding?.command !== undefined && <Command {...coding} />}
      <Edits patches={action.patches} />
      {step.results.map(({ index, result }, at) => {
        const notices = [
          late(index) && <p class="notice">This arrived only after the agent’s next message.</p>,
          result.truncated && <p class="notice">This result was cut off.</p>,
          at < step.results.length - 1 && result.status && (
            <p class="muted">Recorded status: {result.status}</p>
          ),
        ];
        const report = reports[at];
        return report?.output ? (
          <div id={`event-${index}`}>
            {notices}
            <Printed output={report.output} error={report.ending?.error} />
          </div>
        ) : (
          <Part name="Result" id={`event-${index}`}>
            {notices}
            <Payload value={result.content} first={report?.outcome} />
          </Part>
        );
      })}
      <Findings marking={marking} events={[step.index, ...step.results.map(({ index }) => index)]} />
    </div>
  );
}

function Part({ name, id, children }: { name: string; id?: string; children: ComponentChildren }) {
  return (
    <div class="part" id={id}>
      <span class="muted">{name}</span>
      <div>{children}</div>
    </div>
  );
}

export function GapCard({ event, ...placed }: Placed & { event: EventOf<'gap'> }) {
  return (
    <div class="event record-gap" id={`event-${placed.index}`} tabindex={-1}>
      <div class="event-head">
        <b>Gap in the record</b>
        <Mark {...placed} />
      </div>
      <p class="text">{excerpt(event.cause, 1000)}</p>
      {event.content !== undefined && <FoldedValue summary="What was recorded" value={event.content} />}
      <Findings marking={placed.marking} events={[placed.index]} />
    </div>
  );
}

const TITLES: Partial<Record<Event['type'], string>> = {
  receipt: 'Receipt from the business system',
  retrieval: 'Retrieved fact',
  tool_result: 'Result without a call',
};

export function OtherEvent({ event, action, ...placed }: Placed & { event: Event; action?: Action }) {
  const { type, ...fields } = event;
  return (
    <div class="event call" id={`event-${placed.index}`} tabindex={-1}>
      <div class="event-head">
        <b>{TITLES[type] ?? toWords(type)}</b>
        {action && <StateBadge action={action} />}
        <Mark {...placed} />
      </div>
      <Part name="Says">
        <Payload value={fields as JsonObject} />
      </Part>
      <Findings marking={placed.marking} events={[placed.index]} />
    </div>
  );
}
