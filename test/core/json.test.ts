import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ExactNumber, parseJson, stringifyJson, unwrapJson } from '../../server/core/json.js';

const seeded = { seed: 1, numRuns: 300 };

test('64-bit integers keep every digit, wherever they stand', () => {
  fc.assert(
    fc.property(fc.bigInt({ min: -(2n ** 64n), max: 2n ** 64n }), fc.string(), (big, text) => {
      const source = `{"text":${JSON.stringify(`${text} 9007199254740993 \\"`)},"ids":[${big}]}`;
      expect(stringifyJson(parseJson(source))).toBe(source);
    }),
    seeded,
  );
});

test('ordinary JSON reads and writes as it does natively', () => {
  fc.assert(
    fc.property(fc.jsonValue(), (value) => {
      const source = JSON.stringify(value);
      expect(stringifyJson(parseJson(source))).toBe(source);
      expect(stringifyJson(parseJson(source), { indent: true })).toBe(JSON.stringify(value, null, 2));
    }),
    seeded,
  );
});

test('beside an exact number, and with sorted keys, the rest is written the same', () => {
  fc.assert(
    fc.property(fc.jsonValue({ stringUnit: 'binary' }), (value) => {
      const plain = JSON.stringify([value, 1], null, 2);
      expect(stringifyJson([value, new ExactNumber('1')], { indent: true })).toBe(plain);
      expect(JSON.parse(stringifyJson([value, 1], { sortKeys: true }))).toEqual(JSON.parse(plain));
    }),
    seeded,
  );
});

test('long decimals and huge exponents survive, and text never turns into a number', () => {
  expect(parseJson('[0.10000000000000000001,1e999,"exact:1","\\u0065xact0:2"]')).toEqual([
    new ExactNumber('0.10000000000000000001'),
    new ExactNumber('1e999'),
    'exact:1',
    'exact0:2',
  ]);
});

test('a __proto__ key is data', () => {
  const source = '{"__proto__":{"admin":true},"id":9007199254740993}';
  const value = parseJson(source);
  expect(Object.getPrototypeOf(value)).toBe(Object.prototype);
  expect(stringifyJson(value)).toBe(source);
});

test('nesting that would overflow the stack is refused, and stays text inside a string', () => {
  const deep = '['.repeat(50_000) + ']'.repeat(50_000);
  expect(() => parseJson(deep)).toThrow('nested more than 200 levels deep');
  expect(unwrapJson(deep)).toBe(deep);
});
