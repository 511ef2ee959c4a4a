import { expect, test } from 'vitest';
import { parseFieldRules } from './rules.ts';
import { applyFieldRules } from './screen.ts';

const screened = (value, lists) =>
  applyFieldRules(value, {
    rules: parseFieldRules({ deny: [], pii: [], ...lists }),
    conceal: (text) => `<${text}>`,
    isWhole: true,
  });

test.each([
  ['a.b', { a: { b: 1, c: 2 }, b: 3 }, { a: { c: 2 }, b: 3 }],
  ['A.B', { a: { b: 1, B: 2 } }, { a: {} }],
  ['a.b', { a: [[{ b: 1 }], { b: 2, c: 3 }] }, { a: [[{}], { c: 3 }] }],
  ['a[*].b', { a: [{ b: 1 }] }, { a: [{}] }],
  ['a.*.b', { a: [{ b: 1 }] }, { a: [{}] }],
  ['a.*.b', { a: { 'x@example.com': { b: 1 }, y: 'text' } }, { a: { 'x@example.com': {}, y: 'text' } }],
  ['a.b', { 'a.b': 1, 'a.c': 2 }, { 'a.c': 2 }],
  ['a.b', { a: '{"b": 1, "b": 2, "c": 3}' }, { a: '{"c":3}' }],
  ['a.b', { a: JSON.stringify('{"b": 1}') }, { a: '"{}"' }],
  ['a.b', String.raw`{"a": {"\u0062": 1}}`, '{"a":{}}'],
  ['a.b', { a: '{"b": 1' }, {}],
  ['a.b', 'a.b=1', undefined],
])('denying %s leaves of %j only %j', (path, value, left) => {
  expect(screened(value, { deny: [path] })).toEqual(left);
});

test('a personal value of any type becomes a token, and null stays', () => {
  const value = { a: 'x', b: 7, c: { d: [true], secret: 1 }, e: null };
  expect(screened(value, { pii: ['*'], deny: ['c.secret'] })).toEqual({
    a: '<x>',
    b: '<7>',
    c: '<{"d":[true]}>',
    e: null,
  });
});
