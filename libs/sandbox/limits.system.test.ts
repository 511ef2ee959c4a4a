import { describe, expect, test } from 'vitest';
import { ownSandbox } from '#test/sandbox';

const KB = 1024;
const functions = { text: async (length: unknown) => 'x'.repeat(Number(length)) };

function testEach(sandbox: ReturnType<typeof ownSandbox>, cases: [name: string, limit: string, code: string][]) {
  test.each(cases)('%s stops at the limit "%s", and the next run works', async (_name, limit, code) => {
    expect(await sandbox.run(code, { functions })).toMatchObject({
      kind: 'stopped',
      limit,
      reason: { en: expect.stringMatching(/^[ -~]+$/), ko: expect.stringMatching(/[가-힣]/) },
    });
    expect(await sandbox.valueOf('return 1 + 1')).toBe(2);
  });
}

describe('computing', () => {
  testEach(ownSandbox({ cpuMs: 100, killGraceMs: 700 }), [
    ['a loop', 'cpu', 'for (;;) try { for (;;); } catch {}'],
    ['a microtask chain', 'cpu', 'for (;;) await null'],
    ['a timer chain', 'cpu', 'setInterval(() => {}); await new Promise(() => {})'],
    ['a regular expression', 'cpu', '/^(a+)+$/.test("a".repeat(50) + "b")'],
    ['a loop of slow built-in calls', 'cpu', 'const a = Array(1e6).fill(0); for (;;) a.indexOf(1)'],
    ['a search of 2^50 places', 'cpu', 'Array.prototype.indexOf.call({ length: 2 ** 50 }, 1)'],
    ['work spread over many turns', 'cpu', 'for (;;) { await text(1); for (let i = 0; i < 1e5; i++); }'],
    ['a getter in the result', 'cpu', 'return { get a() { for (;;); } }'],
  ]);
});

describe('sizes', () => {
  const sandbox = ownSandbox({
    cpuMs: 30_000,
    memoryBytes: 16 * KB * KB,
    codeBytes: KB,
    calls: 20,
    callsInFlight: 5,
    argumentBytes: KB,
    resultBytes: 2 * KB,
    trafficBytes: 8 * KB,
    outputBytes: KB,
    consoleBytes: KB,
  });

  testEach(sandbox, [
    ['growing objects', 'memory', 'const a = []; for (;;) try { a.push({ n: a.length }) } catch {}'],
    ['a growing Map', 'memory', 'await text(1); const m = new Map(); for (let i = 0; ; i++) m.set(i, i)'],
    ['a 256 MB string', 'memory', 'return "x".repeat(2 ** 28).length'],
    ['an array of 10^8', 'memory', 'return Array(1e8).fill(0).length'],
    ['recursion', 'stack', 'const f = () => f() + 1; f()'],
    ['deep JSON', 'stack', 'JSON.parse("[".repeat(1e5) + "]".repeat(1e5))'],
    ['a deep result', 'stack', 'let a = []; for (let i = 0; i < 1e4; i++) a = [a]; return a'],
    ['long code', 'code', `// ${'가'.repeat(400)}`],
    ['many calls', 'calls', 'for (;;) await text(1).catch(() => {})'],
    ['many calls at once', 'calls_in_flight', 'await Promise.allSettled([1, 2, 3, 4, 5, 6].map((n) => text(n)))'],
    ['a large argument', 'arguments', 'await text(1, "가".repeat(400))'],
    ['a large result', 'result', 'await text(3000).catch(() => {})'],
    ['many results', 'traffic', 'for (;;) await text(2000)'],
    ['many arguments', 'traffic', 'for (;;) await text(1, "x".repeat(1000))'],
    ['a large output', 'output', 'return "가".repeat(400)'],
    ['much logging', 'console', 'for (;;) console.log()'],
  ]);

  test('a run may go right up to the limits', async () => {
    const code = `for (let i = 0; i < 4; i++) await Promise.all([1, 2, 3, 4, 5].map((n) => text(n)));
      return 'x'.repeat(1022)`;
    expect(await sandbox.valueOf(code, { functions })).toHaveLength(1022);
  });

  test('garbage does not count as memory', async () => {
    const code = 'for (let i = 0; i < 500; i++) { const a = { text: "x".repeat(1e5) }; a.self = a } return 1';
    expect(await sandbox.valueOf(code)).toBe(1);
  });
});

describe('results', () => {
  const { run, valueOf } = ownSandbox({ memoryBytes: 8 * KB * KB });
  const rows = { rows: async () => Array.from({ length: 200_000 }, (_, id) => ({ id })) };

  test('count as memory', async () => {
    expect(await run('await rows().catch(() => {})', { functions: rows })).toMatchObject({ limit: 'memory' });
    expect(await valueOf('return 1 + 1')).toBe(2);
  });
});

describe('wall time', () => {
  const { run } = ownSandbox({ wallMs: 100 });

  test('stops a run whose call never settles', async () => {
    const ending = await run('await never()', { functions: { never: () => new Promise(() => {}) } });
    expect(ending).toMatchObject({ kind: 'stopped', limit: 'wall' });
  });
});
