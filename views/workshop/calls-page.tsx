import { versionName } from '../../server/core/names.js';
import { describeCost } from '../../server/core/text.js';
import { describeLive, type RemoteOptions } from '../../server/detectors/remote/kinds.js';
import type { Coverage, Estimate, RemoteState } from '../../server/features/detection/index.js';
import type { Kept } from '../../server/features/workshop/trial-outcome.js';
import { RunState } from '../detection/live.js';
import { Card, Heading, Hidden, Time } from '../shared/basics.js';
import { Form } from '../shared/form.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { KeptNote } from './judge-trial.js';

interface Props {
  coverage: Coverage;
  options: RemoteOptions;
  /** Absent during a run. */
  estimates?: Record<keyof typeof CHOICES, Estimate>;
  state: RemoteState;
  kept?: Kept;
  /** What is wrong with the service's settings. */
  unset?: string;
}

const CHOICES = {
  labelled: ['The labelled interactions', 'Gives precision and recall.'],
  all: ['All interactions', 'Also gives rates, and flags in the inbox once it is live.'],
} as const;

export function CallsPage({ coverage, options, estimates, state, kept, unset }: Props) {
  const [paths, { version }] = [usePaths(), coverage];
  const name = versionName(version);
  const service = 'model' in options ? `the model ${options.model}` : `the endpoint ${options.endpoint}`;
  return (
    <Page title={`Run ${name}`} section="detectors">
      <Heading
        title={`Run ${name}`}
        about={`A run sends conversations to ${service}. Each answer is paid for once.`}
      >
        <a class="button" href={paths.at('detectors', version.name)}>
          Versions
        </a>
        <a class="button" href={paths.evaluate(name)}>
          Evaluate
        </a>
      </Heading>
      {unset && <p class="notice warn">{unset} Then restart Saydo.</p>}
      <CallProblem state={state} />
      {estimates ? (
        <div class="grid two">
          {(['labelled', 'all'] as const).map((which) => (
            <Choice name={name} which={which} estimate={estimates[which]} ready={!unset} />
          ))}
        </div>
      ) : (
        <Card title="Running">
          <RunState {...coverage} />
          <p class="muted small">You can leave this page. Cancel keeps the answers so far.</p>
        </Card>
      )}
      {kept && <KeptNote {...kept} />}
      <p class="muted small">
        {version.live
          ? `It is live, and ${describeLive(options)}. Today (UTC) it has made ${state.liveCallsToday.toLocaleString('en')}.`
          : 'It is not live, so new interactions cost nothing.'}{' '}
        Costs are rough: they come from the length of the conversations and the rule’s <code>price</code>. An
        answer that cannot be used is asked for once more.
      </p>
    </Page>
  );
}

export function CallProblem({ state: { problem, problemAt } }: { state: RemoteState }) {
  return problem && problemAt ? (
    <p class="notice warn">
      On <Time value={problemAt} />, interactions were left as not run. {problem}
    </p>
  ) : null;
}

function Choice(props: { name: string; which: keyof typeof CHOICES; estimate: Estimate; ready: boolean }) {
  const { name, which, estimate, ready } = props;
  const { interactions, calls, cost } = estimate;
  const [paths, can, [title, purpose]] = [usePaths(), useCan(), CHOICES[which]];
  const figures = [
    ['Not run', interactions.toLocaleString('en')],
    ['Calls', calls.toLocaleString('en')],
    ['Estimated cost', cost === undefined ? '–' : describeCost(cost)],
  ];
  return (
    <Card title={title}>
      <dl class="sides">
        {figures.map(([term, value]) => (
          <div>
            <dt class="muted small">{term}</dt>
            <dd class="number">{value}</dd>
          </div>
        ))}
      </dl>
      {interactions > 0 && ready && can('manage') ? (
        <Form class="row" action={paths.calls(name)}>
          <Hidden values={{ which, most: interactions }} />
          <button class={which === 'labelled' ? 'primary' : undefined}>
            Run on {interactions.toLocaleString('en')}
          </button>
          <small>{purpose}</small>
        </Form>
      ) : (
        <p class="muted small">{interactions ? purpose : 'Nothing is left to run on.'}</p>
      )}
    </Card>
  );
}
