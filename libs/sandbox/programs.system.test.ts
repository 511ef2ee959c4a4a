import { describe, expect, test, vi } from 'vitest';
import { OpsError } from '#libs/base';
import { sharedSandbox } from '#test/sandbox';

const { run, valueOf } = sharedSandbox();
const threw = (text: string) => ({ kind: 'threw', message: expect.stringContaining(text) });

describe('the text of a program', () => {
  test.each([
    'return await echo(7)',
    'return 7 // done',
    'async () => { return await echo(7); }',
    'async () => 7;',
    'async () => "a;//bcd".length;',
    '// Count.\r\n/* More. */ async () => {\r\n  return 7;\r\n}; // see https://example.com/;\r\n',
    'async function main() { return echo(7) }',
    'async function () { return 7 };',
    '(async () => { return await echo(7) })();',
    'async function seven() { return 7 }\nreturn seven();',
    'function a() { return 3 }\nfunction b() { return 4 }\nreturn a() + b()',
    'const time = 7; return time',
  ])('%j', async (code) => {
    expect(await valueOf(code)).toBe(7);
  });

  test('observe ends as observed, with the logs', async () => {
    const code = `console.log('zones', [1], { a: new Set([2n]) }, new Error('x')); return observe({ n: 1 })`;
    expect(await run(code)).toEqual({ kind: 'observed', value: { n: 1 }, logs: ['zones [1] {"a":[2]} Error: x'] });
  });

  test('sees dotted functions and constants, and arguments keep their places', async () => {
    const list = vi.fn<() => Promise<string>>(async () => '한글\n😀');
    const job = { functions: { 'recipes.dns.list': list }, constants: { accountId: 'a1' } };
    const code = `return recipes.dns.list(accountId, undefined, { at: new Date(0), no: undefined, text: 'a\\nb' })`;
    expect(await valueOf(code, job)).toBe('한글\n😀');
    expect(list.mock.calls).toStrictEqual([['a1', undefined, { at: '1970-01-01T00:00:00.000Z', text: 'a\nb' }]]);
  });

  test('leaves nothing behind for the next run, and reaches nothing of Node', async () => {
    await valueOf('globalThis.left = 1; Array.prototype.left = 1');
    const code =
      'return [typeof left, typeof [].left, typeof process, typeof require, typeof fetch, typeof opsgateHost]';
    expect(await valueOf(code)).toEqual(Array(6).fill('undefined'));
  });
});

describe('errors', () => {
  test.each([
    ['const a = 1;\nconst b = ;', "SyntaxError: unexpected token in expression: ';' (line 2)"],
    ['async () => {\n\n  null.x;\n}', "TypeError: cannot read property 'x' of null (line 3)"],
    ['async () => {\n  let = = 1;\n}', '(line 2)'],
    ['if (true) {\nreturn 1', '(line 2)'],
    ['await echo(1);\nthrow new RangeError("far")', 'RangeError: far (line 2)'],
    ['\nJSON.parse("{")', '(line 2)'],
    ['throw "plain"', 'Uncaught: plain'],
    ['await fetch("x")', 'fetch is not defined (line 1)\nBesides standard JavaScript, a program has only: echo, time'],
    ['\ntime.yesterday()', 'time.yesterday does not exist. time has: last, ago'],
    ['const rows = [];\nrows.sum()', 'not a function (line 2)\nIn: rows.sum()'],
    ['\ntime.last(3)', 'expected record, received number (line 2)'],
    ['await import("node:fs")', 'a program has no modules'],
  ])('%j', async (code, message) => {
    expect(await run(code)).toMatchObject(threw(message));
  });

  const denied = new OpsError('No access.', { code: 'denied' });
  const functions = { fail: () => Promise.reject(denied) };

  test('a host error can be caught, with its message and code', async () => {
    const code = 'try { await fail() } catch (e) { return [e instanceof Error, e.message, e.code] }';
    expect(await valueOf(code, { functions })).toEqual([true, 'No access.', 'denied']);
  });

  test('a host error is the cause only when it is what ended the program', async () => {
    const ending = await run('\nawait fail()', { functions });
    expect(ending).toMatchObject(threw('No access. (line 2)'));
    expect(ending.kind === 'threw' && ending.cause).toBe(denied);
    const own = await run('await fail().catch(() => {}); throw new Error("No access.")', { functions });
    expect(own).not.toHaveProperty('cause');
  });

  test('a rejection that is handled later is no error', async () => {
    const code = 'const late = fail(); await echo(1); await echo(2); return late.catch((e) => e.code)';
    expect(await valueOf(code, { functions: { ...functions, echo: async () => 1 } })).toBe('denied');
  });
});

describe('no silent wrong result', () => {
  test.each([
    'echo(1); return 1',
    'echo(1); await echo(2); return 1',
    'const out = []; [1, 2].forEach(async (n) => out.push(await echo(n))); return out',
    '[1].forEach(async () => { await new Promise((r) => setTimeout(r, 5)); await echo(1) }); return 1',
    'return [1, 2].map(async (n) => n)',
    'return { zone: echo(1) }',
    'return await echo({ zone: Promise.resolve(1) })',
    'return `${Promise.resolve(1)}`',
    'return JSON.stringify({ a: Promise.resolve(1) })',
    'Promise.reject(new Error("lost")); return 1',
  ])('says to await: %s', async (code) => {
    expect(await run(code)).toMatchObject(threw('Use await'));
  });

  test.each([
    ['undefined', undefined],
    ['new Map([["a", new Set([1, 2])]])', { a: [1, 2] }],
    ['[5n, 2n ** 64n]', [5, '18446744073709551616']],
    ['new Date(0)', '1970-01-01T00:00:00.000Z'],
    ['new URL("https://example.com")', 'https://example.com/'],
    ['new TypeError("bad")', { name: 'TypeError', message: 'bad' }],
    ['[{ id: 1, note: undefined }, { id: 2, note: "x" }]', [{ id: 1 }, { id: 2, note: 'x' }]],
    ['((twice) => [twice, twice])({ a: 1 })', [{ a: 1 }, { a: 1 }]],
    ['Object.groupBy([1, 2], (n) => (n > 1 ? "big" : "small"))', { small: [1], big: [2] }],
    ['new (class { a = 1 })()', { a: 1 }],
  ])('converts %s', async (code, value) => {
    expect(await valueOf(`return ${code}`)).toStrictEqual(value);
  });

  test.each([
    ['return { rows: [{ rate: 0 / 0 }] }', 'result.rows[0].rate is NaN'],
    ['return -1 / 0', 'result is -Infinity'],
    ['return [1, undefined]', 'result[1] is undefined'],
    ['return [1, , 2]', 'result[1] is undefined'],
    ['return [{ name: "a" }].map((zone) => ({ name: zone.nmae }))', 'result[0].name is undefined'],
    ['const a = {}; a.self = a; return a', 'result.self is a cycle'],
    ['return new Map([[404, 9], [200, 1]])', 'result is a Map'],
    ['return new Map().keys()', 'Map Iterator'],
    ['return { f() {} }', 'result.f is a function'],
    ['return [/x/]', 'RegExp'],
    ['return new Date("soon")', 'an invalid Date'],
    ['return await echo({ limit: NaN })', 'echo: arguments[0].limit is NaN'],
    ['observe(1); return 2', 'return observe(value)'],
    ['return { a: observe(1) }', 'return observe(value)'],
    ['await new Promise(() => {})', 'can never finish'],
    ['await echo(1); await new Promise(() => setTimeout(() => {}, 10))', 'can never finish'],
  ])('refuses %s', async (code, message) => {
    expect(await run(code)).toMatchObject(threw(message));
  });
});
