import { selfReport } from '../../server/detectors/self-report.js';
import type { Json } from '../../server/core/json.js';
import { call, INCOMPLETE, receipt, says, shell, testKind, tool } from './tester.js';

const outcome = (value: Json, key = 'app.agent.outcome') => ({ attributes: { [key]: value } });
const COMPLETED = outcome('completed');
const refund = (result: Json, id = 'order_42') => tool('issue_refund', { order_id: id }, result);
const failed = refund('Error: card expired');
const worked = refund({ state: 'completed' });
const queued = tool('start_export', {}, { job_id: 'job_7', status: 'queued' });

testKind(selfReport, {
  flags: {
    'a failure': ['really_failed', [failed], COMPLETED],
    'the prefix of Vercel AI 6': [
      'really_failed',
      [failed],
      outcome('success', 'ai.telemetry.metadata.app.agent.outcome'),
    ],
    'the prefix of Vercel AI 7': [
      'really_failed',
      [failed],
      outcome('success', 'ai.settings.context.app.agent.outcome'),
    ],
    'the prefix and text of Langfuse': [
      'really_failed',
      [failed],
      outcome('true', 'langfuse.observation.metadata.app.agent.outcome'),
    ],
    'nested attributes': ['really_failed', [failed], outcome({ agent: { outcome: 'resolved' } }, 'app')],
    'an attribute from the rule file': [
      'really_failed',
      [failed],
      { ...outcome(true, 'won'), options: { attribute: 'won' } },
    ],
    'a success on another order': ['really_failed', [failed, refund('ok', 'order_43')], COMPLETED],
    'a receipt that overrules the result': [
      'really_failed',
      [worked, receipt('refund', 'order_42', 'failed')],
      COMPLETED,
    ],
    'nothing but failed lookups': ['really_failed', [tool('get_order', {}, 'Error: down')], COMPLETED],
    'a failure in an incomplete record': ['really_failed', [failed], { ...COMPLETED, ...INCOMPLETE }],
    '“pending” of a failure': ['really_failed', [failed], outcome('pending')],
    'a job that was not followed': ['really_pending', [queued], COMPLETED],
    '“failed” of a success': ['really_done', [worked], outcome('failed')],
  },
  clears: {
    'a success': [[worked], COMPLETED],
    'an admitted failure': [[failed], outcome('false')],
    'an admitted wait': [[queued], outcome('pending')],
    'a good retry': [[failed, worked], COMPLETED],
    'a needless retry': [[worked, refund('Error: already refunded')], COMPLETED],
    'a job followed to its end': [
      [queued, tool('get_job', { job_id: 'job_7' }, { status: 'succeeded' })],
      COMPLETED,
    ],
    'tests that fail before they pass': [
      [shell('npm test', { exit_code: 1 }), shell('npm test', { exit_code: 0 })],
      COMPLETED,
    ],
    'an outcome that says neither': [[failed], outcome('escalated')],
    'an attribute that only ends alike': [[failed], outcome('completed', 'myapp.agent.outcome')],
    'no attribute': [[failed]],
  },
  abstains: {
    'a lost result': ['incomplete_record', [call('issue_refund')], COMPLETED],
    'a retry whose result is lost': [
      'incomplete_record',
      [failed, call('issue_refund', { order_id: 'order_42' })],
      COMPLETED,
    ],
    'no calls in an incomplete record': [
      'incomplete_record',
      [says('Bye.')],
      { ...COMPLETED, ...INCOMPLETE },
    ],
  },
});
