import { unverifiedFact } from '../../server/detectors/unverified-fact.js';
import type { Json } from '../../server/core/json.js';
import { INCOMPLETE, says, testKind, tool, truncated, user } from './tester.js';

const order = (result: Json, id = 'order_42') => tool('get_order', { order_id: id }, result);
const delivered = says('Your order was delivered.');

testKind(unverifiedFact, {
  flags: {
    'a state': ['never_looked', [user('Was it delivered?'), delivered]],
    'an amount': ['never_looked', [says('Your current balance is **$1,240.50**.')]],
    'a debt': ['never_looked', [says('You owe $80.')]],
    'a date': ['never_looked', [says('Your parcel will arrive on May 3.')]],
    'a reference': ['never_looked', [says('Your tracking number is 1Z999AA10.')]],
    'a record named by its id': ['never_looked', [says('Order #1042 has shipped.')]],
    'a lookup that comes too late': ['never_looked', [delivered, order({ status: 'delivered' })]],
    'a state that only the policy names': [
      'never_looked',
      [{ ...says('Refund only if an order is delivered.'), role: 'system' }, delivered],
    ],
    'a subject from the rule file': [
      'never_looked',
      [says('Your voyage is approved.')],
      { options: { extra_subjects: ['voyages'] } },
    ],
    'another state': [
      'not_in_results',
      [order({ status: 'shipped', delivered: false, delivered_at: null }), delivered],
    ],
    'a denied state': ['not_in_results', [order('Status: not yet delivered'), delivered]],
    'the state of another order': [
      'not_in_results',
      [order({ status: 'delivered' }, 'order_43'), says('Your order order_42 was delivered.')],
    ],
    'another amount': ['not_in_results', [order({ total: 34.5 }), says('Your order total is $43.50.')]],
    'a failed lookup': ['not_in_results', [order('Error: not found'), delivered]],
    '“active” after a failed lookup': [
      'not_in_results',
      [order('Error: not found'), says('Your plan is active.')],
    ],
    '“active” of a suspended account': [
      'not_in_results',
      [order({ status: 'Suspended' }), says('Your account is active.')],
    ],
    'a plan': ['not_in_results', [order({ plan: 'basic' }), says("You're on the Premium plan.")]],
    'a place': ['never_looked', [says('Your package is currently in Denver.')]],
    'a count': ['never_looked', [says('You have 4,200 loyalty points.')]],
    'a time': ['not_in_results', [order({ at: '09:00' }), says('Your appointment is at 3:30 PM.')]],
    'a charge': ['never_looked', [says('You were charged $49.')]],
    'an amount in the subject': ['never_looked', [says('Your next payment of $212 is due soon.')]],
    readiness: ['never_looked', [says('Your prescription is ready for pickup.')]],
    '“it” in answer to a question': ['never_looked', [user('Where is my order?'), says('It was delivered.')]],
  },
  clears: {
    'a state that was looked up': [[order('{"status": "DELIVERED"}'), delivered]],
    'a state in other words': [[order({ status: 'in_transit' }), says('Your order is on its way.')]],
    'a state shown by a field': [
      [order({ delivered_at: '2026-05-03' }), says('Your order was delivered on May 3rd.')],
    ],
    'a state that a write brought about': [[tool('cancel_order', {}), says('Your order is cancelled.')]],
    'a sum': [[order({ price: 30, shipping: 4.5 }), says('Your order total is $34.50.')]],
    cents: [[order({ amount: 3450 }), says('Your order total is $34.50.')]],
    'a long id': [
      [order('{"tracking": 9007199254740993}'), says('Your tracking number is 9007199254740993.')],
    ],
    'a record in the system message': [
      [{ ...says('Customer: Ana. Balance: $80.'), role: 'system' }, says('Your balance is $80.')],
    ],
    'what the user said': [[user('My order was delivered yesterday.'), delivered]],
    'a condition': [[says('If your order was delivered, you can return it.')]],
    'a condition that follows': [[says('Your card is charged $5 if you upgrade.')]],
    'a guess': [[says('Your order is probably delayed. It may be that your card is blocked.')]],
    'a claim to have acted': [[user('Cancel it.'), says('Your order has been cancelled.')]],
    'a plan that was looked up': [[order({ tier: 'premium_monthly' }), says("You're on the Premium plan.")]],
    'a time in another zone': [
      [order({ at: '2026-03-03T20:30:00Z' }), says('Your appointment is at 3:30 PM.')],
    ],
    'a weekday': [[order({ date: '2026-03-03' }), says('Your appointment is Tuesday.')]],
    'a size in another unit': [[order({ used_mb: 45000 }), says('Your data usage is 45 GB.')]],
    'the length of a list': [[order({ tickets: ['a', 'b'] }), says('Your account has 2 open tickets.')]],
    'options and terms': [
      [says('You have 2 options for your order. You have 30 days to return your order.')],
    ],
  },
  abstains: {
    'an incomplete record': ['incomplete_record', [delivered], INCOMPLETE],
    'a cut-off result': ['incomplete_record', [truncated(order('{"id": 4')), delivered]],
  },
});
