import type { RecentTraces, Usability } from '../../server/core/telemetry.js';
import { Card, Heading } from '../shared/basics.js';
import { useCan, usePaths } from '../shared/layout-context.js';
import { Page } from '../shared/layout.js';
import { withQuery } from '../shared/paths.js';
import { Tabs } from '../shared/tabs.js';
import { RECIPES, SDKS, TOKEN_PLACEHOLDER, type Sdk, type Target } from './sdk-recipes.js';
import { TelemetryStatus } from './telemetry-status.js';
import { ToolAccess, type ToolAccessProps } from './tool-access.js';

interface ConnectProps {
  sdk: Sdk;
  target: Target;
  recent: RecentTraces;
  usability: Usability;
  tools: ToolAccessProps;
}

export function ConnectPage({ sdk, target, recent, usability, tools }: ConnectProps) {
  return (
    <Page title="Connect your agent" section="imports">
      <Tabs current="connect" />
      <Heading
        title="Connect your agent"
        about="Send the OpenTelemetry that your agent already makes. Saydo needs no library of its own."
      />
      <div class="grid split connect">
        <div class="telemetry">
          <SetUp sdk={sdk} target={target} />
          <ToolAccess {...tools} />
        </div>
        <TelemetryStatus recent={recent} usability={usability} />
      </div>
    </Page>
  );
}

function SetUp({ sdk, target }: Pick<ConnectProps, 'sdk' | 'target'>) {
  const [paths, can] = [usePaths(), useCan()];
  const { about, snippets } = RECIPES[sdk];
  return (
    <Card title="Lines to paste">
      <nav class="tabs" aria-label="Your SDK">
        {SDKS.map((one) => (
          <a
            href={withQuery(paths.at('connect'), { sdk: one })}
            aria-current={one === sdk ? 'true' : undefined}
          >
            {RECIPES[one].name}
          </a>
        ))}
      </nav>
      <p class="muted">{about}</p>
      {target.needsToken && (
        <p class="notice">
          Replace <code>{TOKEN_PLACEHOLDER}</code> with a token of the scope “ingest”.{' '}
          {can('manage') ? <a href={paths.at('tokens')}>Make one</a> : 'An admin can make one.'}
        </p>
      )}
      {snippets(target).map(({ title, code }, index) => (
        <figure class="snippet">
          <figcaption>
            {title}
            <button type="button" data-copy={`snippet-${index}`}>
              Copy
            </button>
          </figcaption>
          <pre id={`snippet-${index}`} tabindex={0}>
            {code}
          </pre>
        </figure>
      ))}
    </Card>
  );
}
