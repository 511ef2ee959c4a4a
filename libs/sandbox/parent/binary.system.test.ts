import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { sharedSandbox } from '#test/sandbox';
import { encodeBinary } from './binary.ts';

const { valueOf } = sharedSandbox();

const EDGES = [
  [0, -0, -1, 63, 64, -65, 2 ** 31 - 1, 2 ** 31, -(2 ** 31), -(2 ** 31) - 1, 0.5, 1e21, 5e-324],
  ['', 'é\u00ff', '\u0100', '한글', '😀', '\ud800', '"\\\n\0\x7f', 'x'.repeat(64), `${'x'.repeat(5000)}가`],
  JSON.parse('{"b":1,"2":2,"":3,"__proto__":{"x":4},"01":5,"-1":6,"2147483647":7,"2147483648":8,"length":9,"키":0}'),
  Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`key${n}`, [n, {}, []]])),
];

/** Compared inside the engine, since the way back out has conversions of its own. */
const SAME = `const same = (a, b) => typeof a !== 'object' || a === null ? Object.is(a, b)
  : Object.getPrototypeOf(a) === Object.getPrototypeOf(b) && Reflect.ownKeys(a).join() === Reflect.ownKeys(b).join()
    && Reflect.ownKeys(a).every((key) => same(a[key], b[key]));
  return same(JSON.parse(await json()), await value())`;

const arrivesAsJson = (value: unknown) =>
  valueOf(SAME, { functions: { value: async () => value, json: async () => JSON.stringify(value) } });

test('plain data arrives as its JSON would, and counts as much', async () => {
  const values = fc.jsonValue({ stringUnit: 'binary' }).map((value): unknown => JSON.parse(JSON.stringify(value)));
  const holds = fc.asyncProperty(values, async (value) => {
    expect(encodeBinary(value, Infinity)?.jsonBytes).toBe(Buffer.byteLength(JSON.stringify(value)));
    expect(await arrivesAsJson(value)).toBe(true);
  });
  await fc.assert(holds, { seed: 1, numRuns: 80, examples: EDGES.map((edge) => [edge]) });
});

test.each([
  ['a missing field', { a: undefined, b: 1 }],
  ['a gap', [undefined, () => {}]],
  ['a number that JSON lacks', [NaN, Infinity]],
  ['a date', { at: new Date(0) }],
  ['a toJSON', Object.assign([1], { toJSON: () => 2 })],
  ['a class', [new Map([[1, 2]]), new Error('a')]],
  ['deep data', JSON.parse('['.repeat(200) + ']'.repeat(200))],
])('%s goes as JSON', async (_, value) => {
  expect(encodeBinary(value, Infinity)).toBeUndefined();
  expect(await arrivesAsJson(value)).toBe(true);
});

test('a cycle fails the call', async () => {
  const cycle: unknown[] = [];
  cycle.push(cycle, cycle);
  const functions = { cycle: async () => cycle };
  expect(await valueOf('return cycle().catch((error) => error.message)', { functions })).toContain('circular');
});
