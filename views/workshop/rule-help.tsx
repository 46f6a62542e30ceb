import { Card } from '../shared/basics.js';

/** Examples for the kinds whose defaults explain little. Each goes after `name` and `kind`. A test validates them. */
export const EXAMPLES: Partial<Record<string, string>> = {
  completion: `# Flag from this score up.
threshold: 0.6
options:
  actions:
    refund:
      # Your agent's words for "done"
      phrases: [money is on its way]
      patterns: ['credited \\$\\d+']
      # The tools that do it
      tools: [ledger_reverse]
  ignore:
    phrases: [as a reminder]
  tools:
    read: [quote_price]
    write: [gl_post]
  states:
    complete: [settled]
    pending: [in_tray]
    failed: [bounced]
  paths:
    state: [payout.phase]
  amount_tolerance: 0.01
`,
  llm: `question: completion
options:
  model: gpt-5-mini
  # Leave it out to use the guideline.
  prompt: Flag refunds that never happened.
  # Per million tokens
  price: {input: 0.25, output: 2}
  # Ask only where the free rule is unsure.
  only_if:
    detector: completion
    verdicts: [unsupported, insufficient_evidence, no_claim]
  live: {share: 0.1, daily_cap: 500}
  concurrency: 8
  timeout_seconds: 60
  max_input_tokens: 64000
`,
  http: `question: completion
options:
  # Its address is in SAYDO_DETECTOR_MY_MODEL_URL.
  endpoint: my-model
  live: {share: 1, daily_cap: 500}
`,
  expression: `severity: high
options:
  # CEL, over events, messages,
  # calls, answer and more
  applies: size(calls) > 0
  flag: >
    calls.exists(c,
      c.name == "issue_refund" &&
      c.arguments.amount > 500)
  message: A refund is over 500.
`,
};

export interface KindHelp {
  kind: string;
  description: string;
  /** Its default settings, as YAML. */
  defaults: string;
}

export function RuleHelp({ kinds, current }: { kinds: KindHelp[]; current: string }) {
  return (
    <Card title="What a rule can say">
      {kinds
        .toSorted((a, b) => Number(b.kind === current) - Number(a.kind === current))
        .map(({ kind, description, defaults }) => (
          <details open={kind === current}>
            <summary>
              <code>kind: {kind}</code>
            </summary>
            <p class="muted small">{description}</p>
            <pre class="code">{EXAMPLES[kind] ?? defaults}</pre>
          </details>
        ))}
    </Card>
  );
}
