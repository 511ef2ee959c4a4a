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

test('a long account with several times still has a look to start from, and needs no call to sort it', () => {
  const text =
    'Yesterday was fine, but since 10:20 the shop on example.com is broken, so says finance. What is the cause?';
  expect(match(text)).toMatchObject({ intent: 'read', startsFrom: { of: 'firstLook', scope: ['example.com'] } });
});

test.each([
  'why is example.com slow? turn on development mode',
  'example.com is down, what now? point it at 203.0.113.7 instead',
])('"%s" is not taken for a read', (text) => {
  expect(match(text).intent).not.toBe('read');
});

test('a chance word starts no look at every zone', () => {
  expect(match('how few zones make up 80% of the requests of yesterday?').startsFrom).toBeUndefined();
});

test('a model starts from the look, and is given the sheets to read further', () => {
  const { form, startsFrom, topics } = match('example.com 썸네일이 느리다는데 누가 뭘 건드린 건지 원인 좀 찾아줘');
  expect(form).toBeUndefined();
  expect(startsFrom).toEqual(look({ show: ['latency'] }));
  expect(topics).toContain('analytics');
});
