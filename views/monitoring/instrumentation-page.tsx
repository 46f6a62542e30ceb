import { count, excerpt, toWords } from '../../server/core/text.js';
import type { GapGroup } from '../../server/features/monitoring/inbox-filter.js';
import type { Gaps, GapItems } from '../../server/features/monitoring/instrumentation.js';
import { dayOf } from '../../server/features/monitoring/periods.js';
import { Empty, Heading, Pager, Table, Time } from '../shared/basics.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { withQuery } from '../shared/paths.js';
import { Tabs } from '../shared/tabs.js';

const WHOLE_RESULT = 'Record the whole result, or at least the fields that say how the call ended.';

/** Each cause in words, and how to fix it. */
const CAUSES = new Map<string, [name: string, remedy: string]>(
  Object.entries({
    missing_result: [
      'A call has no result',
      'Record the result of every call, also when it fails or times out.',
    ],
    missing_call: ['A result has no call', 'Record the call too, with the id that its result names.'],
    truncated: ['A result is cut off', WHOLE_RESULT],
    unclear_state: [
      'A state or its time is unclear',
      'List the state in the rule’s options, and give each receipt a time of day.',
    ],
    unreadable_result: ['A result cannot be read', WHOLE_RESULT],
    redacted: ['A result is redacted', 'Hide the private fields and keep the rest, or let Saydo mask them.'],
    declared: [
      'The record is marked incomplete',
      'Send the record again when it is whole, or send a receipt for the action.',
    ],
    incomplete_record: ['The record lacks what the detector needs', 'Each finding says what is missing.'],
    missing_spans: [
      'Part of a trace has not arrived',
      'Flush the exporter before the process ends, and sample whole traces.',
    ],
    rejected_spans: ['A span was rejected', "The exporter's log has the reason that Saydo gave."],
    dropped_attributes: [
      'The SDK dropped attributes',
      "Raise the SDK's limit on the number of attributes in a span.",
    ],
    unreadable_messages: [
      'Messages are cut off or unreadable',
      "Raise the SDK's limit on the length of an attribute.",
    ],
    no_content: [
      'The text of a model call was not recorded',
      "Turn on the instrumentation's capture of message content.",
    ],
    earlier_turns: ['An earlier turn has not arrived', 'Export every turn, with the same session id.'],
    too_long: ['The conversation is too long to store', 'Start a new session id for each task.'],
  } satisfies Record<string, [string, string]>),
);

const wordsFor = (cause: string) =>
  CAUSES.get(cause) ?? [toWords(cause), 'Each finding says what is missing.'];

export function InstrumentationPage({ groups, page, pages }: Gaps) {
  const [paths, manages] = [usePaths(), useCan()('manage')];
  const here = paths.at('instrumentation');
  return (
    <Page title="Instrumentation" section="monitor">
      <Tabs current="instrumentation" />
      <Heading
        title="Instrumentation"
        about="What live detectors could not decide for lack of evidence. An item clears by itself when its evidence arrives."
      >
        {manages && groups.some(({ waiting }) => waiting) && (
          <a class="button" href={withQuery(paths.at('queues'), { strategy: 'instrumentation' })}>
            Queue for review
          </a>
        )}
      </Heading>
      {groups.length ? (
        <div class="card flush grouped">
          <Table name="Missing evidence" head={['Cause', 'Tool', 'Release', 'Waiting', 'Cleared', 'Latest']}>
            {groups.map(({ cause, tool, release, waiting, cleared, latest }) => (
              <tr>
                <td class="wide">
                  <a href={withQuery(here, { cause, tool, release })}>{wordsFor(cause)[0]}</a>
                  <span class="muted small clip">{wordsFor(cause)[1]}</span>
                </td>
                <td>{tool && <code class="clip">{tool}</code>}</td>
                <td>
                  <span class="clip">{release}</span>
                </td>
                <td data-label="Waiting">
                  {waiting ? <b>{waiting.toLocaleString('en')}</b> : <span class="badge good">None</span>}
                </td>
                <td class="muted" data-label="Cleared">
                  {cleared.toLocaleString('en')}
                </td>
                <td class="muted small nowrap">{dayOf(latest)}</td>
              </tr>
            ))}
          </Table>
        </div>
      ) : (
        <Empty title="No evidence is missing">
          <p>
            Lost results, cut-off payloads and dropped spans appear here when they keep a claim from being
            decided.
          </p>
        </Empty>
      )}
      <Pager page={page} pages={pages} href={(to) => withQuery(here, { page: to })} />
    </Page>
  );
}

export function GapPage({ group, items, total, pages }: GapItems & { group: GapGroup }) {
  const [paths, [name, remedy]] = [usePaths(), wordsFor(group.cause)];
  const here = paths.at('instrumentation');
  const about = [count(total, 'interaction waits', 'interactions wait'), group.tool, group.release];
  return (
    <Page title={name} section="monitor">
      <Tabs current="instrumentation" />
      <Heading title={name} about={about.filter(Boolean).join(' · ')} />
      {items.length ? (
        <>
          <p class="notice">{remedy}</p>
          <ul class="card list items">
            {items.map(({ interaction, detector, summary, occurred_at, finding }) => (
              <li>
                <div class="row spread">
                  <a href={paths.interaction(interaction, { detector })}>
                    {excerpt(summary || interaction, 110)}
                  </a>
                  <small>
                    <Time value={occurred_at} />
                  </small>
                </div>
                {finding?.quote && <p>“{excerpt(finding.quote, 240)}”</p>}
                <p class="muted small">
                  {interaction} · {detector}: {finding?.message}
                </p>
              </li>
            ))}
          </ul>
        </>
      ) : (
        <Empty title="Nothing waits here">
          <a href={here}>Back to all causes</a>
        </Empty>
      )}
      <Pager page={group.page} pages={pages} href={(to) => withQuery(here, { ...group, page: to })} />
    </Page>
  );
}
