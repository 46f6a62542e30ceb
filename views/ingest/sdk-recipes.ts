// The lines that point each SDK at Saydo. `npm run test:recipes` runs those for Node.js.

export const SDKS = [
  'opentelemetry',
  'openinference',
  'openllmetry',
  'vercel',
  'langfuse',
  'collector',
] as const;

export type Sdk = (typeof SDKS)[number];

export interface Target {
  origin: string;
  /** Its characters need no quoting. */
  project: string;
  needsToken: boolean;
}

interface Snippet {
  title: string;
  code: string;
}

interface Recipe {
  name: string;
  about: string;
  snippets: (target: Target) => Snippet[];
}

export const TOKEN_PLACEHOLDER = 'YOUR_TOKEN';

function header({ project, needsToken }: Target): [string, string] {
  return needsToken ? ['Authorization', `Bearer ${TOKEN_PLACEHOLDER}`] : ['X-Saydo-Project', project];
}

/** Environment variables give a header percent-encoded. */
const headerSetting = (target: Target) => header(target).map(encodeURIComponent).join('=');

function environment(target: Target, ...more: string[]) {
  const lines = [
    `OTEL_EXPORTER_OTLP_ENDPOINT='${target.origin}'`,
    `OTEL_EXPORTER_OTLP_HEADERS='${headerSetting(target)}'`,
    'OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf',
    'OTEL_METRICS_EXPORTER=none',
    ...more,
  ];
  return { title: 'Environment', code: lines.map((line) => `export ${line}`).join('\n') };
}

function installed(title: string, commands: string, code: string): Snippet[] {
  return [
    { title: `${title}: set up`, code: commands },
    { title, code },
  ];
}

function install(command: string, packages: string[]): string {
  return [command, ...packages].join(' \\\n  ');
}

const npm = (...packages: string[]) => install('npm install', packages);

/** Python's launcher starts the SDK and the instrumentation, and flushes at exit. */
function launchPython(instrumentation: string, ...settings: string[]): string {
  const packages = ['opentelemetry-distro opentelemetry-exporter-otlp-proto-http', instrumentation];
  return [install('pip install', packages), ...settings, 'opentelemetry-instrument python agent.py'].join(
    '\n',
  );
}

/** The instrumentations do not all work with later releases yet, and those need Node 22. */
const NODE_SDK = '@opentelemetry/api@1.9 @opentelemetry/sdk-node@0.223';

const TURN = '// For each user message. runTurn is your async function that answers it.';

function flushAtExit(flush = 'sdk.shutdown()'): string {
  return `
// Sends the last spans. Await it yourself before process.exit(), and on SIGTERM.
process.once('beforeExit', () => ${flush}.catch(console.error));`;
}

export const RECIPES: Record<Sdk, Recipe> = {
  opentelemetry: {
    name: 'OpenTelemetry',
    about:
      'The official instrumentations of the OpenAI client. The one for Node.js sends the text as logs, and supports openai up to version 6. For version 7, choose OpenInference.',
    snippets: (target) => [
      environment(target, 'OTEL_LOGS_EXPORTER=otlp'),
      ...installed(
        'Node.js',
        npm(NODE_SDK, '@opentelemetry/instrumentation-openai@0.21 openai@6'),
        `import { trace } from '@opentelemetry/api';
import { NodeSDK } from '@opentelemetry/sdk-node';
import { OpenAIInstrumentation } from '@opentelemetry/instrumentation-openai';
import OpenAI from 'openai';

const instrumentation = new OpenAIInstrumentation({ captureMessageContent: true });
const sdk = new NodeSDK({ instrumentations: [instrumentation] });
sdk.start();
// Without this line it misses ES modules.
instrumentation.getModuleDefinitions()[0].patch(OpenAI);
${flushAtExit()}

${TURN}
const attributes = { 'gen_ai.conversation.id': sessionId };
await trace.getTracer('agent').startActiveSpan('turn', { attributes }, (span) =>
  runTurn().finally(() => span.end()),
);`,
      ),
      ...installed(
        'Python',
        launchPython(
          'opentelemetry-instrumentation-genai-openai',
          'export OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=span_only',
        ),
        `from opentelemetry import trace

attributes = {"gen_ai.conversation.id": session_id}
with trace.get_tracer("agent").start_as_current_span("turn", attributes=attributes):
    run_turn()`,
      ),
    ],
  },
  openinference: {
    name: 'OpenInference',
    about:
      'For OpenAI, LangChain and the other libraries that it instruments. With LangChain, thread_id becomes the session id.',
    snippets: (target) => [
      environment(target, 'OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT=4096'),
      ...installed(
        'Node.js',
        npm(
          NODE_SDK,
          '@arizeai/openinference-core@2',
          '@arizeai/openinference-instrumentation-openai@4 openai',
        ),
        `import { context } from '@opentelemetry/api';
import { NodeSDK } from '@opentelemetry/sdk-node';
import { setSession } from '@arizeai/openinference-core';
import { OpenAIInstrumentation } from '@arizeai/openinference-instrumentation-openai';
import OpenAI from 'openai';

const sdk = new NodeSDK();
sdk.start();
new OpenAIInstrumentation().manuallyInstrument(OpenAI);
${flushAtExit()}

${TURN}
await context.with(setSession(context.active(), { sessionId }), runTurn);`,
      ),
      ...installed(
        'Python',
        launchPython('openinference-instrumentation-openai'),
        `from openinference.instrumentation import using_session

with using_session(session_id):
    run_turn()`,
      ),
    ],
  },
  openllmetry: {
    name: 'OpenLLMetry',
    about: 'Traceloop’s SDK. Name the session in an association property, such as session_id or chat_id.',
    snippets(target) {
      const [name, value] = header(target);
      return [
        ...installed(
          'Node.js',
          'npm install @traceloop/node-server-sdk@0.27 openai',
          `import * as traceloop from '@traceloop/node-server-sdk';
import OpenAI from 'openai';

traceloop.initialize({
  baseUrl: '${target.origin}',
  headers: { '${name}': '${value}' },
  instrumentModules: { openAI: OpenAI },
});
${flushAtExit('traceloop.forceFlush()')}

${TURN}
const associationProperties = { session_id: sessionId };
await traceloop.withWorkflow({ name: 'turn', associationProperties }, runTurn);`,
        ),
        ...installed(
          'Python',
          'pip install traceloop-sdk\nexport TRACELOOP_METRICS_ENABLED=false',
          `from traceloop.sdk import Traceloop

Traceloop.init(api_endpoint="${target.origin}", headers={"${name}": "${value}"})

Traceloop.set_association_properties({"session_id": session_id})
run_turn()`,
        ),
      ];
    },
  },
  vercel: {
    name: 'Vercel AI',
    about: 'Start an OpenTelemetry SDK, or call registerOTel in Next.js, and give each call the session id.',
    snippets: (target) => [
      environment(target),
      ...installed(
        'AI SDK 7',
        npm(NODE_SDK, 'ai@7 @ai-sdk/otel@1'),
        `import { NodeSDK } from '@opentelemetry/sdk-node';
import { OpenTelemetry } from '@ai-sdk/otel';
import { generateText, registerTelemetry, stepCountIs } from 'ai';

const sdk = new NodeSDK();
sdk.start();
registerTelemetry(new OpenTelemetry({ runtimeContext: true }));
${flushAtExit()}

await generateText({
  model, messages, tools,
  stopWhen: stepCountIs(10),
  runtimeContext: { sessionId },
  telemetry: { includeRuntimeContext: { sessionId: true } },
});`,
      ),
      ...installed(
        'AI SDK 6',
        npm(NODE_SDK, 'ai@6'),
        `import { NodeSDK } from '@opentelemetry/sdk-node';
import { generateText, stepCountIs } from 'ai';

const sdk = new NodeSDK();
sdk.start();
${flushAtExit()}

await generateText({
  model, messages, tools,
  stopWhen: stepCountIs(10),
  experimental_telemetry: { isEnabled: true, metadata: { sessionId } },
});`,
      ),
    ],
  },
  langfuse: {
    name: 'Langfuse',
    about:
      'Langfuse’s SDKs make OpenTelemetry spans. A second exporter sends Saydo a copy, and Langfuse keeps getting its own.',
    snippets: (target) => [
      environment(target),
      ...installed(
        'Node.js',
        npm(
          NODE_SDK,
          '@opentelemetry/exporter-trace-otlp-http@0.223',
          '@langfuse/otel @langfuse/tracing @langfuse/openai openai',
        ),
        `import { NodeSDK, tracing } from '@opentelemetry/sdk-node';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { observeOpenAI } from '@langfuse/openai';
import { LangfuseSpanProcessor } from '@langfuse/otel';
import { propagateAttributes } from '@langfuse/tracing';
import OpenAI from 'openai';

const saydo = new tracing.BatchSpanProcessor(new OTLPTraceExporter());
const sdk = new NodeSDK({ spanProcessors: [new LangfuseSpanProcessor(), saydo] });
sdk.start();
${flushAtExit()}

// Only calls through this client are recorded.
const openai = observeOpenAI(new OpenAI());

${TURN}
await propagateAttributes({ sessionId }, runTurn);`,
      ),
      ...installed(
        'Python',
        'pip install langfuse openai',
        `from langfuse import get_client, propagate_attributes
from langfuse.openai import openai  # records the calls to OpenAI
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace.export import BatchSpanProcessor

langfuse = get_client()
trace.get_tracer_provider().add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))

with langfuse.start_as_current_observation(name="turn", as_type="agent"):
    with propagate_attributes(session_id=session_id):
        run_turn()`,
      ),
    ],
  },
  collector: {
    name: 'Collector',
    about:
      'Add Saydo beside the exporters that you have. Pass whole traces on: a span that a filter drops leaves a gap in the evidence.',
    snippets: (target) => [
      {
        title: 'config.yaml',
        code: `receivers:
  otlp:
    protocols:
      grpc:
      http:

exporters:
  otlp_http/saydo: # otlphttp/saydo in older Collectors
    endpoint: "${target.origin}"
    headers:
      ${header(target)[0]}: "${header(target)[1]}"

service:
  pipelines:
    traces:
      receivers: [otlp]
      exporters: [otlp_http/saydo]
    logs:
      receivers: [otlp]
      exporters: [otlp_http/saydo]`,
      },
    ],
  },
};
