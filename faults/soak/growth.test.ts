import { expect, test } from 'vitest';
import { growthBreaches } from './growth.ts';

const family = (keys, more = {}) => ({ keys, bytes: keys * 1_000, ttlSeconds: 86_400, lasting: 0, ...more });

/** A sound run of 20 minutes, but for what `change` says of each minute. */
const runWith = (change = () => ({})) =>
  Array.from({ length: 20 }, (_, index) => {
    const [minutes, requests] = [index + 1, (index + 1) * 100];
    return {
      minutes,
      requests,
      megabytes: { 'query 1': 100 + Math.min(minutes, 8) * 10 },
      families: { result: family(requests), deadlines: family(1, { lasting: 3 }) },
      queues: { recipes: { messages: 2 }, dead: { messages: 0 } },
      ...change(minutes, requests),
    };
  });

test('memory that warms up and keys that expire are no breach', () => {
  expect(growthBreaches(runWith())).toEqual({});
});

test.each([
  ['memory levels off', (minutes) => ({ megabytes: { 'query 1': 100 + minutes * 4 } })],
  ['every key has a TTL or a bound', () => ({ families: { stray: family(1, { lasting: 1 }) } })],
  ['every key has a TTL or a bound', (_, requests) => ({ families: { deadlines: family(1, { lasting: requests }) } })],
  ['Redis grows only with the requests', (minutes) => ({ families: { result: family(minutes ** 2) } })],
  ['Redis grows only with the requests', (_, requests) => ({ families: { result: family(requests * 3) } })],
  ['streams stay short', (_, requests) => ({ queues: { events: { messages: requests } } })],
  ['streams stay short', () => ({ queues: { dead: { messages: 1 } } })],
])('"%s" can fail', (check, change) => {
  expect(Object.keys(growthBreaches(runWith(change)))).toEqual([check]);
});
