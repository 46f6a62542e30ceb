import { excerpt, toWords } from '../../server/core/text.js';
import type { Action, Change, Field, Report } from '../../server/features/interactions/transcript-steps.js';

const MAX_CHANGES = 6;

/** `mcp__mail__sendMessage` becomes "Send message". */
function titleOf({ name }: Action): string {
  const bare = excerpt(name.split('__').at(-1) || name, 80);
  return toWords(
    bare
      .replace(/([a-z\d])([A-Z])/g, '$1 $2')
      .replaceAll('-', ' ')
      .toLowerCase(),
  );
}

/** The latest state in the record's own words. It has no colour, which would be a reading of those words. */
export function StateBadge({ action: { reports } }: { action: Action }) {
  const state = reports.length > 0 ? reports.at(-1)?.state : 'no result recorded';
  return state ? <span class="badge state">{state}</span> : null;
}

function Fields({ fields, strong }: { fields: Field[]; strong?: boolean }) {
  return (
    <>
      {fields.map(({ name, value }) => (
        <>
          <span class={value.length < 24 ? 'value nowrap' : 'value'}>
            {name && <span class="muted">{name} </span>}
            {strong ? <b>{value}</b> : value}
          </span>{' '}
        </>
      ))}
    </>
  );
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
  const rest = changes.slice(MAX_CHANGES);
  return (
    <>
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
    </>
  );
}

function Result({ report: { outcome, details, changes = [] }, late }: { report: Report; late: boolean }) {
  return (
    <div class="result">
      {late && <b>Only after this was said: </b>}
      <Fields fields={outcome} strong />
      {changes.length > 0 ? <Changes changes={changes} /> : <Fields fields={details} />}
      {outcome.length + details.length === 0 && <span class="muted">Empty</span>}
    </div>
  );
}

interface ActionProps {
  action: Action;
  /** The message that it stands under. */
  saidAt?: number;
  /** The row above shows it too, because its result came late. */
  again: boolean;
}

/** What was asked and what came back. */
export function ActionItem({ action, saidAt = Infinity, again }: ActionProps) {
  const { event, call, asked, reports } = action;
  const isLate = (report: Report) => call !== undefined && report.event > saidAt;
  const shown = [reports.findLast((report) => !isLate(report)), reports.findLast(isLate)];
  return (
    <li class={action.size === 'brief' ? 'action brief' : 'action'}>
      <div class="action-head">
        <a href={`#event-${event}`}>
          <b>{titleOf(action)}</b>{' '}
          {again ? <span class="muted">the same call as above</span> : <Fields fields={asked} />}
        </a>
        <StateBadge action={action} />
      </div>
      {shown.map((report) => report && <Result report={report} late={isLate(report)} />)}
    </li>
  );
}
