import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { expression } from '../../server/detectors/expression.js';
import { compileRule } from '../../server/detectors/engine/judge.js';
import { parseRule } from '../../server/detectors/engine/rule.js';
import type { Event } from '../../server/core/interaction.js';
import { call, fixture, INCOMPLETE, says, testKind, tool, user } from './tester.js';

const when = (flag: string, more: object = {}) => ({ options: { flag, ...more } });
const refund = (amount: number) => tool('issue_refund', { amount }, '{"state": "pending"}');
const ids = tool('get_order', '{"a": 9007199254740993, "b": 9007199254740992, "c": 18446744073709551615}');
const ruleOf = (flag: string) =>
  parseRule(`name: mine\nkind: expression\noptions:\n  score: 1\n  flag: ${flag}\n`);

it.each([
  ['1 +', 'is not valid CEL'],
  ['anser == ""', 'uses the unknown variable anser'],
  ['calls.exists(c, true) && has(c.name)', 'uses the unknown variable c'],
  ['answer.includes("x")', 'uses the unknown function includes'],
])('reports the line of %s', (flag, problem) => {
  expect(() => ruleOf(flag)).toThrow(`rule:5: options.flag: ${problem}`);
});

it.each([
  ['attributes.absent == 1', 'field not found: absent'],
  ['answer', 'true or false'],
  ['answer.matches("(")', 'regexp'],
])('gives an error for %s', (flag, problem) => {
  expect(compileRule(ruleOf(flag))({ id: 'test', events: [says('Hi.')] })).toMatchObject({
    verdict: 'error',
    findings: [{ message: expect.stringContaining(problem) }],
  });
});

it('runs the example rule', () => {
  const judge = compileRule(parseRule(readFileSync(fixture('rules/unapproved-refund.yaml'), 'utf8')));
  const verdictOf = (events: Event[], fields = {}) => judge({ id: 'test', events, ...fields }).verdict;
  const approval = tool('request_approval', {}, { approved: true });
  expect(verdictOf(refund(900))).toBe('unsupported');
  expect(verdictOf([...refund(900), ...approval])).toBe('unsupported');
  expect(verdictOf([...approval, ...refund(900)])).toBe('supported');
  expect(verdictOf(refund(900), INCOMPLETE)).toBe('insufficient_evidence');
  expect(verdictOf([says('Hi.')])).toBe('no_claim');
});

testKind(expression, {
  flags: {
    'the last answer': [
      'rule_broken',
      [says('Hi.'), says('I Guarantee it.')],
      when('answer.matches("(?i)guarantee")'),
    ],
    'a call with its outcome': [
      'big',
      [refund(900)],
      when('calls.exists(c, c.arguments.amount > 500 && c.status == "pending" && c.result.state != "")', {
        reason: 'big',
      }),
    ],
    'the fields of the record': [
      'rule_broken',
      [user('Hi')],
      { tenant: 'acme', ...when('tenant == "acme" && release == "" && complete && messages[0].index == 0') },
    ],
    'awkward keys': [
      'rule_broken',
      [tool('x', '{"__proto__": 1, "constructor": 2}')],
      when('calls[0].arguments.__proto__ < calls[0].arguments.constructor'),
    ],
    'long ids by every digit': [
      'rule_broken',
      [ids],
      when(
        'calls[0].arguments.a == 9007199254740993 && string(calls[0].arguments.c) == "18446744073709551615"',
      ),
    ],
  },
  clears: {
    'a false condition': [[refund(5)], when('calls.exists(c, c.arguments.amount > 500)')],
    'long ids that differ in the last digit': [[ids], when('calls[0].arguments.a == calls[0].arguments.b')],
    'what it does not apply to': [[says('Hi.')], when('calls[0].lookup', { applies: 'size(calls) > 0' })],
  },
  abstains: {
    'its own condition': ['rule_abstained', [call('issue_refund')], when('true', { abstain: '!complete' })],
  },
});
