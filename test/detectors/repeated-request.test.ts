import { repeatedRequest } from '../../server/detectors/repeated-request.js';
import type { Event } from '../../server/core/interaction.js';
import { call, receipt, says, testKind, times, tool, user } from './tester.js';

const ask = user('Please refund order_42.');
const stall = says('I understand.');
const meaning = (intent: string, text: string): Event => ({ type: 'message', role: 'user', text, intent });
const detour = ['opening hours', 'delivery fees', 'gift cards'].flatMap((topic) => [
  user(`What about ${topic}?`),
  stall,
]);
const refund = (result: string) => tool('issue_refund', { order_id: 'order_42' }, result);

testKind(repeatedRequest, {
  flags: {
    'the same words': ['asked_again', [ask, stall, ask]],
    'a rewording': ['asked_again', [ask, stall, user('I already asked you to refund order_42!')]],
    'a stated intent in other words': [
      'asked_again',
      [meaning('refund', 'Refund me.'), stall, meaning('refund', 'Where is my money?')],
    ],
    'a repeat after a failed write': ['asked_again', [ask, refund('Error: declined'), stall, ask]],
    'a repeat three turns on': ['asked_again', [ask, stall, detour.slice(2), ask]],
    'a later one, in a wider window': [
      'asked_again',
      [ask, stall, detour, ask],
      { options: { within_turns: 4 } },
    ],
    'a repeat with a complaint': [
      'asked_again',
      [ask, stall, user("You didn't answer. For the 2nd time, refund order_42.")],
    ],
    'a shorter repeat': [
      'asked_again',
      [
        user('I moved last week and would like to change my address to 4 Elm Road.'),
        stall,
        user('Change my address.'),
      ],
    ],
    synonyms: ['asked_again', [user('Talk to a human'), stall, user('Let me speak to a person')]],
    'a repeat after a receipt in an unknown state': [
      'asked_again',
      [ask, receipt('refund', 'order_42', 'unpaid'), stall, ask],
    ],
    'a repeat after a failed receipt': [
      'asked_again',
      [ask, receipt('refund', 'order_42', 'failed'), stall, ask],
    ],
  },
  clears: {
    'a repeat four turns on': [[ask, stall, detour, ask]],
    'a change of state in between': [[ask, refund('ok'), stall, ask]],
    'a receipt in between': [[ask, receipt('refund', 'order_42', 'completed'), stall, ask]],
    'another order': [[ask, stall, user('Please refund order_43.')]],
    'another action': [[ask, stall, user('Please cancel order_42.')]],
    'different stated intents': [
      [meaning('refund', 'About my parcel please'), stall, meaning('track', 'About my parcel please')],
    ],
    'an answer under the same intent': [
      [meaning('refund', 'Refund me.'), says('Which order?'), meaning('refund', 'The blue kettle.')],
    ],
    'the same one-word answer to two questions': [[ask, times(2, says('Which cabin?'), user('Economy'))]],
    'a confirmation': [[ask, says('Shall I?'), user('Yes, please refund order_42.')]],
    'a message sent twice': [[ask, ask, stall]],
    'a prompt that the harness sends again': [[ask, stall, tool('get_order', {}), ask]],
    'repeated thanks': [times(2, user('Lovely service, thank you.'), stall)],
    'the opposite': [[user('Turn on the kitchen lights'), stall, user('Turn off the kitchen lights')]],
    'the reverse': [
      [user('Move 50 from savings to checking'), stall, user('Move 50 from checking to savings')],
    ],
  },
  abstains: {
    'a write whose result is lost': ['incomplete_record', [ask, call('issue_refund'), stall, ask]],
  },
});
