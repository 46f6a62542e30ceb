import type { ComponentChildren } from 'preact';
import {
  LACKS,
  type Lack,
  type ReceivedTrace,
  type RecentTraces,
  type Usability,
} from '../../server/core/telemetry.js';
import { count, percent } from '../../server/core/text.js';
import { Card, Time } from '../shared/basics.js';
import { usePaths } from '../shared/layout-context.js';
import { withQuery } from '../shared/paths.js';

const CHECKS: Record<Lack, { title: string; remedy: ComponentChildren }> = {
  text: {
    title: 'Lack text',
    remedy: (
      <>
        Without the answers there are no claims to check. Turn on content capture, with{' '}
        <code>OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT</code> (<code>span_only</code> in Python,{' '}
        <code>true</code> in Node.js) or your SDK’s own setting, and export logs as well as traces.
      </>
    ),
  },
  session: {
    title: 'Lack a session id',
    remedy: (
      <>
        Each trace becomes a separate conversation, so a claim cannot be matched with an earlier turn. Set{' '}
        <code>gen_ai.conversation.id</code> or <code>session.id</code> on one span of every turn.
      </>
    ),
  },
  results: {
    title: 'Lack tool results',
    remedy: (
      <>
        A claim about such a call cannot be decided. Run each tool in a span with{' '}
        <code>gen_ai.tool.name</code>, <code>gen_ai.tool.call.arguments</code> and{' '}
        <code>gen_ai.tool.call.result</code>, and end it even if the tool throws.
      </>
    ),
  },
  spans: {
    title: 'Lack some spans',
    remedy: (
      <>
        With spans missing, Saydo cannot tell that an action never happened. Flush before the process exits,
        and sample or filter whole traces only. If a gateway starts your traces or your prompt holds example
        turns, set <code>app.agent.evidence_complete=true</code>.
      </>
    ),
  },
  room: {
    title: 'Are cut off',
    remedy: (
      <>
        The SDK’s limits dropped content. Set <code>OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT=4096</code>, and unset any{' '}
        <code>ATTRIBUTE_VALUE_LENGTH_LIMIT</code>.
      </>
    ),
  },
};

/** It polls every two seconds, and is replaced only when something has changed. */
export function TelemetryStatus({ recent, usability }: { recent: RecentTraces; usability: Usability }) {
  const paths = usePaths();
  const { traces, rejected, state } = recent;
  return (
    <div
      id="telemetry"
      class="telemetry"
      hx-get={withQuery(paths.at('connect', 'status'), { state })}
      hx-trigger="every 2s"
      hx-target="this"
      hx-swap="outerHTML"
    >
      <Card
        title="Latest traces"
        aside={traces.length > 0 && <a href={paths.interactions()}>All interactions</a>}
      >
        {rejected && (
          <p class="notice warn">
            {count(rejected.count, 'span or log record', 'spans or log records')} rejected since{' '}
            <Time value={rejected.since} />. <a href={paths.at('imports', rejected.importId)}>See why</a>
          </p>
        )}
        {traces.length ? (
          <ul class="list">
            {traces.map((trace) => (
              <TraceRow trace={trace} />
            ))}
          </ul>
        ) : (
          <div class="listening">
            <span class="pulse" />
            <b>Waiting for the first trace</b>
            <p class="muted">
              Run one turn of your agent. Exporters send in batches, so it can take a few seconds.
              <noscript> Then reload this page.</noscript>
            </p>
          </div>
        )}
      </Card>
      {usability.conversations > 0 && <UsabilityCard {...usability} />}
    </div>
  );
}

function TraceRow({
  trace: { id, built_into, pending, has_root, spans, received_at },
}: {
  trace: ReceivedTrace;
}) {
  const paths = usePaths();
  const note = pending
    ? has_root
      ? 'Being read'
      : 'Still arriving'
    : !built_into && 'No model or tool call';
  return (
    <li>
      <div class="trace-name">
        {built_into ? (
          <a class="clip" href={paths.interaction(built_into)}>
            {built_into}
          </a>
        ) : (
          <code class="clip">{id}</code>
        )}
        {note && <span class={pending ? 'badge' : 'badge warn'}>{note}</span>}
      </div>
      <small>
        <Time value={received_at} /> · trace {id.slice(0, 8)} · {count(spans, 'span')}
      </small>
    </li>
  );
}

function UsabilityCard({ conversations, lacking }: Usability) {
  const paths = usePaths();
  const clean = LACKS.every((lack) => !lacking[lack].count);
  const unusable = lacking.text.count * 2 > conversations;
  const [tone, verdict] = clean
    ? ['good', 'Usable']
    : unusable
      ? ['bad', 'Not usable yet']
      : ['warn', 'Usable, with gaps'];
  return (
    <Card title="Is the telemetry usable?" aside={<span class={`badge ${tone}`}>{verdict}</span>}>
      <p class="muted small">
        Of the latest {conversations === 1 ? 'conversation' : count(conversations, 'conversation')}:
      </p>
      <ul class="list">
        {LACKS.map((lack) => {
          const { count: n, example } = lacking[lack];
          return (
            <li class={n ? 'warn' : 'good'} data-lack={lack}>
              <div class="row spread">
                <b>{CHECKS[lack].title}</b>
                <span class="badge">
                  {n ? `${percent(n / conversations)} · ${n} of ${conversations}` : 'None'}
                </span>
              </div>
              {example !== undefined && (
                <p class="muted small">
                  {CHECKS[lack].remedy} <a href={paths.interaction(example)}>See an example</a>
                </p>
              )}
            </li>
          );
        })}
      </ul>
    </Card>
  );
}
