// The controls of a trial that makes calls, and the prompt that Improve proposes.
import { count, describeCost, percent } from '../../server/core/text.js';
import { heldOutWarnings } from '../../server/features/workshop/halves.js';
import type { Calls, Improvement, Kept, Tally } from '../../server/features/workshop/trial-outcome.js';
import { Card, Field, Hidden, Options, Problem, Table } from '../shared/basics.js';
import { Diff } from '../shared/diff.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { withQuery } from '../shared/paths.js';
import { Action, INTO_TRIAL } from './rule-action.js';

const SAMPLES = [20, 40, 100, 300];

export interface JudgeState {
  sample: number;
  /** Stands for the edit and the sample that the estimates are about. Calls are made for nothing else. */
  approved: string;
  /** What Improve would need. Absent unless the edit has a prompt. */
  improving?: Calls;
  /** What is wrong with the service's settings. */
  unset?: string;
  /** The page goes on with this by itself. */
  running?: { action: 'ask' | 'improve'; doing: string; calls: Calls };
}

function describeCalls({ needed, cost }: Calls): string {
  return `${count(needed, 'call')}${cost ? `, costing roughly ${describeCost(cost)}` : ''}`;
}

export function JudgeControls({ calls, state }: { calls?: Calls; state: JudgeState }) {
  const { sample, approved, improving, unset, running } = state;
  const paths = usePaths();
  if (!useCan()('manage')) return null;
  if (running) {
    const { needed, of } = running.calls;
    const next = withQuery(paths.at('rule', running.action), { approved, round: 'next' });
    return (
      <section class="card">
        <Hidden values={{ sample }} />
        <div class="row" hx-post={next} hx-trigger="load" {...INTO_TRIAL}>
          <div class="progress">
            <span class="muted small" role="status">
              {running.doing} {count(needed, 'call')} to go.
            </span>
            <progress aria-label="Answers" value={of - needed} max={of} />
          </div>
          <button class="without-script" formaction={next}>
            Go on
          </button>
        </div>
        <p>
          <Action to="try" query={{}} id="cancel-calls">
            Cancel
          </Action>
        </p>
      </section>
    );
  }
  return (
    <section class="card">
      {unset && <p class="notice warn">{unset} Then restart Saydo.</p>}
      <div class="row spread">
        <p class="muted small">Typing makes no calls. These buttons do, and each answer is paid for once.</p>
        <Field label="Labels in the sample">
          <select
            name="sample"
            id="sample"
            hx-post={paths.at('rule', 'try')}
            hx-trigger="change"
            {...INTO_TRIAL}
          >
            <Options choices={SAMPLES.map((size) => [`${size}`, `${size}`])} value={`${sample}`} />
          </select>
        </Field>
      </div>
      {!unset && calls && calls.needed > 0 && (
        <p class="row">
          <Action to="ask" query={{ approved }} id="try-calls" primary>
            Try
          </Action>
          <small>{describeCalls(calls)}.</small>
        </p>
      )}
      {!unset && improving && (
        <p class="row">
          <Action to="improve" query={{ approved }} id="improve">
            Improve from mistakes
          </Action>
          <small>About {describeCalls(improving)}.</small>
        </p>
      )}
    </section>
  );
}

export function CallsFailed({ calls }: { calls?: Calls }) {
  return (
    <Problem
      message={
        calls?.problem && `${calls.problem} ${count(calls.needed, 'call is', 'calls are')} left undone.`
      }
    />
  );
}

export function KeptNote({ gate, labelled, settled, failures, kept }: Kept) {
  if (!labelled) return null;
  return (
    <p class={kept ? 'notice warn' : 'notice'}>
      {gate} goes first, and settles {settled.toLocaleString('en')} of{' '}
      {count(labelled, 'labelled interaction')} for free. That keeps {kept.toLocaleString('en')} of{' '}
      {count(failures, 'labelled failure')} from the judge
      {kept > 0 && ', and no prompt can catch those'}.
    </p>
  );
}

const share = (part: number, whole: number) => (whole ? percent(part / whole) : '–');

function TallyRow({ name, caught, missed, falseAlarms }: Tally & { name: string }) {
  return (
    <tr>
      <th scope="row">{name}</th>
      {[caught, missed, falseAlarms, share(caught, caught + falseAlarms), share(caught, caught + missed)].map(
        (value) => (
          <td>{value}</td>
        ),
      )}
    </tr>
  );
}

export function Proposal(proposal: Extract<Improvement, { step: 'done' }>) {
  const { source, summary, diff, mistakes, n, before, after, fixed, broken, consulted } = proposal;
  return (
    <Card title="A proposed prompt">
      <p class="lead">
        On {count(n, 'held-out label')}, it fixes {fixed} and breaks {broken}.
      </p>
      <Table
        name="On the held-out half"
        head={['Prompt', 'Caught', 'Missed', 'False alarms', 'Precision', 'Recall']}
      >
        <TallyRow name="Yours" {...before} />
        <TallyRow name="Proposed" {...after} />
      </Table>
      {heldOutWarnings(before.caught + before.missed, consulted).map((warning) => (
        <p class="notice warn">{warning}</p>
      ))}
      <p class="muted small">
        The model read {count(mistakes, 'mistake')} from the other half, and none of these labels. Failures
        get up to half of the sample, so precision on all traffic will be lower.
      </p>
      {summary && <p>{summary}</p>}
      <Diff lines={diff} context={3} />
      <p class="row">
        <button
          class="primary"
          id="use-proposal"
          name="proposed"
          value={source}
          formaction={usePaths().at('rule', 'use')}
        >
          Use this prompt
        </button>
        <small>It replaces your edit, and is not saved yet. Check that it holds nobody’s data.</small>
      </p>
    </Card>
  );
}
