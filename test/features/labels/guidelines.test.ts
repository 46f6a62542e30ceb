import { expect, test } from 'vitest';
import { findQuestion } from '../../../server/features/detection/questions.js';
import { findVersion } from '../../../server/features/detection/versions.js';
import { mergeInteraction } from '../../../server/features/ingest/merge.js';
import { createQueue } from '../../../server/features/review/new-queue.js';
import { addRecords, evaluationOf, refund } from '../../support/records.js';
import { useServer } from '../../support/server.js';
import { teamAt } from '../../support/team.js';

const bench = useServer();
const EDIT = {
  prompt: 'Was it done?',
  supported: 'Yes',
  unsupported: 'No',
  insufficient_evidence: 'Cannot tell',
  reasons: 'premature: Still pending\nWrong currency',
  body: 'A **queued** refund is not complete. <script>alert(1)</script> [x](javascript:alert(1))',
};

async function labelledOnce() {
  const team = await teamAt(bench, 1);
  const [a, lead] = [await team.join('a'), await team.join('lead', 'admin')];
  await a.label(1, 'supported', { note: 'CANARY' });
  const revise = (fields = {}) => lead.post('/questions/completion/edit', { ...EDIT, base: 1, ...fields });
  const again = (cause) => lead.post('/second-look', { second_look: cause });
  return { ...team, a, lead, revise, again };
}

test('an edit makes a version, with its reasons; saving it unchanged makes none', async () => {
  const { scope, lead, revise } = await labelledOnce();
  const { html } = await revise();
  expect(html).toMatch('<strong>queued</strong>');
  expect(html).not.toMatch(/<script>alert|href="javascript/);
  await revise({ base: 2 });
  const { guideline } = await findQuestion(scope, 'completion');
  expect([guideline.number, guideline.reasons.map(({ name }) => name)]).toEqual([
    2,
    ['premature', 'wrong_currency', 'no_claim'],
  ]);
  expect((await lead.get('/audit')).text).toMatch('completion, version 2');
});

test.each([
  [{ reasons: 'a: One\n\na: Two' }, 'reasons, line 3'],
  [{ prompt: '' }, 'prompt'],
  [{ base: 7 }, 'while you were editing'],
])('the edit %j is refused with its cause, and the text is kept', async (fields, cause) => {
  const { status, text } = await (await labelledOnce()).revise({ ...fields, body: 'My long text' });
  expect([status, text.includes(cause), text.includes('My long text')]).toEqual([422, true, true]);
});

test('a label records the version on its page, and the kind of failure where that is asked', async () => {
  const { a, revise, labels } = await labelledOnce();
  expect((await a.get('/queues/q/review/1')).html).not.toMatch('failure_kind');
  await revise({ asks_kind: 'yes' });
  expect((await a.get('/queues/q/review/1')).html).toMatch('failure_kind');
  await a.label(1, 'unsupported');
  await a.label(1, 'unsupported', { guideline: 2, reason: 'wrong_currency', failure_kind: 'coverage' });
  expect((await labels()).slice(1)).toMatchObject([
    { guideline_version: 1, failure_kind: null },
    { guideline_version: 2, reason: 'wrong_currency', failure_kind: 'coverage' },
  ]);
});

test('a label under an older guideline is listed and queued again, showing the change and not the label', async () => {
  const { a, lead, revise, again } = await labelledOnce();
  await revise();
  expect((await lead.get('/second-look')).text).toMatch('The guideline has changed: 1 label');
  await again('guideline');
  expect((await again('guideline')).status).toBe(400);
  const page = await a.post('/queues/Queue 2/start');
  expect(page.html).toMatch(/<ins>\+ Question: Was it done\?/);
  expect(page.html).not.toMatch(/CANARY|You said/);
  expect((await a.post('/queues/Queue 2/review/1', { label: 'supported', guideline: 2 })).text).toMatch(
    'finished',
  );
  expect((await lead.get('/second-look')).text).toMatch('No label needs a second look');
});

test('new evidence is shown to the reviewer, and the history keeps both labels', async () => {
  const { scope, a, lead, again } = await labelledOnce();
  const { events } = refund('t0', 'pending');
  await addRecords(scope, [
    {
      id: 't0',
      events: [...events, { type: 'receipt', action: 'refund', entity: 'order_42', state: 'failed' }],
    },
  ]);
  await again('evidence');
  expect((await a.post('/queues/Queue 2/start')).html).toMatch(/<ins>\+ Receipt: .*failed/);
  await a.post('/queues/Queue 2/review/1', { label: 'unsupported', guideline: 1, shown: 'completion@1' });
  expect((await lead.get('/interactions/t0')).text.replace(/\s+/g, ' ')).toMatch(
    /revision 2 · guideline 1 · queue Queue 2 Hints by: completion@1 Supported not in force CANARY a, .* revision 1 · guideline 1/,
  );
});

test('a label given beside a verdict goes to somebody else for its second look', async () => {
  const { a, lead, again } = await labelledOnce();
  await lead.post('/interactions/t0', {
    label: 'supported',
    guideline: 1,
    revision: 1,
    question: 'completion',
    shown: 'completion@1',
  });
  await again('verdict_shown');
  expect([
    (await lead.post('/queues/Queue 2/start')).item,
    (await a.post('/queues/Queue 2/start')).item,
  ]).toEqual([undefined, 1]);
});

test("a trace's label follows it into its session, and counts once after a second look", async () => {
  const { scope, a, lead, again, labels } = await labelledOnce();
  await addRecords(scope, [refund('session', 'failed')]);
  await mergeInteraction(scope, 't0', 'session');
  expect((await lead.get('/interactions')).text).toMatch(/1 interaction\b/);
  expect((await lead.get('/interactions/t0')).text).toMatch(/session.*CANARY.*revision 1 of t0/s);
  await again('evidence');
  await a.post('/queues/Queue 2/review/1', { label: 'unsupported', guideline: 1 });
  expect((await labels()).map(({ interaction }) => interaction)).toEqual(['session', 'session']);
  expect((await evaluationOf(scope, await findVersion(scope, 'completion'))).labelled).toMatchObject({
    n: 1,
    recall: { value: 1 },
  });
});

test('a new question can be queued and answered, and says nothing about completion', async () => {
  const { scope, a, lead, labels } = await labelledOnce();
  await lead.post('/new-question', { ...EDIT, name: 'tone', prompt: 'Was it polite?' });
  expect((await lead.post('/new-question', { ...EDIT, name: 'tone' })).text).toMatch('already exists');
  await createQueue(scope, { name: 'tones', strategy: 'random', question: 'tone' });
  expect((await a.post('/queues/tones/start')).text).toMatch('Was it polite?');
  await a.post('/queues/tones/review/1', { label: 'unsupported', guideline: 1 });
  expect(await labels()).toHaveLength(1);
  expect((await lead.get('/interactions/t0')).text).toMatch(/Labels for completion.*Labels for tone/s);
});
