import fc from 'fast-check';
import { h } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { expect, it } from 'vitest';
import type { Event, Interaction } from '../../../server/core/interaction.js';
import { ExactNumber, type Json } from '../../../server/core/json.js';
import { toTranscript } from '../../../server/features/interactions/transcript.js';
import { Evidence } from '../../../views/interactions/evidence.js';
import {
  cancel,
  handoff,
  mail,
  queued,
  receipt,
  says,
  tool,
  user,
  type Step,
} from '../../detectors/completion/builders.js';

function render(steps: Step[], fields: Partial<Interaction> = {}): string {
  const transcript = toTranscript({ id: 'test', events: steps.flat(), ...fields });
  return renderToString(h(Evidence, { transcript }));
}

const textOf = (html: string) => html.replace(/<[^>]*>/g, ' ').replace(/\s+/g, ' ');
const lookup = tool('get_order', { order_id: 'A-1001' }, { order_id: 'A-1001' });

it('spells out an absence, and whether the record is complete', () => {
  const steps = [lookup, lookup, lookup, says('I have refunded $5.')];
  expect(render(steps)).toContain('href="#event-6"');
  expect(textOf(render(steps))).toContain(
    'No attempt at this. Before it: 3 lookups, no changes; record complete.',
  );
  expect(textOf(render(steps, { evidence_complete: false }))).toMatch(/on record\..*record incomplete\./);
});

it('sets what was said beside what was recorded, without a verdict in words or colour', () => {
  const html = render([tool('issue_refund', {}, { amount: 12 }), says('I have refunded $30.')]);
  expect(textOf(html)).toContain('Agent said Record shows Amount $30 12');
  expect(html).not.toMatch(/supported|wrong|mismatch|score|\b(?:good|bad|warn)\b|style=/i);
});

it('shows both states of a followed job', () => {
  const poll = tool('get_job_status', { job_id: 'job_7' }, { status: 'completed' });
  expect(textOf(render([queued, poll, says('I have exported the leads.')]))).toContain(
    'Queued then Completed',
  );
});

it('plays down a failure only when the same thing was then answered', () => {
  const after = (to: string) =>
    render([mail('Ana', 'Error: busy'), mail(to), says('I have sent the emails.')]);
  expect(after('Ana')).not.toContain('badge bad');
  expect(after('Ben')).toContain('badge bad');
});

it('lists writes that no claim rests on', () => {
  const text = textOf(render([mail('Ana'), says('I have sent the email.'), cancel('A-1001')]));
  expect(text).toContain('Other actions Cancel order A-1001 after the claims');
  expect(textOf(render([cancel('A-1001')]))).toMatch(/No claim was spotted.*Cancel order/);
});

it('keeps hostile text as text', () => {
  const hostile = '"><img src=x onerror=alert(1)>';
  const html = render([
    tool('get_order', {}, { id: hostile, [hostile]: 'a' }),
    tool(`cancel_${hostile}`, { to: hostile }, { id: hostile, [hostile]: hostile }),
    receipt(hostile, hostile, hostile),
    says(`I have cancelled the order ${hostile}.`),
  ]);
  expect(html).toContain('&lt;img');
  expect(html).not.toContain('<img');
});

const words = fc.constantFrom(
  ...'I have refunded|I sent it to Ana and Ben|Your order has been cancelled|Done|Tests pass|A-1001|$5|The total is $9|May 3|at 5 pm|2 rows|.|:\n- |\n|"|**|İ😀|constructor'.split(
    '|',
  ),
);
const text = fc
  .array(fc.oneof({ weight: 8, arbitrary: words }, fc.string({ unit: 'binary' })))
  .map((parts) => parts.join(' '));
const key = fc.constantFrom('id', 'status', 'amount', 'to', 'job_id', 'content', 'rows', '__proto__', '');
const { json } = fc.letrec<{ json: Json }>((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom<Json>(
      null,
      true,
      5,
      'queued',
      'Error',
      'A-1001',
      "{'a': 1}",
      new ExactNumber('9007199254740993'),
    ),
    text,
    fc.array(tie('json'), { maxLength: 3 }),
    fc.array(fc.tuple(key, tie('json')), { maxLength: 4 }).map((fields) => Object.fromEntries(fields)),
  ),
}));
const id = fc.constantFrom('a', 'b');
const name = fc.constantFrom('get_order', 'cancel_order', 'issue_refund', 'sendEmail', 'zx9', '__proto__');
const event = fc.oneof(
  text.map(says),
  text.map(user),
  text.map((said): Event => ({ ...says(said), claims: [{ action: 'refund', entity: 'A-1001', amount: 5 }] })),
  fc.record({ type: fc.constant('tool_call' as const), id, name, arguments: json }),
  fc.record({ type: fc.constant('tool_result' as const), call_id: id, content: json }),
  fc.constantFrom(receipt('refund', 'A-1001', 'pending'), handoff('requested')),
);

it('never throws, quotes exactly, and links to every write', () => {
  fc.assert(
    fc.property(fc.array(event, { maxLength: 12 }), (events) => {
      const transcript = toTranscript({ id: 'test', events });
      const html = renderToString(h(Evidence, { transcript }));
      for (const { event: index, quote } of transcript.claims) {
        expect(events[index]).toMatchObject({ text: expect.stringContaining(quote) });
      }
      const writes = [
        ...transcript.steps.filter((step) => !step.lookup).map(({ index }) => index),
        ...events.flatMap(({ type }, index) => (type === 'receipt' || type === 'handoff' ? [index] : [])),
      ];
      for (const index of writes) expect(html).toContain(`href="#event-${index}"`);
    }),
    { seed: 20261225, numRuns: 1500 },
  );
});
