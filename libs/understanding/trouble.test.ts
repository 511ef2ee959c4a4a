import { expect, test } from 'vitest';
import { catalogs } from '#libs/sources';
import { createMatcher } from './matcher.ts';

const match = createMatcher(catalogs);
const look = (parts) => ({ of: 'firstLook', scope: ['example.com'], ...parts });

test.each([
  ['example.com 아까부터 느려요', look({ show: ['latency'] })],
  ['example.com 30분째 느려요', look({ show: ['latency'], window: 'last 30 minutes' })],
  ['errors on example.com, was it something we shipped?', look({ show: ['errors'] })],
  ['is everything ok?', look({ scope: 'all' })],
])('"%s" is a first look', (text, form) => {
  expect(match(text).form).toEqual(form);
});

test('a symptom alone asks for a figure', () => {
  expect(match('404s on example.com').form.of).toBe('traffic');
});

test('a model starts from the look, and is given the sheets to read further', () => {
  const { form, startsFrom, topics } = match('example.com 썸네일이 느리다는데 누가 뭘 건드린 건지 원인 좀 찾아줘');
  expect(form).toBeUndefined();
  expect(startsFrom).toEqual(look({ show: ['latency'] }));
  expect(topics).toContain('analytics');
});
