import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import getPort from 'get-port';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { launch, opsgate } from '#test/launcher';
import { startSystem } from '#test/system';

let system;
beforeAll(async () => {
  system = await startSystem({ policy: { timezone: 'Asia/Seoul' }, sandboxLimits: { cpuMs: 1_500 } });
});
afterAll(() => system.stop());

describe('with no model', () => {
  test('"list zones" gives every zone by recipe', async () => {
    const result = await system.ask('list zones');
    expect(result).toMatchObject({ status: 'answered', route: 'recipe', evidence: { complete: true, modelCalls: 0 } });
    expect(result.text).toContain('300');
    expect(result.data.zones).toHaveLength(300);
  });

  test('a Korean question is answered in Korean, with its window in the configured zone', async () => {
    const { text, data, evidence } = await system.ask('example.com 최근 6시간 캐시 절감율은?');
    expect(text).toContain(`${data.cache_saved_rate.toFixed(2)}%`);
    expect(text).toMatch(/조회 구간: .+ \(Asia\/Seoul\)/);
    expect(Date.parse(evidence.windows[0].to) - Date.parse(evidence.windows[0].from)).toBe(6 * 3_600_000);
    expect(evidence.modelCalls).toBe(0);
  });

  test('a follow-up keeps the question and the language of its own conversation only', async () => {
    await system.ask('example.com SSL 모드', { conversation: 'a' });
    const followUp = await system.ask('example.org?', { conversation: 'a' });
    expect(followUp).toMatchObject({ status: 'answered', route: 'recipe' });
    expect(followUp.text).toMatch(/example\.org의 SSL/);
    expect((await system.ask('and example.org?', { conversation: 'b' })).text).not.toContain('ssl.mode');
  });

  test('any other question gets the nearest readings and how to connect a model', async () => {
    const { status, text, evidence } = await system.ask('which DNS records of example.com have no comment and why?');
    expect(status).toBe('failed');
    expect(text).toContain('LLM_BASE_URL');
    expect(text).toMatch(/^1\. DNS records · example\.com/m);
    expect(evidence.calls).toEqual([]);
  });

  test('an unknown zone and a missing one are asked back', async () => {
    const unknown = await system.ask('ssl mode exampel.com');
    expect(unknown).toMatchObject({ status: 'clarify', evidence: { complete: false } });
    expect(unknown.text).toContain('example.com');
    expect((await system.ask('ssl mode')).status).toBe('clarify');
  });

  test('help lists examples, in the language it was asked in', async () => {
    expect((await system.ask('help')).text).toContain('• cache savings example.com');
    expect((await system.ask('도움말')).text).toContain('캐시 절감률');
  });

  test('a delete is refused and reaches no API', async () => {
    const before = system.cloudflare.requests.length;
    expect((await system.ask('delete the www record of example.com')).status).toBe('refused');
    expect(system.cloudflare.requests).toHaveLength(before);
  });
});

describe('a program', () => {
  test('returns its data in full, with the calls that it made', async () => {
    const result = await system.run(`
      const { id } = await cloudflare.zone('example.com');
      const records = await cloudflare.list('/zones/' + id + '/dns_records', { type: 'MX' }, ['name', 'type']);
      return { records, at: new Date(0).toLocaleString('en-GB', { timeZone: 'Asia/Seoul' }) };`);
    expect(result).toMatchObject({ status: 'answered', route: 'code', data: { at: '01/01/1970, 09:00:00' } });
    expect(result.data.records[0]).toEqual({ name: 'example.com', type: 'MX' });
    expect(result.evidence.calls.at(-1).summary).toContain('dns_records');
  });

  test('cannot hide a refusal by catching it', async () => {
    const result = await system.run(`
      const { id } = await cloudflare.zone('example.com');
      await cloudflare.request({ method: 'DELETE', path: '/zones/' + id }).catch(() => {});
      return 'deleted';`);
    expect(result.evidence.complete).toBe(false);
    expect(result.evidence.calls.at(-1).outcome).toBe('refused');
    expect(system.cloudflare.requests.filter(({ method }) => method === 'DELETE')).toEqual([]);
  });

  test('that ends on a refusal says it once, and counts no call as made', async () => {
    const { text, status } = await system.run(`await cloudflare.request({ method: 'GET', path: '/user/tokens' })`);
    expect(status).toBe('refused');
    expect(text.split(text.split('\n')[0])).toHaveLength(2);
    expect(text).toContain('0 API calls');
  });

  test.each(['params', 'body', 'headers'])('is told when a filter under %s would be ignored', async (key) => {
    const result = await system.run(
      `return cloudflare.request({ method: 'GET', path: '/zones', ${key}: { status: 'pending' } })`,
    );
    expect(result).toMatchObject({ status: 'failed', text: expect.stringContaining(`no ${key}`) });
  });

  test('that runs away is stopped, and the next one works', async () => {
    expect((await system.run('for (;;);')).status).toBe('failed');
    expect((await system.run('return 1 + 1')).data).toBe(2);
  });

  test('may return more than the bus can carry', async () => {
    const { data, text } = await system.run(
      `return Array.from({ length: 20000 }, (_, n) => ({ n, name: 'x'.repeat(30) }))`,
    );
    expect(data).toHaveLength(20_000);
    expect(text).toContain('first 50 of 20,000');
  });
});

describe('keys', () => {
  test('nothing under /v1 works without one', async () => {
    expect((await system.http('POST', '/v1/requests', { text: 'list zones' }, 'wrong')).status).toBe(401);
    expect((await fetch(`${system.url}/v1/keys`)).status).toBe(401);
    expect((await fetch(`${system.url}/readyz`)).status).toBe(200);
  });

  test('a key needs its role, sees only its own results, and stops when revoked', async () => {
    const [asker, auditor] = [await system.createKey('asker'), await system.createKey('auditor', { roles: ['audit'] })];
    const { id } = await system.ask('list zones', {}, asker);
    const read = async (key) => (await system.http('GET', `/v1/requests/${id}`, undefined, key)).status;
    expect([await read(asker), await read(auditor)]).toEqual([200, 404]);
    expect((await system.http('POST', '/v1/requests', { text: 'list zones' }, auditor)).status).toBe(403);
    expect((await system.http('POST', '/v1/keys', { name: 'more', roles: ['approve'] }, asker)).status).toBe(403);

    await system.http('DELETE', '/v1/keys/asker');
    expect(await read(asker)).toBe(401);
    expect(await read(await system.createKey('asker'))).toBe(404);
  });
});

test.each([
  [{}, 'either text or code'],
  [{ text: 'a', code: 'b' }, 'either text or code'],
  [{ text: '  ' }, 'Must not be empty'],
  [{ text: 'list zones', timezone: 'Seoul' }, 'IANA'],
  [{ txt: 'list zones' }, 'txt'],
])('the body %j is refused with its cause', async (body, cause) => {
  expect(await system.http('POST', '/v1/requests', body)).toEqual({
    status: 400,
    body: { error: expect.stringContaining(cause) },
  });
});

test('a question past the limit is refused with the limit', async () => {
  const { status, text } = await system.ask('a '.repeat(5_000));
  expect(status).toBe('refused');
  expect(text).toContain('8,000');
});

describe('an Idempotency-Key', () => {
  async function post(path, body, value, { key = system.adminKey, url = system.url } = {}) {
    const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json', 'idempotency-key': value };
    const response = await fetch(`${url}/v1${path}`, { method: 'POST', headers, body: JSON.stringify(body) });
    return { status: response.status, body: await response.json() };
  }
  async function serveIngest() {
    const port = String(await getPort({ host: '127.0.0.1' }));
    const replica = await launch(['serve', 'ingest'], { cwd: system.cwd, env: { ...system.env, OPSGATE_PORT: port } });
    return { url: `http://127.0.0.1:${port}`, [Symbol.asyncDispose]: () => replica.stop() };
  }
  const plansFor = async (words) =>
    (await system.http('GET', '/v1/approvals')).body.pending.filter(({ text }) => text.includes(words));

  test('makes one request of calls that arrive at once, at two replicas, or after its end', async () => {
    await using replica = await serveIngest();
    const body = { text: 'purge https://example.com/once.js' };
    const urls = [system.url, replica.url, system.url, replica.url];
    const [first, ...others] = await Promise.all(urls.map((url) => post('/requests', body, 'purge', { url })));
    expect(others.map((other) => other.body.approval.id)).toEqual(Array(3).fill(first.body.approval.id));
    expect(await plansFor('once.js')).toHaveLength(1);

    await system.decide(first.body);
    const again = await post('/requests', { conversation: null, text: ` ${body.text} ` }, 'purge');
    expect(again.body).toMatchObject({ id: first.body.id, status: 'applied' });
    expect(system.writes().filter(({ path }) => path.endsWith('purge_cache'))).toHaveLength(1);
  });

  test('runs a program once, and belongs to the key that sent it', async () => {
    const run = async (key) => (await post('/requests', { code: 'return 1' }, 'mine', { key })).body.id;
    const first = await run();
    expect(await run()).toBe(first);
    expect(await run(await system.createKey('another'))).not.toBe(first);
  });

  test('covers an undo and a resume, by the id of the request or of its plan', async () => {
    const planned = await system.ask('add an A record retried.example.com 192.0.2.7');
    await system.decide(planned);
    for (const to of ['resume', 'undo']) {
      const first = await post(`/requests/${planned.id}/${to}`, {}, to);
      expect(first.body.status).toBe(to === 'undo' ? 'awaiting_approval' : 'refused');
      expect((await post(`/requests/${planned.approval.id}/${to}`, {}, to)).body.id).toBe(first.body.id);
    }
    expect((await post(`/requests/${planned.id}/resume`, {}, 'undo')).status).toBe(422);
  });

  test.each([
    { text: 'help me' },
    { code: 'help' },
    { text: 'help', conversation: 'c' },
    { text: 'help', timezone: 'UTC' },
  ])('is refused for the other body %j', async (body) => {
    await post('/requests', { text: 'help' }, 'taken');
    const error = expect.stringContaining('used for a different request');
    expect(await post('/requests', body, 'taken')).toEqual({ status: 422, body: { error } });
  });

  test.each(['', 'x'.repeat(201), 'clé'])('%j is refused with the limit', async (value) => {
    const error = expect.stringContaining('1 to 200');
    expect(await post('/requests', { text: 'help' }, value)).toEqual({ status: 400, body: { error } });
  });

  test('lets the command line ask again for a reply that it lost', async () => {
    const mishaps = [(response) => response.destroy(), (response) => response.writeHead(504).end('<html>')];
    async function relay(request, response) {
      const { body } = await post('/requests', await json(request), request.headers['idempotency-key']);
      (mishaps.shift() ?? (() => response.end(JSON.stringify(body))))(response);
    }
    await using proxy = createServer((request, response) => void relay(request, response));
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    const env = { OPSGATE_URL: `http://127.0.0.1:${proxy.address().port}`, OPSGATE_API_KEY: system.adminKey };
    const { stdout } = await opsgate(['ask', 'purge https://example.com/lost.js'], { cwd: system.cwd, env });
    expect(stdout).toContain('Approval needed');
    expect(await plansFor('lost.js')).toHaveLength(1);
  });
});

describe('the command line', () => {
  test('ask prints the answer, and exits non-zero when there is none', async () => {
    expect(await system.cli(['ask', 'list', 'zones'])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('300'),
    });
    const refused = await system.cli(['ask', '--json', 'delete zone example.com']);
    expect([refused.code, JSON.parse(refused.stdout).status]).toEqual([1, 'refused']);
  });

  test('run takes a file as Windows saves it', async () => {
    await writeFile(join(system.cwd, 'sum.js'), '\uFEFF// adds\r\nreturn 40 + 2;\r\n');
    expect(JSON.parse((await system.cli(['run', 'sum.js', '--json'])).stdout).data).toBe(42);
    expect(await system.cli(['run', 'missing.js'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('missing.js'),
    });
  });

  test('keys create prints the key alone, and list never shows it', async () => {
    const { stdout } = await system.cli(['keys', 'create', 'ci', '--role', 'ask']);
    expect(stdout).toMatch(/^opsg_[\w-]+\n$/);
    expect((await system.ask('list zones', {}, stdout.trim())).status).toBe('answered');
    const listed = (await system.cli(['keys', 'list'])).stdout;
    expect(listed).toMatch(/^ci +ci +ask +cloudflare/m);
    expect(listed).not.toContain(stdout.trim());
    expect((await system.cli(['keys', 'create', 'ci', '--role', 'ask'])).stderr).toContain('exists');
  });

  test('classify keeps its output in step with its input', async () => {
    const input = '\uFEFF{"text": "list zones"}\r\n\r\nnot json\r\n{"text": "ssl mode example.com"}';
    const { code, stdout, stderr } = await system.cli(['classify'], input);
    expect(
      stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).toEqual([
      { intent: 'read', recipe: 'zones.list', params: {} },
      { intent: 'unsure', recipe: null, params: {} },
      { intent: 'read', recipe: 'ssl.mode', params: { zone: 'example.com' } },
    ]);
    expect([code, stderr]).toEqual([1, expect.stringContaining('Line 3')]);
  });
});
