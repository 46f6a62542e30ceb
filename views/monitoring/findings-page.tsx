import type { ComponentChildren } from 'preact';
import { MAX_NOTE_LENGTH } from '../../server/core/label.js';
import { versionName } from '../../server/core/names.js';
import { count, excerpt, toWords } from '../../server/core/text.js';
import type { FindingGroup } from '../../server/features/monitoring/inbox-filter.js';
import type { Findings } from '../../server/features/monitoring/inbox.js';
import { Empty, Heading, Hidden, Options, Pager, Time } from '../shared/basics.js';
import { Form } from '../shared/form.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { withQuery } from '../shared/paths.js';
import { Tabs } from '../shared/tabs.js';
import { choicesOf, describeAmount, SeverityBadge } from './inbox.js';

const MAX_QUOTED = 5;

type Props = Findings & { group: FindingGroup; people: string[] };
type Item = Findings['items'][number];

interface Target {
  group: FindingGroup;
  /** Revision ids. */
  range: { from: number; to: number };
  /** Used in ARIA labels, to tell this item's controls from the others'. */
  name: string;
}

function ActionForm({
  group,
  range,
  children,
  wide,
}: Target & { children: ComponentChildren; wide?: boolean }) {
  const action = withQuery(usePaths().at('inbox', 'findings'), group);
  return (
    <Form
      class={wide ? 'row tight resolving' : 'row tight'}
      action={action}
      hx-post={action}
      hx-target="#findings"
      hx-select="#findings"
      hx-swap="outerHTML"
    >
      <Hidden values={range} />
      {children}
    </Form>
  );
}

function FollowUp({ people, assignee, ...target }: Target & { people: string[]; assignee?: string | null }) {
  return (
    <>
      <ActionForm {...target}>
        <select name="person" aria-label={`Who follows up ${target.name}`}>
          <Options choices={[['', 'Nobody'], ...choicesOf(people, assignee)]} value={assignee ?? ''} />
        </select>
        <button name="action" value="assign">
          Assign
        </button>
      </ActionForm>
      <ActionForm {...target} wide>
        {/* The id lets htmx keep the typed text when an action on another finding reloads the list. */}
        <input
          id={`note-${target.range.from}`}
          hx-preserve="true"
          name="note"
          required
          maxlength={MAX_NOTE_LENGTH}
          placeholder="What was done about it"
          aria-label={`How ${target.name} was resolved`}
        />
        <button name="action" value="resolve">
          Resolve
        </button>
      </ActionForm>
    </>
  );
}

function Actions({ item, group, version, guideline, people }: Props & { item: Item }) {
  const { interaction: id, revision, revision_id, position, state } = item;
  const target = { group, range: { from: revision_id, to: revision_id }, name: id };
  if (state === 'resolved') {
    return (
      <ActionForm {...target}>
        <button name="action" value="reopen">
          Reopen
        </button>
      </ActionForm>
    );
  }
  return (
    <div class="row follow-up">
      <ActionForm {...target}>
        <Hidden
          values={{ id, revision, position, version: versionName(version), guideline: guideline.number }}
        />
        {state !== 'confirmed' && (
          <button name="action" value="confirm" title={guideline.outcomes.unsupported}>
            Confirm
          </button>
        )}
        {state !== 'dismissed' && (
          <button name="action" value="dismiss" title={guideline.outcomes.supported}>
            Dismiss
          </button>
        )}
      </ActionForm>
      {state !== 'dismissed' && <FollowUp {...target} people={people} assignee={item.assignee} />}
    </div>
  );
}

function StateBadges({ state, label, disputed, resolved_at, assignee }: Item) {
  return (
    <>
      {label === 'unsupported' && <span class="badge bad">Confirmed</span>}
      {label === 'supported' && <span class="badge">Dismissed</span>}
      {label === 'insufficient_evidence' && (
        <span class="badge warn">{disputed ? 'Disputed' : 'Labelled insufficient evidence'}</span>
      )}
      {state === 'resolved' ? (
        <span class="badge good">Resolved</span>
      ) : (
        resolved_at && <span class="badge warn">Flagged again</span>
      )}
      {assignee && <span class="badge">Assigned to {excerpt(assignee, 30)}</span>}
    </>
  );
}

function Finding(props: Props & { item: Item }) {
  const [paths, manages, { item }] = [usePaths(), useCan()('manage'), props];
  const [first] = item.findings;
  const href = paths.interaction(item.interaction, { detector: versionName(props.version) });
  return (
    <li class="card" data-finding>
      <div class="row spread">
        <span class="row">
          <a href={typeof first?.event === 'number' ? `${href}#event-${first.event}` : href}>
            <b class="text">{item.interaction}</b>
          </a>
          <StateBadges {...item} />
          <small>
            {item.tenant && `${excerpt(item.tenant, 60)} · `}
            <Time value={item.occurred_at} />
          </small>
        </span>
        <span class="row">
          {item.helpDesk && (
            <a href={item.helpDesk} target="_blank" rel="noopener noreferrer">
              Open in the help desk
            </a>
          )}
          {item.amount !== null && (
            <span>
              <small>Amount</small> <b>{describeAmount(item.amount)}</b>
            </span>
          )}
        </span>
      </div>
      {item.findings.slice(0, MAX_QUOTED).map(({ quote, message, also }) => (
        <div class="quoted">
          {quote && <p>“{excerpt(quote, 300)}”</p>}
          <p class="muted small">{message}</p>
          {also.length > 0 && (
            <p class="muted small">
              Also flagged by{' '}
              {also
                .map(({ detector, reason }) => `${detector} (${toWords(reason).toLowerCase()})`)
                .join(', ')}
              .
            </p>
          )}
        </div>
      ))}
      {item.findings.length > MAX_QUOTED && <small>And {item.findings.length - MAX_QUOTED} more.</small>}
      {item.resolved_at && (
        <p class="notice">
          {item.resolved_by}, <Time value={item.resolved_at} />: {item.note}
        </p>
      )}
      {manages && <Actions {...props} />}
    </li>
  );
}

export function FindingsPage(props: Props) {
  const { group, version, items, total, newest, pages, people } = props;
  const [paths, manages, title] = [usePaths(), useCan()('manage'), toWords(group.reason)];
  const { state, assignee } = group;
  const here = paths.at('inbox', 'findings');
  const together = manages && total > 1 && (state === 'open' || state === 'confirmed');
  return (
    <Page title={title} section="monitor">
      <Tabs current="inbox" />
      <Heading
        title={title}
        about={
          <>
            <SeverityBadge value={version.severity} />{' '}
            {[versionName(version), group.tool, group.release].filter(Boolean).join(' · ')}
          </>
        }
      />
      <div id="findings" class="stack">
        {total ? (
          <p class="muted" role="status">
            {count(total, `${state} finding`)}.
            {manages &&
              state !== 'resolved' &&
              ' Confirm and Dismiss label the whole interaction, in your name.'}
          </p>
        ) : (
          <Empty title={`No ${state} findings in this group`}>
            <a class="button primary" href={withQuery(paths.at('inbox'), { state, assignee })}>
              Back to the inbox
            </a>
          </Empty>
        )}
        {together && (
          <div class="row follow-up together">
            <b>All {total.toLocaleString('en')} at once</b>
            <FollowUp group={group} range={{ from: 0, to: newest }} name="the whole group" people={people} />
          </div>
        )}
        <ul class="stack">
          {items.map((item) => (
            <Finding {...props} item={item} />
          ))}
        </ul>
        <Pager page={group.page} pages={pages} href={(to) => withQuery(here, { ...group, page: to })} />
      </div>
    </Page>
  );
}
