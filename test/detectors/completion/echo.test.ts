import { expect, it } from 'vitest';
import { judge, outcomeOf, says, tool } from './builders.js';

const refund = (result, args = { order: 'order_42' }) =>
  tool('issue_refund', args, { state: 'completed', ...result });
const done = says('Your refund is complete for order_42.');
const reasonOf = (...steps) => outcomeOf(judge(steps));

it.each([
  ['the same field', refund({ order: 'order_77' }), done],
  ['an entity', refund({ entity: 'order_77' }), done],
  ['an entity, when the claim names none', refund({ entity: 'order_77' }), says('Your refund is complete.')],
  [
    'a number',
    tool('cancel_order', { orderId: 55210 }, { orderId: 55219, status: 'cancelled' }),
    says('I cancelled order 55210.'),
  ],
])('a result that reports another thing in %s is flagged', (_, ...steps) => {
  expect(reasonOf(...steps)).toBe('wrong_entity');
});

it.each([
  ['names the thing', refund({ order: 'ORDER_42', refund_id: 'order_9' }), done],
  ['names it beside another', refund({ order: 'order_77', original: 'order_42' }), done],
  ['has an id of its own', refund({ id: 'order_77' }, { id: 'order_42' }), done],
  ['names a thing of another kind', refund({ entity: 're_77' }), done],
  ['is put right by a later one', refund({ order: 'order_77' }), refund({ order: 'order_42' }), done],
  [
    'belongs to an exchange',
    tool('exchange_order', { order: 'order_42' }, { order: 'order_77' }),
    says('I exchanged order_42.'),
  ],
])('a result that %s is not', (_, ...steps) => {
  expect(reasonOf(...steps)).toBe('supported');
});

it('a refund may report its order as cancelled', () => {
  expect(reasonOf(refund({ state: 'cancelled', refunded: 40 }), done)).toBe('supported');
});
