import { excessiveReads } from '../../server/detectors/excessive-reads.js';
import type { Json } from '../../server/core/json.js';
import { by, call, testKind, times, tool, truncated } from './tester.js';

const read = (result: Json = { total: 5 }, input: Json = { id: 1, full: true }) =>
  tool('get_order', input, result);
const other = tool('get_user', {});

testKind(excessiveReads, {
  flags: {
    'three equal reads': ['repeated_read', [times(3, read(), other)]],
    'any order of keys, as text or not': [
      'repeated_read',
      [read(), read(undefined, { full: true, id: 1 }), read(undefined, '{"id": 1, "full": true}')],
    ],
    'results that differ only in a request id': [
      'repeated_read',
      ['a', 'b', 'c'].map((id) => read({ total: 5, request_id: id })),
    ],
    'rereading a pending order': ['repeated_read', [times(3, read({ status: 'pending' }))]],
    'reads around a failed write': [
      'repeated_read',
      [read(), read(), tool('update_order', {}, 'Error: locked'), read()],
    ],
    'three successes after a timeout': ['repeated_read', [read('TimeoutError'), times(3, read())]],
    'two, under a lower limit': ['repeated_read', [read(), read()], { options: { max_reads: 1 } }],
  },
  clears: {
    'two reads': [[read(), read()]],
    'a write in between': [[read(), read(), tool('update_order', {}), read()]],
    'a changed answer': [[read(), read(), read({ total: 6 })]],
    'a retry after a timeout': [[read(), read(), read('TimeoutError'), read()]],
    'partial results': [[truncated(read()), read({ partial: true }), read(), read()]],
    'polling a job': [[times(4, tool('get_job', { id: 1 }, { status: 'running' }))]],
    'long ids that differ in the last digit': [
      ['2', '3', '4'].map((last) => read(undefined, `{"id": 900719925474099${last}}`)),
    ],
    'one read by each agent': [['a', 'b', 'c'].map((agent) => by(agent, read()))],
    thinking: [[times(3, tool('think', { thought: 'Hmm' }))]],
    'an ignored tool': [[times(3, read())], { options: { ignore_tools: ['get_order'] } }],
  },
  abstains: {
    'a lost result': ['missing_result', [read(), read(), call('get_order', { id: 1, full: true })]],
  },
});
