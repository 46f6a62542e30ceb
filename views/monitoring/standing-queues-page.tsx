import { DEFAULT_QUESTION } from '../../server/core/names.js';
import { count } from '../../server/core/text.js';
import type { StandingQueue } from '../../server/features/monitoring/standing-queues.js';
import { CADENCES, type Standing } from '../../server/features/monitoring/standing-schedule.js';
import { QueueProgress } from '../review/queues.js';
import { Card, Empty, Field, Heading, Hidden, Options, Problem } from '../shared/basics.js';
import { Form } from '../shared/form.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { withQuery } from '../shared/paths.js';
import { Tabs } from '../shared/tabs.js';
import { choicesOf } from './inbox.js';

interface Props {
  queues: StandingQueue[];
  detectors: string[];
  editing?: Standing;
  typed: Record<string, string>;
  problem?: string;
}

function StandingCard({
  name,
  every,
  minutes,
  reviewers,
  plan,
  next,
  latest,
  period,
  problem,
}: StandingQueue) {
  const [paths, manages] = [usePaths(), useCan()('manage')];
  const controls = (
    <Form class="row" action={paths.at('standing', 'stop')}>
      <Hidden values={{ name }} />
      <a class="button" href={withQuery(paths.at('standing'), { edit: name })}>
        Change
      </a>
      <button>Stop</button>
    </Form>
  );
  return (
    <Card title={name} aside={manages && controls}>
      <p>
        {count(minutes, 'minute')} a {every}: up to {count(plan.size, 'item')}
        {reviewers > 1 && ` with ${reviewers} reviewers each`}, at{' '}
        {plan.measured ? "your team's" : 'an assumed'} {count(Math.round(plan.seconds), 'second')} a label.
      </p>
      <p class="muted small">
        Stratified by {plan.detector}. The next draw is on {next}.
      </p>
      {problem && (
        <p class="notice">
          Nothing was drawn for {period}. {problem}
        </p>
      )}
      {latest && (
        <div class="row spread">
          <a href={paths.at('queues', latest.name)}>{latest.name}</a>
          <QueueProgress queue={latest} />
        </div>
      )}
    </Card>
  );
}

function StandingForm({ queues, detectors, editing, typed, problem }: Props) {
  const usual = {
    name: queues.length ? '' : 'Traffic',
    detector: DEFAULT_QUESTION,
    every: 'day',
    minutes: 30,
    reviewers: 1,
  };
  const values = { ...usual, ...editing, ...typed };
  return (
    <Card title={editing ? `Change ${editing.name}` : 'New standing queue'}>
      <Form class="stack" action={withQuery(usePaths().at('standing'), { edit: editing?.name })}>
        <Problem message={problem} />
        <Field label="Name" hint="reviewers see it, with the date">
          <input name="name" value={values.name} required maxlength={60} readonly={Boolean(editing)} />
        </Field>
        <Field label="Draw">
          <select name="every">
            <Options choices={CADENCES.map((every) => [every, `Every ${every}`])} value={values.every} />
          </select>
        </Field>
        <Field label="Minutes for each sample" hint="of all reviewers together">
          <input type="number" name="minutes" value={values.minutes} required min={1} max={100_000} />
        </Field>
        <Field label="Reviewers for each item">
          <input type="number" name="reviewers" value={values.reviewers} required min={1} max={20} />
        </Field>
        <Field label="Detector" hint="its live version makes the strata">
          <select name="detector">
            <Options choices={choicesOf(detectors)} value={values.detector} />
          </select>
        </Field>
        <button class="primary">{editing ? 'Save' : 'Start, and draw the first sample'}</button>
      </Form>
    </Card>
  );
}

export function StandingPage(props: Props) {
  const manages = useCan()('manage');
  return (
    <Page title="Standing queues" section="queues">
      <Tabs current="standing" />
      <Heading
        title="Standing queues"
        about="A fresh stratified sample each day or week, sized to your reviewers' time"
      />
      <div class={manages ? 'grid split' : 'grid'}>
        <div class="stack">
          {props.queues.map((queue) => (
            <StandingCard {...queue} />
          ))}
          {props.queues.length === 0 && (
            <Empty title="No standing queue yet">
              <p>
                Its labels keep the monitor's corrected rate current, and show the failures that no detector
                sees.
              </p>
            </Empty>
          )}
        </div>
        {manages && <StandingForm {...props} />}
      </div>
    </Page>
  );
}
