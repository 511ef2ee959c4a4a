import { expect, test } from 'vitest';
import { catalogs } from '#libs/sources';
import { createMatcher } from './matcher.ts';

const match = createMatcher(catalogs);
const APPLICATION = ['sql', 'metrics', 'logs', 'traces', 'streams'];

test.each([
  ['room A4BX is stuck', APPLICATION],
  ['why is checkout slow', APPLICATION],
  ['룰렛이 안 돌아가요 먹통', APPLICATION],
  ['어제 가입자 수', ['sql']],
  ['requests per second on the api', ['metrics']],
  ['users cannot log in to example.com', ['analytics', 'waf', 'logs']],
])('"%s" gets %j', (text, topics) => {
  expect(match(text).topics).toEqual(expect.arrayContaining(topics));
});

test('a question about one part of Cloudflare gets that sheet alone', () => {
  expect(match('why does the example.com certificate have three names').topics).toEqual(['ssl']);
});

test.each([
  ['dns record for our game server on example.com', []],
  ['example.com firewall log for 203.0.113.9', []],
  ['compare example.com 5xx with app logs', ['sql', 'metrics', 'logs']],
])('of the application’s sheets, "%s" gets %j', (text, topics) => {
  expect(match(text).topics.filter((topic) => APPLICATION.includes(topic))).toEqual(topics);
});
