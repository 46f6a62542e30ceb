import { hasLocalRule, type Version } from '../../server/core/detector.js';
import { versionName } from '../../server/core/names.js';
import type { Verdict } from '../../server/core/result.js';
import { count } from '../../server/core/text.js';
import type { AlertStatus } from '../../server/features/alerts/index.js';
import { isCaughtUp, type Coverage } from '../../server/features/detection/index.js';
import {
  describeEvaluation,
  hasTooFewLabels,
  isMeasured,
  stepAfter,
  type Evaluation,
  type ExampleGroup,
} from '../../server/features/evaluation/index.js';
import type { RecentRelease } from '../../server/features/releases/index.js';
import { isFinished, type ReviewBacklog } from '../../server/features/review/index.js';
import { AlertBanner } from '../alerts/alerts.js';
import { OffNotice } from '../detection/live.js';
import { StepButton } from '../evaluation/conclusion.js';
import { LabelNotes } from '../evaluation/figures.js';
import { Mistakes } from '../evaluation/measured.js';
import { NextStep, Opening } from '../evaluation/opening.js';
import { RecentReleases } from '../releases/recent-releases.js';
import { QueueList } from '../review/queues.js';
import { describeBacklog, ForAdmins } from '../review/review-backlog.js';
import { Card, Empty, Heading } from '../shared/basics.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { Tabs } from '../shared/tabs.js';
import { Guide, type Stage } from './guide.js';

const unfinished = ({ queues }: ReviewBacklog) =>
  queues.filter((queue) => !queue.closed && !isFinished(queue));

/** A reviewer's first page. It holds no verdict and no figure. */
export function ReviewerHome({ backlog, practiseFirst }: { backlog: ReviewBacklog; practiseFirst: boolean }) {
  const paths = usePaths();
  const queues = unfinished(backlog);
  return (
    <Page title="Your work" section="queues">
      <Tabs current="queues" />
      <Heading title="Your work" />
      <p class="lead">{describeBacklog(backlog)}</p>
      {practiseFirst && (
        <Card title="Start here">
          <div class="row spread">
            <p class="muted">Ten short practice items show how to judge, and explain each answer.</p>
            <a class="button primary" href={paths.at('practice')}>
              Start the practice
            </a>
          </div>
        </Card>
      )}
      {queues.length ? (
        <Card title="Open queues">
          <QueueList queues={queues} pace={backlog.pace} />
        </Card>
      ) : (
        <Empty title="No queue is open">
          <p>New work appears here when an admin makes a queue.</p>
        </Empty>
      )}
    </Page>
  );
}

interface OverviewProps {
  project: string;
  interactions: number;
  verdicts: Record<Verdict, number>;
  coverage: Coverage;
  /** The main detector's newest version, which may not be the live one. */
  newest: Version;
  backlog: ReviewBacklog;
  /** Absent while the main detector is off. */
  measured?: { evaluation: Evaluation; examples: ExampleGroup[] };
  releases: RecentRelease[];
  alerts: AlertStatus[];
}

/** Undefined once the live rule has been written with labels in hand. */
function stageOf(evaluation: Evaluation): Stage | undefined {
  if (hasTooFewLabels(evaluation)) return 'Label';
  if (evaluation.labels.in_sample) return undefined;
  return isMeasured(evaluation) ? 'Improve' : 'Measure';
}

function Next({ evaluation, live, newest }: { evaluation: Evaluation; live: Version; newest: Version }) {
  const [paths, { detector }, edited] = [usePaths(), evaluation, versionName(newest)];
  const step = stepAfter(evaluation, hasLocalRule(live));
  return newest.id !== live.id && step.action === 'edit' ? (
    <NextStep text={`${edited} is saved, but not live. See whether it is better.`}>
      <a class="button primary" href={paths.compare(detector, edited)}>
        Compare the two
      </a>
    </NextStep>
  ) : (
    <NextStep text={step.text}>
      <StepButton step={step} subjects={[detector]} report={{ a: detector }} />
    </NextStep>
  );
}

function Counts({ interactions, verdicts, measured }: OverviewProps) {
  const paths = usePaths();
  const counts: [string, number, string][] = [['Interactions', interactions, paths.interactions()]];
  if (measured) {
    const { detector, labelled } = measured.evaluation;
    counts.push(
      [`Flagged by ${detector}`, verdicts.unsupported, paths.interactions({ verdict: 'unsupported' })],
      [
        'Too little evidence to judge',
        verdicts.insufficient_evidence,
        paths.interactions({ verdict: 'insufficient_evidence' }),
      ],
      ['Not labelled yet', interactions - labelled.n, paths.interactions({ label: 'none' })],
    );
  }
  return (
    <div class="figures counts">
      {counts.map(([name, value, href]) => (
        <a class="tile" href={href}>
          <span class="muted">{name}</span>
          <span class="number">{value.toLocaleString('en')}</span>
        </a>
      ))}
    </div>
  );
}

function Summary(props: OverviewProps) {
  const [paths, { interactions, verdicts, coverage, newest, measured }] = [usePaths(), props];
  if (!measured) {
    return (
      <Opening sentence={`The project holds ${count(interactions, 'interaction')}.`}>
        <Counts {...props} />
        <OffNotice version={coverage.version} />
      </Opening>
    );
  }
  const { evaluation } = measured;
  const { detector, labelled } = evaluation;
  return (
    <Opening
      sentence={`${detector} flags a false claim in ${verdicts.unsupported.toLocaleString('en')} of ${count(coverage.judged, 'interaction')}.`}
    >
      <Counts {...props} />
      {!isCaughtUp(coverage) && (
        <p class="notice warn">
          These counts are incomplete: {detector} has judged {coverage.judged.toLocaleString('en')} of{' '}
          {count(coverage.total, 'interaction')}.{' '}
          {coverage.running ? (
            'The rest follow in the background.'
          ) : (
            <a href={paths.at('detectors')}>See the detectors</a>
          )}
        </p>
      )}
      {labelled.n > 0 && (
        <div class="trust">
          <p>
            {describeEvaluation(evaluation)} <a href={paths.evaluate(detector)}>See the evaluation</a>
          </p>
          <LabelNotes evaluations={[evaluation]} />
        </div>
      )}
      <Next evaluation={evaluation} live={coverage.version} newest={newest} />
    </Opening>
  );
}

function Waiting({ backlog }: { backlog: ReviewBacklog }) {
  const [paths, can, queues] = [usePaths(), useCan(), unfinished(backlog)];
  return (
    <Card title="Waiting for review" aside={<a href={paths.at('queues')}>All queues</a>}>
      {queues.length ? (
        <>
          {can('review') && <p class="muted">{describeBacklog(backlog)}</p>}
          <QueueList queues={queues} pace={backlog.pace} />
        </>
      ) : (
        <p class="muted">No queue is open.</p>
      )}
      <ForAdmins {...backlog} />
    </Card>
  );
}

export function OverviewPage(props: OverviewProps) {
  const { project, backlog, measured, releases, alerts } = props;
  const stage = useCan()('manage') && measured && stageOf(measured.evaluation);
  return (
    <Page title={project}>
      <Heading title={project} />
      <AlertBanner statuses={alerts} />
      <Summary {...props} />
      {stage && <Guide stage={stage} />}
      {measured && <Mistakes groups={measured.examples} evaluation={measured.evaluation} />}
      <div class={releases.length ? 'grid two' : 'grid'}>
        <RecentReleases releases={releases} />
        <Waiting backlog={backlog} />
      </div>
    </Page>
  );
}
