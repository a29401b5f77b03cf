import { expect, test } from 'vitest';
import { describe, describeArguments, stackOf } from '../../extension/page/console/describe.ts';

const revoked = Proxy.revocable({}, {});
revoked.revoke();
const ownCause = new Error('again');
ownCause.cause = ownCause;

test.each([
  ['primitives', [1n, Symbol('s'), null, undefined, 'a'], '[1n, Symbol(s), null, undefined, "a"]'],
  ['collections', new Map([['a', new Set([1])]]), 'Map {"a" => Set {1}}'],
  ['an object with no prototype', Object.assign(Object.create(null), { a: 1 }), '{a: 1}'],
  ['a bad date', new Date(Number.NaN), 'Invalid Date'],
  ['bytes', new Uint8Array(1e6), 'Uint8Array(1000000 bytes)'],
  ['deep nesting', { a: { b: { c: { d: 1 } } } }, '{a: {b: {c: [Object]}}}'],
  ['a revoked proxy', [revoked.proxy, 1], '[[Unreadable], 1]'],
  ['an error that is its own cause', ownCause, 'Error: again (cause: [Circular])'],
])('describes %s', (_name, value, text) => {
  expect(describe(value)).toBe(text);
});

test('a value of a million parts gives a short text', () => {
  const wide = (inner) => Array.from({ length: 100 }, () => inner);
  expect(describe(wide(wide(wide('x'.repeat(1e6))))).length).toBeLessThanOrEqual(2001);
});

test('format specifiers are filled in, and styles are dropped', () => {
  expect(describeArguments(['%c%s has %d%', 'color: red', 'Ada', 3, {}])).toEqual([
    'Ada has 3%',
    '{}',
  ]);
});

test('an error whose stack throws has none', () => {
  const error = new Error('a');
  expect(stackOf(error)).toContain('describe.test.ts');
  Object.defineProperty(error, 'stack', { get: () => revoked.proxy.a });
  expect(stackOf(error)).toBeUndefined();
});
