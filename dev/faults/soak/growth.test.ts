import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { findGrowthViolations } from './growth.ts';
import { heldMegabytes, PROBED } from './heap.ts';

const family = (keys, more = {}) => ({ keys, bytes: keys * 1_000, ttlSeconds: 86_400, persistent: 0, ...more });

/** The samples of a healthy run of 20 minutes. `change` overrides fields of each. */
const runWith = (change = () => ({})) =>
  Array.from({ length: 20 }, (_, index) => {
    const [minutes, requests] = [index + 1, (index + 1) * 100];
    return {
      minutes,
      requests,
      megabytes: { 'query 1': 100 + Math.min(minutes, 8) * 10 },
      held: { 'query 1': 30 + Math.min(minutes, 8) },
      families: { result: family(requests), deadlines: family(1, { persistent: 3 }) },
      queues: { recipes: { messages: 2 }, dead: { messages: 0 } },
      ...change(minutes, requests),
    };
  });

test('memory that warms up and keys that expire are no violation', () => {
  expect(findGrowthViolations(runWith())).toEqual({});
});

test('a heap that swings, and requests in progress, are no leak', () => {
  const swings = [172, 203, 125, 151];
  const change = (minutes) => ({
    megabytes: { 'audit 2': swings[Math.floor((minutes - 1) / 5)] },
    held: { 'audit 2': 30 + (minutes % 3) * minutes },
  });
  expect(findGrowthViolations(runWith(change))).toEqual({});
});

test('the probe tells what a process keeps from what it has thrown away', async () => {
  const program = `const kept = [];
    process.on('message', (keep) => {
      const made = [Buffer.alloc(5e6, 1), new Array(1e6).fill(0.5)];
      if (keep) kept.push(made);
      process.send('made');
    });`;
  const child = spawn(process.execPath, ['-e', program], { env: PROBED, stdio: ['ignore', 'ignore', 'pipe', 'ipc'] });
  onTestFinished(() => void child.kill());
  let printed = '';
  child.stderr.on('data', (chunk) => (printed += chunk));
  async function heldAfter(keep) {
    child.send(keep);
    await once(child, 'message');
    return heldMegabytes(child.pid, () => printed);
  }

  const [first, second, third] = [await heldAfter(false), await heldAfter(false), await heldAfter(true)];
  expect(Math.abs(second - first)).toBeLessThan(0.5);
  expect(third - second).toBeGreaterThan(12);
});

test.each([
  ['memory levels off', (minutes) => ({ megabytes: { 'query 1': 100 + minutes * 4 } })],
  // A kilobyte a request, which resident memory would not show.
  ['memory levels off', (_, requests) => ({ held: { 'query 1': 30 + requests / 1_000 } })],
  ['every key has a TTL or a bound', () => ({ families: { stray: family(1, { persistent: 1 }) } })],
  [
    'every key has a TTL or a bound',
    (_, requests) => ({ families: { deadlines: family(1, { persistent: requests }) } }),
  ],
  ['Redis grows only with the requests', (minutes) => ({ families: { result: family(minutes ** 2) } })],
  ['Redis grows only with the requests', (_, requests) => ({ families: { result: family(requests * 3) } })],
  ['streams stay short', (_, requests) => ({ queues: { events: { messages: requests } } })],
  ['streams stay short', () => ({ queues: { dead: { messages: 1 } } })],
])('"%s" can fail', (check, change) => {
  expect(Object.keys(findGrowthViolations(runWith(change)))).toEqual([check]);
});
