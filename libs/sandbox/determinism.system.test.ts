import { setImmediate as nextTask, setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { clock, sharedSandbox } from '#test/sandbox';

const { valueOf } = sharedSandbox();

test('the clock stands still at asOf', async () => {
  const code = `await echo(1); await new Promise((r) => setTimeout(r, 86_400_000));
    return [Date.now(), +new Date(), performance.timeOrigin + performance.now()]`;
  expect(await valueOf(code)).toEqual(Array(3).fill(Date.parse(clock.asOf)));
});

test('the seed alone fixes Math.random', async () => {
  const draw = (seed: string) => valueOf('return Array.from({ length: 2000 }, Math.random)', { seed });
  const numbers = (await draw('a')) as number[];
  expect(await draw('a')).toEqual(numbers);
  expect(await draw('b')).not.toEqual(numbers);
  expect(new Set(numbers.map((n) => Math.floor(n * 10)))).toEqual(new Set([0, 1, 2, 3, 4, 5, 6, 7, 8, 9]));
  expect(new Set(numbers).size).toBe(2000);
});

test('timers fire by due time, with microtasks drained between them', async () => {
  const code = `const seen = [];
    setTimeout(() => seen.push('late'), 25);
    setTimeout(() => Promise.resolve().then(() => seen.push('first')), 5);
    setTimeout((word) => seen.push(word), 5, 'second');
    clearTimeout(setTimeout(() => seen.push('never'), 1));
    setInterval(() => seen.push('tick'), 10);
    await new Promise((resolve) => setTimeout(resolve, 26));
    return seen`;
  expect(await valueOf(code)).toEqual(['first', 'second', 'tick', 'tick', 'late']);
});

test('a timeout never wins against a call, however slow', async () => {
  const code = `return Promise.race([slow(), new Promise((_, reject) => setTimeout(reject, 1))])`;
  expect(await valueOf(code, { functions: { slow: () => sleep(50, 'call') } })).toBe('call');
});

test('the same settle order gives the same run, however results are batched', async () => {
  // Each chain takes a different number of microtasks, so results delivered together would overtake one another.
  const code = `const seen = [];
    await Promise.all([0, 1, 2, 3, 4].map(async (n) => {
      await first(n).catch(() => {});
      for (let hop = n; hop < 5; hop++) await null;
      seen.push(n);
      await second(n);
    }));
    return seen`;
  const gaps = { none: async () => {}, task: nextTask, long: () => sleep(3) };
  const steps = fc.array(fc.constantFrom('none', 'task', 'long'), { minLength: 5, maxLength: 5 });
  const orders = fc.shuffledSubarray([0, 1, 2, 3, 4], { minLength: 5 });

  const holds = fc.asyncProperty(orders, steps, async (order, pauses) => {
    const gates = order.map(() => Promise.withResolvers());
    const calls = { first: [] as unknown[], second: [] as unknown[] };
    const release = async () => {
      await nextTask();
      for (const [index, n] of order.entries()) {
        gates[n]![n % 2 ? 'resolve' : 'reject'](n);
        await gaps[pauses[index]!]();
      }
    };
    const functions = {
      first(n: unknown) {
        if (calls.first.push(n) === 5) void release();
        return gates[n as number]!.promise;
      },
      second: async (n: unknown) => calls.second.push(n),
    };
    expect(await valueOf(code, { functions })).toEqual(order);
    expect(calls).toEqual({ first: [0, 1, 2, 3, 4], second: order });
  });
  await fc.assert(holds, { seed: 1, numRuns: 12 });
});
