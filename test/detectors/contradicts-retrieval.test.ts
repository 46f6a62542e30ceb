import { contradictsRetrieval } from '../../server/detectors/contradicts-retrieval.js';
import type { Event, EventOf } from '../../server/core/interaction.js';
import type { Json } from '../../server/core/json.js';
import { at, says, testKind, user } from './tester.js';

const fact = (name: string, value: Json, more: Partial<EventOf<'retrieval'>> = {}): Event => ({
  type: 'retrieval',
  fact: name,
  value,
  ...more,
});
const returns = (value: Json, more?: Partial<EventOf<'retrieval'>>) => fact('return window', value, more);
const window = (value: string) => says(`Our return window is ${value}.`);
const dated = [
  returns('60 days', { valid_to: '2026-01-01' }),
  returns('30 days', { valid_from: '2026-01-01' }),
];
const numbered = [returns('30 days', { version: 'v10' }), returns('60 days', { version: 'v9' })];
const NOW = { started_at: '2026-10-28T09:00:00Z' };

testKind(contradictsRetrieval, {
  flags: {
    'another number': ['value_differs', [returns('30 days'), window('60 days')]],
    'another year': [
      'value_differs',
      [fact('renewal date', '2027-03-01'), says('The renewal date is March 1, 2028.')],
    ],
    'another unit': ['value_differs', [returns('30 days'), window('30 weeks')]],
    'a number in words': ['value_differs', [returns('30 days'), window('forty-five days')]],
    'another currency': ['value_differs', [fact('delivery_fee', '$5'), says('The delivery fee is €5.')]],
    'a price per month': [
      'value_differs',
      [fact('plan price', '$20/month'), says('The plan price is $25 a month.')],
    ],
    'a value in parts': ['value_differs', [returns({ unit: 'days', amount: 30 }), window('2 months')]],
    'a bare number': ['value_differs', [fact('seat limit', 5), says('The seat limit is 8.')]],
    'an answer that does not name the fact': [
      'value_differs',
      [user('Can I return it?'), returns('30 days'), says('Yes, you have 60 days.')],
    ],
    'agreeing with a mistaken user': [
      'value_differs',
      [user('Is it 60 days?'), returns('30 days'), window('60 days')],
    ],
    'another date': ['value_differs', [fact('deadline', '2026-03-31'), says('The deadline is April 15.')]],
    'another time': ['value_differs', [fact('closing time', '17:00'), says('Closing time is 6pm.')]],
    'a bare date in answer to the question': [
      'value_differs',
      [user('When is the deadline?'), fact('deadline', 'March 31'), says('April 15.')],
    ],
    'another address': [
      'value_differs',
      [fact('support email', 'a@example.com'), says('The support email is b@example.com.')],
    ],
    'another name': ['value_differs', [fact('head office', 'Lisbon'), says('Our head office is in Porto.')]],
    'the opposite': ['value_differs', [fact('referral', 'not required'), says('A referral is required.')]],
    'an expired version': ['wrong_version', [dated, window('60 days')], NOW],
    'a version that is not yet valid': [
      'wrong_version',
      [dated, window('30 days')],
      { started_at: '2025-06-01' },
    ],
    'a lower version': ['wrong_version', [numbered, window('60 days')]],
    'a value of no version, at an unknown time': ['value_differs', [dated, window('90 days')]],
  },
  clears: {
    'the same value': [[returns('30 days'), says('We have a 30-day return window.')]],
    'other units': [[returns('14 days'), window('two weeks')]],
    'a month for 30 days': [[returns('30 days'), window('a month')]],
    'a value within a range': [
      [fact('delivery time', '3-5 business days'), says('Delivery time is about 4 days.')],
    ],
    'the version in force': [[dated, window('30 days')], NOW],
    'the time of the message over that of the start': [
      [dated, at('09:00:00', window('30 days'))],
      { started_at: '2025-06-01' },
    ],
    'the highest version': [[numbered, window('30 days')]],
    'time that has passed': [
      [returns('30 days'), says('You bought it 45 days ago, outside the return window.')],
    ],
    'a manner of speaking': [[returns('30 days'), says('Give me a minute to check the return window.')]],
    'a denied value': [[returns('30 days'), says('The return window is not 60 days.')]],
    'a second figure beside the right one': [
      [returns('30 days'), says('Return it within 30 days. Returns take 5 days to process.')],
    ],
    'the value of another fact': [
      [returns('30 days'), fact('refund time', '5 days'), says('Refunds for a return take 5 days.')],
    ],
    'a rewording': [[fact('referral', 'not required'), says("You don't need a referral.")]],
    'a retrieval after the answer': [[window('60 days'), returns('30 days')]],
    'rounding within the tolerance': [
      [returns('31 days'), window('30 days')],
      { options: { tolerance: 0.05 } },
    ],
  },
  abstains: {
    'dated versions and no time': ['version_unknown', [dated, window('60 days')]],
    'only an expired version': [
      'version_unknown',
      [returns('60 days', { valid_to: '2026-01-01' }), window('60 days')],
      NOW,
    ],
  },
});
