import type { Version } from '../../server/core/detector.js';
import { count } from '../../server/core/text.js';
import type { ReleaseRequest } from '../../server/features/releases/compare.js';
import type { ReleaseVerdict } from '../../server/features/releases/comparison.js';
import { points } from '../../server/features/releases/wording.js';
import { Empty, Field, Heading, Hidden, Options, Problem, VersionField } from '../shared/basics.js';
import { Form } from '../shared/form.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { ReleaseVerdictView } from './release-verdict.js';

const MAX_CHOICES = 200;

export function TooFewReleasesPage({ only }: { only?: string }) {
  return (
    <Page title="Releases" section="releases">
      <Heading title="Releases" />
      <Empty
        title={only ? `There is only one release so far: ${only}` : 'No interaction names a release yet'}
      >
        <p>
          With two releases of your agent, Saydo says which fails less. Give each record a{' '}
          <code>release</code>, or name one when you import a file.
        </p>
        <a class="button primary" href={usePaths().at('imports')}>
          Import a release
        </a>
      </Empty>
    </Page>
  );
}

interface Props {
  /** Oldest first. */
  releases: string[];
  versions: Version[];
  asked: ReleaseRequest;
  verdict?: ReleaseVerdict;
  problem?: string;
}

export function ReleasesPage({ releases, versions, asked, verdict, problem }: Props) {
  const [paths, can] = [usePaths(), useCan()];
  const choices = releases
    .toReversed()
    .filter((name, index) => index < MAX_CHOICES || name === asked.a || name === asked.b)
    .map((name) => [name, name] as const);
  const detector = verdict?.detector ?? asked.detector;
  return (
    <Page title="Releases" section="releases">
      <Heading title="Releases" />
      <form class="filters" action={paths.at('releases')} autocomplete="off" data-submit-on-change>
        {(['a', 'b'] as const).map((side) => (
          <Field label={side === 'a' ? 'From' : 'To'}>
            <select name={side} id={`field-${side}`}>
              <Options choices={choices} value={asked[side]} />
            </select>
          </Field>
        ))}
        <VersionField label="Detector" name="detector" versions={versions} value={detector} />
        <Field label="Pair tasks by" hint="an attribute">
          <input name="pair_by" id="field-pair_by" value={asked.pair_by} placeholder="task_id" />
        </Field>
        <button class="without-script">Compare</button>
      </form>
      <Problem message={problem} />
      {verdict && (
        <ReleaseVerdictView
          verdict={verdict}
          action={<NextAction verdict={verdict} asked={{ ...asked, detector }} />}
          aside={
            can('manage') && (
              <Form action={paths.at('release-reports')}>
                <Hidden values={{ ...asked, detector }} />
                <button>Make a report</button>
              </Form>
            )
          }
          href={({ interaction, revision }) => paths.interaction(interaction, { revision, detector })}
        />
      )}
    </Page>
  );
}

function NextAction({ verdict, asked }: { verdict: ReleaseVerdict; asked: ReleaseRequest }) {
  const [paths, can] = [usePaths(), useCan()];
  const { next, lost_evidence } = verdict;
  return (
    <>
      {next?.action === 'finish' && can('review') && (
        <a class="button primary" href={paths.review(next.queue)}>
          Go on labelling
        </a>
      )}
      {next?.action === 'draw' && can('manage') && (
        <Form action={paths.at('queues')} class="row">
          <Hidden
            values={{ strategy: 'stratified', releases: [asked.a, asked.b], detector: asked.detector }}
          />
          <select name="size" aria-label="Size of the queue">
            <Options
              value={String(next.size)}
              choices={next.options.map(({ size, detects }) => [
                String(size),
                count(size, 'label') + (detects < 1 ? `: ${points(detects)}` : ''),
              ])}
            />
          </select>
          <button class="primary">Make this queue</button>
        </Form>
      )}
      {!next && lost_evidence && (
        <a class="button primary" href={paths.at('instrumentation')}>
          See what is missing
        </a>
      )}
    </>
  );
}
