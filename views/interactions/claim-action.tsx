import type { Action, Change, Report } from '../../server/core/claim-row.js';
import { excerpt, toWords } from '../../server/core/text.js';
import { STATUSES } from './events.js';

const MAX_CHANGES = 6;
const MAX_LINKS = 12;

/** `mcp__mail__sendMessage` becomes "Send message". */
function titleOf({ source, name }: Action): string {
  const bare = name.split('__').at(-1) || name;
  const words = bare.replace(/([a-z\d])([A-Z])/g, '$1 $2').replaceAll('-', ' ');
  return toWords(`${source === 'receipt' ? 'receipt: ' : ''}${words.toLowerCase()}`);
}

/**
 * `ownWord` shows the state as it was recorded, such as "queued". `quiet` removes the colour, for an earlier attempt.
 */
function Badge({ report, ownWord, quiet }: { report: Report; ownWord: boolean; quiet: boolean }) {
  const [tone, text] = STATUSES[report.status];
  const state = ownWord || report.status === 'pending' ? report.state : undefined;
  return <span class={`badge ${quiet ? '' : tone}`}>{state ? toWords(excerpt(state, 24)) : text}</span>;
}

function Changed({ field, before, after }: Change) {
  return (
    <li>
      <span class="muted">{field}</span>{' '}
      {before !== undefined && after !== undefined && `${excerpt(before, 50)} → `}
      {before === undefined && 'added '}
      {after === undefined && 'removed '}
      <b>{excerpt(after ?? before ?? '', 70)}</b>
    </li>
  );
}

function Changes({ changes }: { changes: Change[] }) {
  if (changes.length === 0) return <p>Nothing changed since this record was last seen.</p>;
  const rest = changes.slice(MAX_CHANGES);
  return (
    <div>
      <ul class="changes">
        <li class="muted" title="Since this record was last seen">
          Changed
        </li>
        {changes.slice(0, MAX_CHANGES).map(Changed)}
      </ul>
      {rest.length > 0 && (
        <details>
          <summary class="muted">{rest.length} more changed</summary>
          <ul class="changes">{rest.map(Changed)}</ul>
        </details>
      )}
    </div>
  );
}

function Answer({ action: { source, changes }, report }: { action: Action; report: Report }) {
  if (changes) return <Changes changes={changes} />;
  if (report.answer) return <p class="answer-text">{report.answer}</p>;
  return source === 'call' && report.status === 'ok' ? <p class="muted">Empty answer, no error.</p> : null;
}

interface ActionProps {
  action: Action;
  /** An earlier row already shows its result. */
  seen?: boolean;
  /** The same thing was tried again afterwards. */
  retried?: boolean;
  note?: string;
}

/** One attempt: what was asked, how it went, and what it answered or changed. */
export function ActionItem({ action, seen = false, retried = false, note }: ActionProps) {
  const { events, source, name, asked, reports } = action;
  const timely = reports.filter(({ late }) => !late);
  const current = timely.at(-1) ?? reports[0];
  const late = reports.findLast((report) => report.late);
  const shown = timely.length > 1 ? [reports[0], current] : [current];
  return (
    <li class="action">
      <div class="action-head">
        <a href={`#event-${events.at(-1)}`} title={`${name} ${asked}`}>
          <b>{titleOf(action)}</b> <span class="muted">{asked}</span>
        </a>
        <span class="states">
          {note && <small>{note}</small>}
          {events.length > 1 && <small>{events.length} times</small>}
          {shown.map((report, at) => (
            <>
              {at > 0 && <small>then</small>}
              <Badge
                report={report}
                ownWord={source !== 'call' || shown.length > 1}
                quiet={retried || report !== current}
              />
            </>
          ))}
        </span>
      </div>
      <div class="action-body">
        {!seen && <Answer action={action} report={current} />}
        {events.length > 1 && !seen && (
          <p class="repeats muted">
            Tries
            {events.slice(0, MAX_LINKS).map((event, at) => (
              <a href={`#event-${event}`} aria-label={`Try ${at + 1}`}>
                {at + 1}
              </a>
            ))}
            {events.length > MAX_LINKS && '…'}
          </p>
        )}
      </div>
      {late && (
        <p class="answer-text">
          <b>Only after the claim:</b> <Badge report={late} ownWord quiet /> {late.answer}
        </p>
      )}
    </li>
  );
}
