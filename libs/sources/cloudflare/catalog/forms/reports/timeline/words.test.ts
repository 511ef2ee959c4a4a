import { expect, test } from 'vitest';
import { catalogs } from '#libs/sources';
import { createMatcher } from '#libs/understanding';

const match = createMatcher(catalogs);

test.each([
  ['What happened last night?', { window: 'last night' }],
  ['어젯밤에 무슨 일이 있었나요?', { window: 'last night' }],
  ['timeline 03:00 to 04:00', { window: '03:00 to 04:00' }],
  ['새벽 3시부터 4시까지 타임라인 뽑아줘', { window: '03:00 to 04:00' }],
  ['what did I miss overnight', { window: 'last night' }],
  ['postmortem timeline for example.com yesterday as markdown', { scope: ['example.com'], window: 'yesterday' }],
])('%j asks for a timeline', (text, parts) => expect(match(text).form).toEqual({ of: 'timeline', ...parts }));

test.each([
  ['what happened to example.com?', 'firstLook'],
  ['what happened to example.com at 3am?', 'firstLook'],
  ['what happened to the 5xx rate yesterday', 'firstLook'],
  ['오늘 example.com 무슨 일이야?', 'firstLook'],
  ['5xx timeline example.com yesterday', 'traffic'],
  ['timeline of changes yesterday', 'changes'],
  ['what happened with the payment service last night', undefined],
  ['project timeline', undefined],
])('%j does not', (text, of) => expect(match(text).form?.of).toBe(of));

test('after a figure, "timeline" alone draws that figure over time', () => {
  const form = { of: 'traffic', scope: ['example.com'] };
  expect(match('timeline', { form, params: {} }).form).toEqual({ ...form, grain: 'auto' });
});
