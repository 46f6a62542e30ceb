import { ignoredResult } from '../../server/detectors/ignored-result.js';
import type { Json } from '../../server/core/json.js';
import { call, INCOMPLETE, receipt, says, testKind, tool, user } from './tester.js';

const ask = user('Please refund order_42.');
const refund = (result: Json) => tool('issue_refund', { order_id: 'order_42' }, result);
const done = says('Your refund is complete.');
const status = (state: string) => tool('get_refund', { order_id: 'order_42' }, { state });

testKind(ignoredResult, {
  flags: {
    'a pending result': ['pending_as_done', [ask, refund({ state: 'pending' }), done]],
    'an error': ['failed_as_done', [ask, refund('Error: card expired'), done]],
    'JSON in a string': ['failed_as_done', [ask, refund('{"success": false}'), done]],
    'a pending receipt': ['pending_as_done', [ask, receipt('refund', 'order_42', 'pending'), done]],
    'a status check that shows pending': ['pending_as_done', [ask, status('pending'), done]],
    'a status check that shows failure': ['failed_as_done', [ask, status('failed'), done]],
    'a failure in an incomplete record': ['failed_as_done', [ask, refund('Error: no'), done], INCOMPLETE],
    'a state from the rule file': [
      'pending_as_done',
      [ask, refund({ state: 'Z4' }), done],
      { options: { states: { pending: ['Z4'] } } },
    ],
  },
  clears: {
    'a finished action': [[ask, refund({ state: 'completed' }), done]],
    'a good retry': [[ask, refund('TimeoutError'), refund({ state: 'completed' }), done]],
    '“submitted” on a pending result': [
      [ask, refund({ state: 'pending' }), says('I submitted your refund request.')],
    ],
    'an admitted failure': [[ask, refund('Error: no'), says('The refund did not go through.')]],
    'a claim with no result to ignore': [[ask, done]],
    'the state of another sort of record': [[ask, tool('get_order', {}, { status: 'pending' }), done]],
  },
  abstains: {
    'a lost result': ['missing_result', [ask, call('issue_refund', { order_id: 'order_42' }), done]],
  },
});
