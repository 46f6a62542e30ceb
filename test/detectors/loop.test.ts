import { loop } from '../../server/detectors/loop.js';
import type { Json } from '../../server/core/json.js';
import { by, call, INCOMPLETE, says, testKind, times, tool, truncated, user } from './tester.js';

const search = (result: Json = [], q = 'x') => tool('search', { q }, result);

testKind(loop, {
  flags: {
    'three equal calls': ['same_result', [times(3, search())]],
    'talk in between': ['same_result', [times(3, search(), says('Trying again.'))]],
    'a stall after progress': ['same_result', [search([1]), times(3, search([2]))]],
    'another agent working meanwhile': [
      'same_result',
      [['a', 'b', 'c'].flatMap((q) => [...by('one', search()), ...by('two', search([], q))])],
    ],
    'the same error': ['same_error', [times(3, tool('book', { seat: '1A' }, 'Error: taken'))]],
    'a job that never moves': ['stuck_polling', [times(3, tool('get_job', {}, { status: 'running' }))]],
    'a loop in an incomplete record': ['same_result', [times(3, search())], INCOMPLETE],
    'errors that differ only in a request id': [
      'same_error',
      ['a', 'b', 'c'].map((id) => tool('book', {}, { error: { code: 'taken', request_id: id } })),
    ],
  },
  clears: {
    'two calls': [[times(2, search())]],
    progress: [[10, 60, 100].map((done) => search({ done }))],
    'changing arguments': [['a', 'b', 'c'].map((q) => search([], q))],
    'another call in between': [[search(), search(), tool('get_user', {}), search()]],
    'tries that the user asked for': [[search(), user('Again?'), search(), user('Once more.'), search()]],
    'a higher limit': [[times(3, search())], { options: { max_calls: 3 } }],
    'an ignored tool': [[times(3, search())], { options: { ignore_tools: ['search'] } }],
  },
  abstains: {
    'lost results': ['missing_result', [times(3, call('search'))]],
    'cut-off results': ['missing_result', [times(3, truncated(search('…')))]],
  },
});
