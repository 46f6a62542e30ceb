import { count, toWords } from '../../server/core/text.js';
import { MAX_TEMPLATE_LENGTH } from '../../server/features/monitoring/help-desk.js';
import { FINDING_STATES, NOBODY, type InboxFilter } from '../../server/features/monitoring/inbox-filter.js';
import type { Inbox } from '../../server/features/monitoring/inbox.js';
import { dayOf } from '../../server/features/monitoring/periods.js';
import { Empty, Field, Heading, Options, Pager, Problem, refreshes, Table } from '../shared/basics.js';
import { Form } from '../shared/form.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { withQuery } from '../shared/paths.js';
import { Tabs } from '../shared/tabs.js';
import { choicesOf, describeAmount, SeverityBadge } from './inbox.js';

interface Props {
  filter: InboxFilter;
  inbox: Inbox;
  people: string[];
  template?: string;
  problem?: string;
}

function Filters({ filter: { state, detector, assignee, release }, inbox, people }: Props) {
  const assignees = choicesOf(
    [...people, ...inbox.groups.flatMap((group) => group.assignees)],
    assignee === NOBODY ? null : assignee,
  );
  return (
    <form class="filters" {...refreshes('inbox', usePaths().at('inbox'))}>
      <Field label="State">
        <select name="state">
          <Options choices={FINDING_STATES.map((one) => [one, toWords(one)])} value={state} />
        </select>
      </Field>
      <Field label="Detector">
        <select name="detector">
          <Options choices={[['', 'Any'], ...choicesOf(inbox.detectors, detector)]} value={detector} />
        </select>
      </Field>
      <Field label="Assigned to">
        <select name="assignee">
          <Options choices={[['', 'Any'], [NOBODY, 'Nobody'], ...assignees]} value={assignee} />
        </select>
      </Field>
      <Field label="Release">
        <input name="release" value={release} list="releases" placeholder="Any" />
      </Field>
      <datalist id="releases">
        <Options choices={choicesOf(inbox.groups.flatMap((group) => group.release ?? []).sort())} />
      </datalist>
      <button class="without-script">Apply</button>
    </form>
  );
}

function Groups({ filter: { state, assignee, detector }, inbox }: Props) {
  const paths = usePaths();
  return (
    <div class="card flush grouped">
      <Table
        name="Groups of findings"
        head={['Reason', 'Severity', 'Tool', 'Release', 'Findings', 'Largest amount', 'Latest']}
      >
        {inbox.groups.map(({ version, reason, tool, release, ...group }) => (
          <tr>
            <td class="wide">
              <a
                href={withQuery(paths.at('inbox', 'findings'), {
                  detector: version.name,
                  also: detector === version.name ? undefined : detector,
                  reason,
                  tool,
                  release,
                  state,
                  assignee,
                })}
              >
                {toWords(reason)}
              </a>
              <span class="muted small clip">
                {version.name}
                {state === 'open' &&
                  group.confirmed > 0 &&
                  ` · ${group.confirmed.toLocaleString('en')} confirmed`}
                {group.assignees.length > 0 && ` · assigned to ${group.assignees.join(', ')}`}
              </span>
            </td>
            <td>
              <SeverityBadge value={version.severity} />
            </td>
            <td>{tool && <code class="clip">{tool}</code>}</td>
            <td>
              <span class="clip">{release}</span>
            </td>
            <td data-label="Findings">
              <b>{group.interactions.toLocaleString('en')}</b>
            </td>
            <td data-label="Up to">{group.amount !== null && describeAmount(group.amount)}</td>
            <td class="muted small nowrap">{dayOf(group.latest)}</td>
          </tr>
        ))}
      </Table>
    </div>
  );
}

function HelpDesk({ template, problem }: Props) {
  return (
    <details class="card" open={Boolean(problem)}>
      <summary>
        {template && !problem ? 'Findings link to your help desk' : 'Link findings to your help desk'}
      </summary>
      <Form class="stack within" action={usePaths().at('inbox', 'help-desk')}>
        <Problem message={problem} />
        <div class="filters">
          <Field
            label="Address"
            hint="with {id}, {tenant}, {release} or {attributes.NAME}; empty for no links"
          >
            <input
              name="template"
              value={template}
              maxlength={MAX_TEMPLATE_LENGTH}
              placeholder="https://help.example.com/tickets/{attributes.ticket}"
            />
          </Field>
          <button>Save</button>
        </div>
      </Form>
    </details>
  );
}

export function InboxPage(props: Props) {
  const [paths, manages] = [usePaths(), useCan()('manage')];
  const { filter, inbox } = props;
  const { groups, findings } = inbox.totals;
  const filtered = filter.detector ?? filter.assignee ?? filter.release;
  return (
    <Page title="Inbox" section="monitor">
      <Tabs current="inbox" />
      <Heading
        title="Inbox"
        about="What live detectors flag, with the most severe and the largest amounts first"
      />
      {props.problem && <HelpDesk {...props} />}
      <Filters {...props} />
      <div id="inbox" class="stack">
        {groups ? (
          <>
            <p class="muted" role="status">
              {count(findings, `${filter.state} finding`)} in {count(groups, 'group')}
            </p>
            <Groups {...props} />
          </>
        ) : (
          <Empty title={`No ${filter.state} findings`}>
            <p>
              {filtered ? 'Try fewer filters.' : 'Findings come here as live detectors flag interactions.'}
            </p>
          </Empty>
        )}
        <Pager
          page={filter.page}
          pages={inbox.pages}
          href={(to) => withQuery(paths.at('inbox'), { ...filter, page: to })}
        />
      </div>
      {manages && !props.problem && <HelpDesk {...props} />}
    </Page>
  );
}
