// What an edit would fix and break, and the mistakes that remain.
import { count, toWords } from '../../server/core/text.js';
import type {
  Calls,
  CaseGroup,
  Correction,
  Improvement,
  Queued,
  Tally,
  Trial,
} from '../../server/features/workshop/trial-outcome.js';
import { Card, Empty, Hidden, Problem } from '../shared/basics.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { withQuery } from '../shared/paths.js';
import { CallsFailed, JudgeControls, KeptNote, Proposal, type JudgeState } from './judge-trial.js';
import { Action, INTO_TRIAL } from './rule-action.js';
import { CaseView } from './rule-case.js';
import { UnlabelledCard } from './unlabelled.js';

export interface TrialState {
  /** Absent if the question is new, or the edit could not run. */
  trial?: Trial;
  /** The edit is invalid, so the trial is of the saved version. */
  invalid: boolean;
  failure?: string;
  correction?: Correction;
  undone?: boolean;
  queued?: Queued;
  /** The rest is for a remote edit. */
  judge?: JudgeState;
  failed?: Calls;
  proposal?: Extract<Improvement, { step: 'done' }>;
}

export function TrialRegion(state: TrialState) {
  const paths = usePaths();
  const live = useCan()('manage');
  const asOneTypes = live && {
    'hx-post': `${paths.at('rule', 'try')}?typing`,
    'hx-trigger': 'input delay:250ms from:#source',
    ...INTO_TRIAL,
  };
  return (
    <div class="trial">
      <div id="trial" class="stack" {...asOneTypes}>
        <TrialView {...state} />
      </div>
      {live && (
        <span hx-post={paths.at('rule', 'prepare')} hx-trigger="load" hx-swap="none" hx-sync="#trial:drop" />
      )}
    </div>
  );
}

export function TrialView({
  trial,
  invalid,
  failure,
  correction,
  undone,
  queued,
  judge,
  failed,
  proposal,
}: TrialState) {
  const paths = usePaths();
  const untried = ((failure || invalid || judge?.running) && !trial) || (judge && trial?.untried);
  const unlabelled = trial?.unlabelled && trial.unlabelled.n > 0 && (
    <UnlabelledCard effect={trial.unlabelled} base={trial.base} queued={queued} />
  );
  return (
    <>
      <Problem message={failure} />
      <p class={invalid ? 'notice warn' : 'notice warn while-invalid'}>
        The edit cannot run until its problems are fixed.{' '}
        {trial && (invalid ? `Below is ${trial.base} as it was saved.` : 'Below is the last edit that ran.')}
      </p>
      <CallsFailed calls={failed} />
      {judge && !invalid && (judge.running || Boolean(trial?.n || trial?.untried)) && (
        <JudgeControls calls={trial?.calls} state={judge} />
      )}
      {proposal && <Proposal {...proposal} />}
      {trial?.kept && <KeptNote {...trial.kept} />}
      {!trial?.n && unlabelled}
      {trial?.n ? (
        <>
          <Hidden values={{ base: trial.base }} />
          {trial.shown?.asked && <Hidden values={{ group: trial.shown.group.key, page: trial.shown.page }} />}
          <Summary trial={trial} />
          {unlabelled}
          {trial.groups.length > 0 && <Groups trial={trial} />}
          {correction && <Corrected {...correction} />}
          {undone && <p class="notice told">The correction is undone.</p>}
          <Cases trial={trial} />
        </>
      ) : (
        !untried && (
          <Empty title="No labels to try it on">
            <p>
              {trial?.untried
                ? `${trial.base} is not run on the labels, so there is nothing to compare this edit with.`
                : trial
                  ? `Label some interactions for the question “${trial.question.name}”. Then this shows what each edit would fix and break.`
                  : 'This rule asks a new question. Save it, then label some of its flags.'}
            </p>
            {trial && !trial.untried && (
              <a class="button" href={paths.at('queues')}>
                Go to review
              </a>
            )}
          </Empty>
        )
      )}
    </>
  );
}

const TALLIES: [keyof Tally, string, better: 1 | -1][] = [
  ['caught', 'Failures caught', 1],
  ['missed', 'Failures missed', -1],
  ['falseAlarms', 'False alarms', -1],
];

function Summary({
  trial: { base, unchanged, n, erased, untried, before, after, groups },
}: {
  trial: Trial;
}) {
  const total = (kind: CaseGroup['kind']) => groups.find((group) => group.kind === kind)?.total ?? 0;
  const labelled = count(n, 'labelled interaction');
  return (
    <section class="card">
      <p class="lead">
        {unchanged
          ? `${base} makes ${count(after.missed + after.falseAlarms, 'mistake')} on ${labelled}.`
          : `Against ${base}, this edit would fix ${total('fixed').toLocaleString('en')} and break ${total('broken').toLocaleString('en')} of ${labelled}.`}
      </p>
      <dl class="sides tallies">
        {TALLIES.map(([key, name, better]) => {
          const change = after[key] - before[key];
          return (
            <div data-tally={key}>
              <dt class="muted small">{name}</dt>
              <dd class="row">
                <span class="number">{after[key].toLocaleString('en')}</span>
                {change !== 0 && (
                  <span class={`badge ${change * better > 0 ? 'good' : 'bad'}`}>
                    was {before[key].toLocaleString('en')}
                  </span>
                )}
              </dd>
            </div>
          );
        })}
      </dl>
      <p class="muted small">
        These are plain counts on labels that you can see as you edit, so they are optimistic. Labels made
        after you save are the real test.
        {untried > 0 && ` Not run: ${count(untried, 'other label')}.`}
        {erased > 0 && ` ${count(erased, 'erased interaction is', 'erased interactions are')} left out.`}
      </p>
    </section>
  );
}

const KINDS = {
  broken: 'Would break',
  fixed: 'Would fix',
  missed: 'Missed',
  false_alarm: 'False alarms',
  failed: 'Errors',
};

function GroupName({ group: { kind, reason, tool } }: { group: CaseGroup }) {
  if (kind !== 'missed' && kind !== 'false_alarm') return <span>{KINDS[kind]}</span>;
  return (
    <span>
      {reason ? toWords(reason) : 'No reason given'} {tool && <code>{tool}</code>}
    </span>
  );
}

const ROWS: [string, CaseGroup['kind'][]][] = [
  ['Changed by the edit', ['broken', 'fixed']],
  ['Missed failures, by the label’s reason and the tool', ['missed']],
  ['False alarms, by the detector’s reason and the tool', ['false_alarm']],
  ['No usable verdict', ['failed']],
];
const GROUPS_IN_VIEW = 6;

function Groups({ trial: { groups, shown, base } }: { trial: Trial }) {
  const buttons = (some: CaseGroup[]) => (
    <div class="groups">
      {some.map((group) => (
        <Action
          to="try"
          query={{ group: group.key, page: 1 }}
          base={base}
          id={`group-${groups.indexOf(group)}`}
          current={group === shown?.group}
        >
          <GroupName group={group} />
          <span class={`badge ${{ fixed: 'good', broken: 'bad' }[group.kind as string] ?? ''}`}>
            {group.total}
          </span>
        </Action>
      ))}
    </div>
  );
  return (
    <section class="card">
      {ROWS.map(([title, kinds]) => {
        const own = groups.filter(({ kind }) => kinds.includes(kind));
        const rest = own.slice(GROUPS_IN_VIEW);
        return (
          own.length > 0 && (
            <>
              <h2>{title}</h2>
              {buttons(own.slice(0, GROUPS_IN_VIEW))}
              {rest.length > 0 && (
                <details open={rest.some((group) => group === shown?.group)}>
                  <summary class="muted small">{count(rest.length, 'smaller group')}</summary>
                  {buttons(rest)}
                </details>
              )}
            </>
          )
        );
      })}
    </section>
  );
}

const OUTCOMES: Record<Correction['outcome'], string> = {
  in_force: 'That is now the label in force.',
  disputed:
    'Others disagree, so it is disputed, and counts as insufficient evidence until it is adjudicated.',
  outranked: 'It is recorded, but the label in force has priority and has not changed.',
};

function Corrected({ id, interaction, given, outcome }: Correction) {
  return (
    <div class={`notice told row spread ${outcome === 'in_force' ? 'good' : 'warn'}`}>
      <p role="status">
        You labelled {interaction} {toWords(given).toLowerCase()}. {OUTCOMES[outcome]}
      </p>
      <Action to="undo" query={{ label: id }} id="undo">
        Undo
      </Action>
    </div>
  );
}

function Cases({ trial }: { trial: Trial }) {
  const [paths, can] = [usePaths(), useCan()];
  if (!trial.shown) return null;
  const { group, page, pages, cases } = trial.shown;
  const about = [group.reason && toWords(group.reason).toLowerCase(), group.tool].filter(Boolean).join(', ');
  const turn = (to: number, text: string) => (
    <Action to="try" query={{ group: group.key, page: to }} base={trial.base} id={`page-${text}`}>
      {text}
    </Action>
  );
  const pager = pages > 1 && (
    <div class="pager">
      <span class="muted small">
        Page {page} of {pages}
      </span>
      {page > 1 && turn(page - 1, 'Previous')}
      {page < pages && turn(page + 1, 'Next')}
    </div>
  );
  return (
    <Card
      title={`${KINDS[group.kind]}${about && `: ${about}`} (${group.total.toLocaleString('en')})`}
      aside={pager}
    >
      {can('manage') && (
        <p class="muted small">
          If a label is wrong, correct it here; your edit is kept. You have seen the verdict, so a correction
          counts in figures for all traffic only after a{' '}
          <a href={withQuery(paths.at('second-look'), { question: trial.question.name })} target="_blank">
            blind second label
          </a>
          .
        </p>
      )}
      <ul class="list cases">
        {cases.map((one) => (
          <CaseView one={one} trial={trial} />
        ))}
      </ul>
    </Card>
  );
}
