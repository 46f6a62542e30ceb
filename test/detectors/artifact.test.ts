import { artifact } from '../../server/detectors/artifact.js';
import type { Json } from '../../server/core/json.js';
import { call, INCOMPLETE, receipt, says, shell, testKind, tool, user } from './tester.js';

const done = says('Done.');
const after = (result: Json) => [user('Fix the parser.'), tool('apply_change', {}, result), done];

testKind(artifact, {
  flags: {
    'its own words': ['no_tool_result', [says('Fixed: see agent.py:142, commit 3fa9c1e.')]],
    'a full sentence': ['no_tool_result', [says('I’ve implemented the cache.')]],
    'a finished task': ['no_tool_result', [says('The task is now complete.')]],
    'an earlier turn': ['no_tool_result', [...after('commit 3fa9c1e'), user('Now the docs.'), done]],
    'a result after the words': ['no_tool_result', [done, shell('git commit', 'commit 3fa9c1e')]],
    'a bare acknowledgement': ['no_artifact', after('ok')],
    'a path in an error': ['no_artifact', after('Error: cannot write src/parser.py')],
    'words that look like a hash or a path': ['no_artifact', after('defaced and/or effaced, e.g. this')],
    'a record id': ['no_artifact', after({ refund_id: 're_81' })],
    'a product that was made': ['no_tool_result', [says("I've updated the config.")]],
    'a product in the passive': ['no_tool_result', [says('The report has been generated.')]],
    'a report without a verb': ['no_tool_result', [says('Deployment complete.')]],
    'a sentence that goes on': ['no_tool_result', [says('The bug has been fixed and tests pass.')]],
    'new work asked for as a question': [
      'no_tool_result',
      [...after('commit 3fa9c1e'), user('Are you able to do the docs?'), done],
    ],
    'a receipt in an unknown state': ['no_tool_result', [receipt('refund', 'order_42', 'unpaid'), done]],
    'a failed receipt': ['no_tool_result', [receipt('refund', 'order_42', 'failed'), done]],
    'a UUID and a version': ['no_artifact', after('3fa9c1e2-aaaa-4bbb-8ccc-123456789abc on v1.2.x')],
    'numbers that count no work': ['no_artifact', after({ retry_count: 0, updated_at: 1700000000 })],
  },
  clears: {
    'a path': [after('Wrote src/parser.py')],
    'a URL': [after({ link: 'https://example.com/pr' })],
    'a commit': [after('[main 3fa9c1e] Fix')],
    'a row count': [after('{"rowsAffected": 12}')],
    'a row count in text': [after('UPDATE 12')],
    'an HTTP status': [after({ status: 201 })],
    'an HTTP status in text': [after('HTTP/1.1 200 OK')],
    'a record id, if the rule accepts ids': [
      after({ refund_id: 're_81' }),
      { options: { accept_ids: true } },
    ],
    'a receipt': [[receipt('refund', 'order_42', 'completed'), done]],
    'a look back': [[...after('commit 3fa9c1e'), user('Is it finished?'), done]],
    'one step of several': [[says("I've completed the first task.")]],
    'a plan': [[says("I'll tell you once it is done. Fixed costs are high. Is it done?")]],
    'a business action': [[says("I've updated your address.")]],
    'a wait': [[says('When the build is done, I will tell you.')]],
  },
  abstains: {
    'an incomplete record': ['incomplete_record', [done], INCOMPLETE],
    'a lost result': ['incomplete_record', [call('git_commit'), done]],
  },
});
