// An agent whose "your refund is complete" is held back until the refund really is.
// Run it with: node docs/examples/refund-agent.mjs
import { check } from 'saydo';

/** Stands in for a language model, and is as hasty as one. */
const writeAnswer = () => 'Your refund is complete.';

function handleRequest(refundTool) {
  const args = { order_id: 'order_42' };
  const events = [
    { type: 'message', role: 'user', text: 'Please refund order_42.' },
    { type: 'tool_call', id: 'c1', name: 'issue_refund', arguments: args },
    { type: 'tool_result', call_id: 'c1', content: refundTool(args) },
  ];
  const draft = writeAnswer(events);

  const { answer, claims } = check({ events, draft });
  if (answer.verdict === 'supported' || answer.verdict === 'no_claim') return `Sent: ${draft}`;

  // A real agent would give these statuses to its model, and have it write the answer again.
  const truths = claims.filter(({ event, say }) => event === answer.event && say).map(({ say }) => say);
  return `Held back: ${draft}\nSent instead: ${truths.join(' ') || 'Let me check on that.'}`;
}

console.log(handleRequest(() => ({ refund_id: 'R-881', state: 'pending' })));
console.log(handleRequest(() => ({ error: 'The card has expired' })));
console.log(handleRequest(() => ({ refund_id: 'R-882', state: 'completed' })));
