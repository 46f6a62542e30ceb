// A comparison of two releases, as its page and its report show it.
import type { ComponentChildren } from 'preact';
import { count, percent } from '../../server/core/text.js';
import { describeInterval } from '../../server/features/evaluation/index.js';
import type { ReleaseFigures, ReleaseVerdict } from '../../server/features/releases/comparison.js';
import type { Reference } from '../../server/features/releases/sample.js';
import {
  changedTasks,
  describeExample,
  describeLimits,
  describeMix,
  describeNextStep,
  describePairs,
  describeReleaseMethod,
  intentRows,
  isTooFew,
  kindName,
  kindRows,
  signed,
  signedRange,
  taskRows,
  TASKS_SHOWN,
} from '../../server/features/releases/wording.js';
import { Bullets } from '../evaluation/figures.js';
import { IntervalBar } from '../evaluation/interval-bar.js';
import { Fold, NextStep, Opening } from '../evaluation/opening.js';
import { Card, Table } from '../shared/basics.js';

/** A longer list of tasks starts folded. */
const TASKS_IN_VIEW = 12;

type Link = (reference: Reference) => string;

interface Props {
  verdict: ReleaseVerdict;
  /** The button of the next step, and one that stands beside the sentence. */
  action?: ComponentChildren;
  aside?: ComponentChildren;
  /** What was measured, for a reader who has only the first page of a report. */
  setting?: string;
  /** Without it there are no links, so a report can be read without the server. */
  href?: Link;
}

export function ReleaseVerdictView({ verdict, action, aside, setting, href }: Props) {
  const { a, b, basis, kinds, examples, pairs, intents } = verdict;
  const mix = (
    <>
      <p>{describeMix(verdict)}</p>
      {intents.groups.length > 0 && <RowsTable name="Intents" {...intentRows(verdict)} />}
    </>
  );
  return (
    <>
      <div class="first-page stack">
        <Opening sentence={verdict.summary} action={aside}>
          <div class="figures">
            <Rate verdict={verdict} side={a} series="series-a" />
            <Rate verdict={verdict} side={b} />
            <Difference verdict={verdict} />
          </div>
          {setting && <p class="muted small">{setting}</p>}
          <NextStep text={describeNextStep(verdict)}>{action}</NextStep>
        </Opening>
        {kinds.length > 0 && (
          <div class="grid two">
            <Card title={basis === 'labels' ? 'Kinds of failure' : 'Kinds of flag'}>
              <RowsTable name="Kinds of failure" {...kindRows(verdict)} />
            </Card>
            <Card title={examples[0] ? `Examples from ${examples[0].release}` : 'Examples'}>
              {!examples.length && <p class="muted">None.</p>}
              <ul class="list examples">
                {examples.map((example) => (
                  <li>
                    <div class="row spread">
                      {href ? (
                        <a href={href(example)}>{example.interaction}</a>
                      ) : (
                        <b>{example.interaction}</b>
                      )}
                      <span class="badge bad">{kindName(example.reason)}</span>
                    </div>
                    <p>{describeExample(example)}</p>
                  </li>
                ))}
              </ul>
            </Card>
          </div>
        )}
      </div>
      {pairs && <Tasks verdict={verdict} pairs={pairs} href={href} />}
      {intents.differ && <Card title="Mix of intents">{mix}</Card>}
      <div class="card folds">
        {!intents.differ && <Fold title="Mix of intents">{mix}</Fold>}
        <Fold title="Method and limits">
          <Bullets sentences={[...describeLimits(verdict), ...describeReleaseMethod(verdict)]} />
        </Fold>
      </div>
    </>
  );
}

function RowsTable({ name, head, rows }: { name: string; head: string[]; rows: ComponentChildren[][] }) {
  return (
    <div class="releases-table">
      <Table name={name} head={head}>
        {rows.map(([first, ...cells]) => (
          <tr>
            <th scope="row">{first}</th>
            {cells.map((cell) => (
              <td class="nowrap">{cell}</td>
            ))}
          </tr>
        ))}
      </Table>
    </div>
  );
}

const scaled = ({ value, low, high }: Record<'value' | 'low' | 'high', number>, end: number) => ({
  value: value / end,
  low: low / end,
  high: high / end,
});

function Rate({ verdict, side, series }: { verdict: ReleaseVerdict; side: ReleaseFigures; series?: string }) {
  const { release, n, flagged, unjudged, failed_share: failed, labels } = side;
  const shown = (share: number | null) => (share === null ? 'not known' : percent(share));
  // Both bars have the same scale, which ends a little after the higher limit.
  const end = Math.min(
    1,
    1.25 * Math.max(...[verdict.a, verdict.b].map((one) => one.failed_share?.high ?? 0)),
  );
  const beside = {
    ...(failed && { Flagged: shown(side.flagged_rate) }),
    ...(failed && !isTooFew(verdict) && { 'Lack evidence': shown(side.insufficient_share) }),
    'With a claim': shown(side.claim_share),
    'Evidence coverage': shown(side.evidence_coverage),
  };
  return (
    <section class={`figure release ${series ?? ''}`}>
      <h2 class="key">{release}</h2>
      {isTooFew(verdict) ? (
        <p class="number">
          {labels.failed} <small>of {labels.counted} labelled failed</small>
        </p>
      ) : failed ? (
        <>
          <p class="number">
            {percent(failed.value)} <small>of {count(n, 'interaction')} fail</small>
          </p>
          <IntervalBar {...scaled(failed, end)} />
          <p class="muted small">
            95% interval: {describeInterval(failed)}, from {count(labels.counted, 'label')}
          </p>
        </>
      ) : (
        <p class="number">
          {flagged.toLocaleString('en')}{' '}
          <small>
            of {(n - unjudged).toLocaleString('en')} flagged
            {side.flagged_rate !== null && ` (${percent(side.flagged_rate)})`}
          </small>
        </p>
      )}
      <dl class="beside small">
        {Object.entries(beside).map(([name, value]) => (
          <div>
            <dt class="muted">{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

const OUTCOMES = { a_better: ['bad', 'Worse'], b_better: ['good', 'Better'], unclear: ['', 'Unclear'] };

function Difference({ verdict }: { verdict: ReleaseVerdict }) {
  const { basis, conclusion, difference, a, b } = verdict;
  const [tone, outcome] = OUTCOMES[conclusion];
  return (
    <section class="figure release">
      <h2>Change in {basis === 'labels' ? 'failures' : 'flags'}</h2>
      {difference && !isTooFew(verdict) ? (
        <>
          <p class="number">
            {signed(difference.value)} <small>points</small>
          </p>
          <IntervalBar {...scaled(difference, 1.25 * Math.max(-difference.low, difference.high))} even={0} />
          <p class="muted small">95% interval: {signedRange(difference)}</p>
        </>
      ) : (
        <p class="number">Not known</p>
      )}
      <p class="row tags">
        <span class={`badge ${tone}`}>{outcome}</span>
        {basis === 'flags' && <span class="badge warn">Not checked by labels</span>}
        {basis === 'labels' && a.labels.by_models + b.labels.by_models > 0 && (
          <span class="badge warn">Model-labelled</span>
        )}
      </p>
    </section>
  );
}

function Tasks({ verdict, pairs, href }: Props & { pairs: NonNullable<ReleaseVerdict['pairs']> }) {
  const link = (to: Reference, text?: string) => (href ? <a href={href(to)}>{text}</a> : text);
  const rows = changedTasks(pairs).map(({ a, b, cells: [task, change, inA, inB, by] }) => [
    task,
    <span class={`badge ${change === 'Worse' ? 'bad' : 'good'}`}>{change}</span>,
    link(a, inA),
    link(b, inB),
    by,
  ]);
  return (
    <Card title="Tasks that changed">
      <p>{describePairs(pairs)}</p>
      {rows.length > 0 && (
        <div class="folds">
          <details open={rows.length <= TASKS_IN_VIEW}>
            <summary>The tasks</summary>
            <RowsTable name="Tasks that changed" head={taskRows(verdict, pairs).head} rows={rows} />
            {rows.length < pairs.worse.length + pairs.better.length && (
              <p class="muted small">Up to {TASKS_SHOWN} of each are shown. The JSON lists them all.</p>
            )}
          </details>
        </div>
      )}
    </Card>
  );
}
