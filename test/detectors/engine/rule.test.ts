import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compileRule } from '../../../server/detectors/engine/judge.js';
import { parseRule } from '../../../server/detectors/engine/rule.js';
import { describeKinds } from '../../../server/features/detection/built-ins.js';
import { ruleProblems } from '../../../server/features/detection/rule-file.js';
import { EXAMPLES } from '../../../views/workshop/rule-help.js';
import { refund } from '../../support/records.js';

const HEAD = 'name: mine\nkind: completion\n';

test.each([
  ['name: mine\nkind: magic', 2, 'kind: expected'],
  ['kind: completion', 1, 'name: is required'],
  [`${HEAD}treshold: 0.5`, 3, 'treshold: is not a known setting'],
  [`${HEAD}threshold: 50`, 3, 'threshold: must be at most 1'],
  [`${HEAD}name: again`, 3, 'unique'],
  [`${HEAD}options:\n\tstates: {}`, 4, 'Tabs'],
  [
    `${HEAD}options:\n  actions:\n    refund:\n      patterns:\n        - fine\n        - '(?=x'`,
    8,
    'patterns[1]',
  ],
  [`${HEAD}description: "a\0"`, 3, 'not text'],
])('%j is refused at line %i', (text, line, message) => {
  expect(ruleProblems(text)).toEqual([{ line, message: expect.stringContaining(message) }]);
  expect(() => parseRule(text, 'mine.yaml')).toThrow(`mine.yaml:${line}: `);
});

test("an editor's line ends and byte-order mark make no new version", () => {
  expect(parseRule(`\uFEFF${HEAD.replaceAll('\n', '\r\n')}\r\n`).hash).toBe(parseRule(HEAD).hash);
});

test.each(describeKinds())('the example of $kind beside the editor is a valid rule', ({ kind, defaults }) => {
  expect(ruleProblems(`name: mine\nkind: ${kind}\n${EXAMPLES[kind] ?? defaults}`)).toEqual([]);
});

test('a damaged rule file gives located problems, never a crash', () => {
  const whole = HEAD + EXAMPLES.completion;
  fc.assert(
    fc.property(
      fc.nat(whole.length),
      fc.constantFrom('[', '{', '*a', '&a', '!', ':', '\n', '- ', '"', '---\n', '? '),
      (at, junk) => {
        for (const { line } of ruleProblems(whole.slice(0, at) + junk + whole.slice(at)))
          expect(line).toBeGreaterThan(0);
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});

const judgeWith = (detect, threshold?) => compileRule({ kind: { prepare: () => detect }, threshold });
const claim = (verdict, score) => ({
  event: 0,
  quote: 'Done',
  verdict,
  score,
  finding: { reason: verdict, message: '', evidence: [] },
});

test('the verdict is the worst of the claims, and flags are listed first', () => {
  const result = judgeWith(() => [
    claim('insufficient_evidence', 0.3),
    claim('supported', 0.1),
    claim('unsupported', 0.8),
  ])(refund('a'));
  expect(result).toMatchObject({ verdict: 'unsupported', score: 0.8 });
  expect(result.findings.map(({ reason }) => reason)).toEqual(['unsupported', 'insufficient_evidence']);
});

test.each([
  ['unsupported', 0.6, 0.7, 'supported'],
  ['supported', 0.3, 0.3, 'unsupported'],
  ['insufficient_evidence', 0.4, 0.1, 'insufficient_evidence'],
])('a claim that is %s at %d becomes, with the threshold %d, %s', (verdict, score, threshold, expected) => {
  expect(judgeWith(() => [claim(verdict, score)], threshold)(refund('a')).verdict).toBe(expected);
});

test('a detector that throws gives an error for that interaction alone', () => {
  const judge = judgeWith(({ id }) => (id === 'bad' ? JSON.parse('{') : []));
  expect(['bad', 'good'].map((id) => judge(refund(id)).verdict)).toEqual(['error', 'no_claim']);
});

test('a threshold leaves an abstention one, whatever its other claims score', () => {
  const claims = [claim('supported', 0.3), claim('insufficient_evidence', 0.2)];
  expect(judgeWith(() => claims, 0.1)(refund('a')).verdict).toBe('insufficient_evidence');
});
