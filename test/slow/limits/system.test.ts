import { once } from 'node:events';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { success } from '#demo';
import { startChanging, statesOf } from '#test/changes';
import { post } from '#test/mcp/agent';
import { startScriptedModel } from '#test/scripted-model';

const MB = 1_000_000;

let ops, model, agent;
beforeAll(async () => {
  model = await startScriptedModel();
  const env = { ...model.env, NODE_OPTIONS: '--max-old-space-size=384' };
  ops = await startChanging({ approval: { secondPerson: 'never' } }, env, { realUp: true });
  agent = await ops.createKey('agent', { tools: ['ask', 'search', 'execute'] });
});
afterEach(() => {
  ops.reset();
  const death = /.*starting it again/.exec(ops.logs());
  if (death) throw new Error(death[0]);
});
afterAll(() => Promise.all([ops.stop(), model.close()]));

const textReply = (status: string, words: string) => ({ status, text: expect.stringContaining(words) });
const padded = (code: string, length: number, filler = 'x') => `${code} //`.padEnd(length, filler);
const tool = (name: string, args: object) => post(ops.url, agent, name, args);

/** Has Cloudflare answer a read of a zone setting with `megabytes` of rows, and gives the code that reads it. */
function reading(megabytes: number) {
  const rows = Array.from({ length: megabytes * 1_000 }, (_, id) => ({ id, note: 'word '.repeat(195) }));
  ops.intercept(({ path }) => (path.endsWith('/settings/ssl') ? success({ id: 'ssl', value: rows }) : undefined));
  return `(await cloudflare.request({ path: '/zones/' + (await idOf('example.com')) + '/settings/ssl' })).result.value.length`;
}

describe('a request', () => {
  test('a question', async () => {
    expect(await ops.ask(`list${' '.repeat(7_991)}zones`)).toMatchObject({ status: 'answered', route: 'recipe' });
    expect(await ops.ask('a@b.co '.repeat(140_000))).toMatchObject(textReply('refused', 'the limit is 8,000'));
  });

  test('a question that is JSON, deeper than the scanner walks', async () => {
    model.script([], '{"intent": "other"}');
    const { id } = await ops.ask(`{"a":${'['.repeat(3_000)}"kim@example.com"${']'.repeat(3_000)}}`);
    await expect.poll(() => ops.events(id).find(({ kind }) => kind === 'question')?.detail.text).toContain('[EMAIL_');
  });

  test('a program, in any script', async () => {
    for (const filler of ['x', '가'])
      expect(await ops.run(padded('return 7', 100_000, filler))).toMatchObject({ data: 7 });
    expect(await ops.run(padded('return 7', 990_000))).toMatchObject(textReply('refused', 'the limit is 100,000'));
  });

  test('a body, its fields and its headers', async () => {
    const send = async (body, headers = {}) => {
      const all = { authorization: `Bearer ${ops.adminKey}`, 'content-type': 'application/json', ...headers };
      return (await fetch(`${ops.url}/v1/requests`, { method: 'POST', headers: all, body })).status;
    };
    const body = (more = {}) => JSON.stringify({ code: 'return 1', ...more });
    expect(await send(body({ conversation: 'c'.repeat(200) }).padEnd(MB), { 'x-note': 'a'.repeat(15_000) })).toBe(200);
    expect(await send(body().padEnd(MB + 1))).toBe(413);
    expect(await send(body(), { 'x-note': 'a'.repeat(20_000) })).toBe(431);
    expect(await send(body({ conversation: 'c'.repeat(900_000) }))).toBe(400);
    expect(await send(body({ timezone: 'z'.repeat(900_000) }))).toBe(400);
    expect(await send(`{"text":${'['.repeat(490_000)}${']'.repeat(490_000)}}`)).toBe(400);
  });

  test('the arguments of an MCP tool', async () => {
    const calls = (times: number) => [
      tool('ask', { text: `list${' '.repeat(8_000 * times - 9)}zones` }),
      tool('search', { query: 'dns '.repeat(125 * times) }),
      tool('execute', { code: padded('return 7', 100_000 * times) }),
    ];
    for (const { view } of await Promise.all(calls(1))) expect(view.status).toBe('answered');
    for (const { result } of await Promise.all(calls(9)))
      expect(JSON.stringify(result)).toMatch(/<=(8000|500|100000) char/);
  });
});

describe('a program', () => {
  /** Doubling is the one quick way to a long string in the sandbox. */
  const LONG = `const long = (text, length) => { while (text.length < length) text += text; return text.slice(0, length) };`;

  test.each([
    ['rows', `Array(40_000).fill({ email: 'kim@example.com', note: long('word ', 160) })`, 40_000, '40,000 rows'],
    ['one text', `long('word ', 8e6)`, 8 * MB, 'Result'],
    ['numbers', `Array(1_000_000).fill(1234567)`, MB, 'too many to show'],
  ])('may return 8 MB of %s', async (_, value, length, headline) => {
    const { data, text } = await ops.run(`${LONG} return ${value}`);
    expect([data?.length, text.slice(0, 100)]).toEqual([length, expect.stringContaining(headline)]);
  });

  test('that returns 8 MB to an agent is cut and marked', async () => {
    const { view } = await tool('execute', { code: `${LONG} return Array(8_000).fill(long('word ', 1_000))` });
    expect(view).toMatchObject({ status: 'answered', evidence: { complete: false } });
    expect(JSON.stringify(view).length).toBeLessThanOrEqual(40_000);
  });

  test.each([
    [`return long('x', 16e6)`, 'returned more than 8 MB'],
    [`for (;;) console.log(long('x', 1e5))`, 'logged more than 256 KB'],
    [`return new Uint8Array(1e9).length`, '128 MB of memory'],
    [`await cloudflare.request({ path: long('x', 4e6) })`, 'larger than 1 MB'],
    [`throw new Error(long('word ', 4e6))`, 'word word'],
  ])('%s ends with a short reason', async (code, reason) => {
    const result = await ops.run(LONG + code);
    expect(result).toMatchObject(textReply('failed', reason));
    expect(JSON.stringify(result).length).toBeLessThan(20_000);
  });

  test('may return a deep value, and is told when one is too deep', async () => {
    const nested = (depth: number) => `let value = 7; for (let n = 0; n < ${depth}; n++) value = [value]; return value`;
    expect((await ops.run(nested(100))).data.flat(Infinity)).toEqual([7]);
    expect(await ops.run(nested(100_000))).toMatchObject(textReply('failed', 'nested too deeply'));
  });

  test('may read 16 MB in a call, of a reply of 32 MB', async () => {
    expect(await ops.plan(`return ${reading(16)}`)).toMatchObject({ data: 16_000 });
    ops.reset();
    expect(await ops.plan(`return ${reading(31)}`)).toMatchObject(textReply('failed', 'more than 16 MB'));
    ops.reset();
    expect(await ops.plan(`return ${reading(70)}`)).toMatchObject(textReply('failed', 'larger than 32 MB'));
  });
});

describe('a change', () => {
  const adding = (count: number) => `for (let n = 0; n < ${count}; n++) await add('step-${count}-' + n)`;

  test('a plan', async () => {
    expect(statesOf(await ops.approve(await ops.plan(adding(100))))).toBe(Array(100).fill('applied').join(' '));
    expect(await ops.plan(adding(1_000))).toMatchObject(textReply('refused', 'may hold 100'));
    expect(ops.writes()).toHaveLength(100);
  });

  test('a journal', { timeout: 180_000 }, async () => {
    const read = reading(10);
    const program = (reads: number) =>
      `let rows = 0; for (let n = 0; n < ${reads}; n++) rows += ${read}; await add('read-${reads}'); return rows`;
    expect(await ops.approve(await ops.plan(program(3)))).toMatchObject({ status: 'applied', data: 30_000 });
    expect(await ops.plan(program(6))).toMatchObject(textReply('failed', 'more than 32 MB'));
    expect(ops.writes()).toHaveLength(1);
  });
});

test("a model's reply", async () => {
  const reply = (length: number) => `${' '.repeat(length)}\`\`\`js\nreturn 7\n\`\`\``;
  model.script([reply(3.9 * MB)]);
  expect(await ops.ask('which zones look odd?')).toMatchObject({ status: 'answered', data: 7 });
  model.script([reply(60 * MB)]);
  expect(await ops.ask('which zones look odd?')).toMatchObject(textReply('failed', 'model'));
});

test('saved recipes', { timeout: 180_000 }, async () => {
  const { id } = await ops.run('return 7');
  const save = (count: number) =>
    ops.http('POST', '/v1/recipes', { request: id, name: `saved_${count}`, phrase: `shelf item${count}` });
  for (let count = 1; count <= 500; count++) expect(await save(count)).toMatchObject({ status: 201 });
  expect((await save(501)).body.error).toContain('500 recipes are saved');
  expect(await ops.ask('shelf item500')).toMatchObject({ route: 'recipe', data: 7 });
});

describe('the audit log', () => {
  const headers = () => ({ authorization: `Bearer ${ops.adminKey}` });
  async function search(parameters) {
    const address = `${ops.auditUrl}/loki/api/v1/query_range?${new URLSearchParams(parameters).toString()}`;
    const response = await fetch(address, { headers: headers() });
    return `${response.status} ${await response.text()}`.slice(0, 200);
  }

  test('a query, its entries and its points', async () => {
    const filtering = (length: number, letter: string) => ({
      query: `${'{kind="question"} != "'.padEnd(length - 1, letter)}"`,
    });
    expect(await search({ ...filtering(5_000, '가'), limit: 5_000 })).toMatch(/^200 .*"result":\[\{/);
    expect(await search(filtering(60_000, 'a'))).toMatch(/^400 .*5000 characters/);
    expect(await search({ ...filtering(50, 'a'), limit: 1e9 })).toMatch(/^400 .*at most 5000/);

    const query = 'sum(count_over_time({kind="question"}[1h]))';
    expect(await search({ query, since: '11000s', step: '1s' })).toMatch(/^200 .*"result":\[\{/);
    expect(await search({ query, since: '400d', step: '1ms' })).toMatch(/^400 .*11,000 points/);
  });

  test('tails', async () => {
    const tail = () =>
      new WebSocket(`${ops.auditUrl}/loki/api/v1/tail?query={kind="question"}`, { headers: headers() });
    const tails = Array.from({ length: 20 }, tail);
    await Promise.all(tails.map((socket) => once(socket, 'message')));
    const [, reason] = await once(tail(), 'close');
    for (const socket of tails) socket.close();
    expect(String(reason)).toBe('Too many tails are open.');
  });

  test('is whole after all of it', async () => {
    expect((await ops.cli(['audit', 'verify'])).stdout).toContain('intact');
  });
});
