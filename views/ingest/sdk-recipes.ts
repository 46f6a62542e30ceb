// The lines that point each SDK at Saydo.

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

interface Recipe {
  name: string;
  about: string;
  snippets: (target: Target) => { title: string; code: string }[];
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

const PYTHON_PACKAGES = 'pip install opentelemetry-distro opentelemetry-exporter-otlp-proto-http';

export const RECIPES: Record<Sdk, Recipe> = {
  opentelemetry: {
    name: 'OpenTelemetry',
    about:
      'The official instrumentations record no text unless told to, and then send it as logs. Export both traces and logs.',
    snippets: (target) => [
      environment(
        target,
        'OTEL_LOGS_EXPORTER=otlp',
        'OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=true',
      ),
      {
        title: 'Python',
        code: `# ${PYTHON_PACKAGES} \\
#   opentelemetry-instrumentation-openai-v2
# opentelemetry-instrument python agent.py
from opentelemetry import trace

attributes = {"gen_ai.conversation.id": session_id}
with trace.get_tracer("agent").start_as_current_span("turn", attributes=attributes):
    run_turn()`,
      },
      {
        title: 'Node.js',
        code: `import { NodeSDK } from '@opentelemetry/sdk-node';
import { OpenAIInstrumentation } from '@opentelemetry/instrumentation-openai';

// Load this before "openai". Set gen_ai.conversation.id on a span around each turn.
new NodeSDK({ instrumentations: [new OpenAIInstrumentation()] }).start();`,
      },
    ],
  },
  openinference: {
    name: 'OpenInference',
    about:
      'For OpenAI, LangChain and the other libraries that it instruments. With LangChain, thread_id becomes the session id.',
    snippets: (target) => [
      environment(target, 'OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT=4096'),
      {
        title: 'Python',
        code: `# ${PYTHON_PACKAGES} \\
#   openinference-instrumentation-openai
# opentelemetry-instrument python agent.py
from openinference.instrumentation import using_session

with using_session(session_id):
    run_turn()`,
      },
      {
        title: 'Node.js',
        code: `import { context } from '@opentelemetry/api';
import { NodeSDK } from '@opentelemetry/sdk-node';
import { setSession } from '@arizeai/openinference-core';
import { OpenAIInstrumentation } from '@arizeai/openinference-instrumentation-openai';
import OpenAI from 'openai';

new NodeSDK().start();
new OpenAIInstrumentation().manuallyInstrument(OpenAI);

await context.with(setSession(context.active(), { sessionId }), runTurn);`,
      },
    ],
  },
  openllmetry: {
    name: 'OpenLLMetry',
    about: 'Traceloop’s SDK. Name the session in an association property, such as session_id or chat_id.',
    snippets(target) {
      const [name, value] = header(target);
      return [
        {
          title: 'Python',
          code: `# pip install traceloop-sdk, and set TRACELOOP_METRICS_ENABLED=false
from traceloop.sdk import Traceloop

Traceloop.init(api_endpoint="${target.origin}", headers={"${name}": "${value}"})

Traceloop.set_association_properties({"session_id": session_id})
run_turn()`,
        },
        {
          title: 'Node.js',
          code: `import * as traceloop from '@traceloop/node-server-sdk';

traceloop.initialize({ baseUrl: '${target.origin}', headers: { '${name}': '${value}' } });

const associationProperties = { session_id: sessionId };
await traceloop.withWorkflow({ name: 'turn', associationProperties }, runTurn);`,
        },
      ];
    },
  },
  vercel: {
    name: 'Vercel AI',
    about: 'Start an OpenTelemetry SDK, or call registerOTel in Next.js, and give each call the session id.',
    snippets: (target) => [
      environment(target),
      {
        title: 'AI SDK 7',
        code: `import { NodeSDK } from '@opentelemetry/sdk-node';
import { OpenTelemetry } from '@ai-sdk/otel';
import { generateText, registerTelemetry } from 'ai';

new NodeSDK().start();
registerTelemetry(new OpenTelemetry({ runtimeContext: true }));

await generateText({
  model, messages, tools,
  runtimeContext: { sessionId },
  telemetry: { includeRuntimeContext: { sessionId: true } },
});`,
      },
      {
        title: 'AI SDK 6',
        code: `import { NodeSDK } from '@opentelemetry/sdk-node';
import { generateText } from 'ai';

new NodeSDK().start();

await generateText({
  model, messages, tools,
  experimental_telemetry: { isEnabled: true, metadata: { sessionId } },
});`,
      },
    ],
  },
  langfuse: {
    name: 'Langfuse',
    about:
      'Langfuse’s SDKs make OpenTelemetry spans. A second exporter sends Saydo a copy, and Langfuse keeps getting its own.',
    snippets: (target) => [
      environment(target),
      {
        title: 'Python',
        code: `from langfuse import get_client, propagate_attributes
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace.export import BatchSpanProcessor

langfuse = get_client()
trace.get_tracer_provider().add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))

with langfuse.start_as_current_observation(name="turn", as_type="agent"):
    with propagate_attributes(session_id=session_id):
        run_turn()`,
      },
      {
        title: 'Node.js',
        code: `import { NodeSDK, tracing } from '@opentelemetry/sdk-node';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { LangfuseSpanProcessor } from '@langfuse/otel';
import { propagateAttributes } from '@langfuse/tracing';

const saydo = new tracing.BatchSpanProcessor(new OTLPTraceExporter());
new NodeSDK({ spanProcessors: [new LangfuseSpanProcessor(), saydo] }).start();

await propagateAttributes({ sessionId }, runTurn);`,
      },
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
