import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { createAuditClient, USAGE_QUERIES } from '#libs/runtime';
import { startChanging } from '#test/changes';
import { js, startScriptedModel } from '#test/scripted-model';

const ORDER = 'point the new host at the load balancer, and tell kim@example.org';
const UNCOVERED = 'which zones have the longest names?';
const CALLS = 600;

let ops, model, auditor, audit, change;

const today = () => ({
  from: new Date(Date.now() - 3_600_000).toISOString(),
  to: new Date(Date.now() + 1_000).toISOString(),
});
const find = (query, limit = 1_000) =>
  Array.fromAsync(audit.entries({ query, ...today(), limit, direction: 'forward' }));
const get = (path, authorization?) => fetch(ops.auditUrl + path, { headers: authorization ? { authorization } : {} });

beforeAll(async () => {
  model = await startScriptedModel();
  ops = await startChanging({ approval: { secondPerson: 'never' } }, model.env, { separate: ['audit'] });
  auditor = await ops.createKey('auditor', { roles: ['audit'] });
  audit = createAuditClient({ url: ops.auditUrl, key: auditor });
  const approver = await ops.createKey('bob', { roles: ['approve'] });

  const create = `const { id } = await cloudflare.zone('example.com');
    await cloudflare.request({ method: 'POST', path: '/zones/' + id + '/dns_records', body: { type: 'A', name: 'new.example.com', content: '192.0.2.7' } });`;
  model.script([js(create)], '{"intent": "write"}');
  change = await ops.approve(await ops.ask(ORDER), approver);
  model.script([js('return 1'), js('return 1')]);
  for (const text of ['list zones', UNCOVERED, UNCOVERED]) await ops.ask(text);
  for (let run = 0; run < CALLS / 50; run++) {
    await ops.run(
      `for (let i = 0; i < 50; i++) await cloudflare.request({ method: 'GET', path: '/user/tokens' }).catch(() => {})`,
    );
  }
  const stored = async (query, count) => (await find(query)).length === count;
  await vi.waitUntil(() => stored('{kind="outcome"}', 5 + CALLS / 50), 20_000);
  await vi.waitUntil(() => stored('{kind="call", status="refused"}', CALLS), 20_000);
});
afterAll(() => Promise.all([ops.stop(), model.close()]));

test('one query tells who changed DNS, who approved it and what the model saw', async () => {
  const story = (await find('{app="opsgate"} | changed_dns="true"')).map(({ event }) => event);
  const of = (kind) => story.findLast((event) => event.kind === kind);
  expect(new Set(story.map(({ request_id }) => request_id))).toEqual(new Set([change.id]));
  expect(of('write')).toMatchObject({
    actor: 'key:admin',
    approver: 'key:bob',
    diff: { after: { content: '192.0.2.7' } },
  });
  expect(of('decision')).toMatchObject({ actor: 'key:bob', verdict: 'approve' });
  expect(JSON.stringify(of('model').sent)).toMatch(/point the new host .* \[EMAIL_\w+\]/);
  expect(JSON.stringify(story)).not.toContain('kim@example.org');
});

test('changes of keys and policy are events', async () => {
  const events = (await find('{kind=~"key|policy"}')).map(({ event }) => event);
  expect(events).toMatchObject([
    { policy: { approval: { secondPerson: 'never' } } },
    { name: 'auditor' },
    { name: 'bob' },
  ]);
});

test('the questions that no recipe covered are counted, each once', async () => {
  const counted = await audit.instant(USAGE_QUERIES.uncovered('1h', 5), today().to);
  expect(counted.map(({ value }) => value)).toEqual([2, 1]);
  expect(counted[0].labels).toEqual({ question: UNCOVERED });
});

describe('access', () => {
  const LABELS = '/loki/api/v1/labels';
  const basic = (pair) => `Basic ${Buffer.from(pair).toString('base64')}`;
  const tail = (headers) => new WebSocket(`${ops.auditUrl}/loki/api/v1/tail?query={kind="key"}`, { headers });

  test('takes the audit role or the admin key, as bearer or basic', async () => {
    const asker = await ops.createKey('asker');
    const tries = [
      `Bearer ${auditor}`,
      basic(`grafana:${auditor}`),
      `bearer ${ops.adminKey}`,
      `Bearer ${asker}`,
      'Bearer x',
      basic(':'),
      undefined,
    ];
    const statuses = await Promise.all(tries.map(async (header) => (await get(LABELS, header)).status));
    expect(statuses).toEqual([200, 200, 200, 403, 401, 401, 401]);
    expect([(await get('/healthz')).status, (await get('/readyz')).status]).toEqual([200, 200]);
  });

  test('a tail needs a key, and ends when the key is revoked', async () => {
    const [error] = await once(tail({}), 'error');
    expect(error.message).toContain('401');
    const socket = tail({ authorization: `Bearer ${await ops.createKey('brief', { roles: ['audit'] })}` });
    await once(socket, 'message');
    const closed = once(socket, 'close');
    await ops.http('DELETE', '/v1/keys/brief');
    expect((await closed)[0]).toBe(1008);
  });
});

describe('as a source', () => {
  test.each(['what did the bot change today?', '오늘 봇이 뭐 바꿨어?'])('%s', async (text) => {
    await expect.poll(async () => (await ops.ask(text)).data.changes).toHaveLength(1);
    const result = await ops.ask(text);
    expect(result).toMatchObject({ route: 'recipe', evidence: { complete: true, modelCalls: 0 } });
    expect(result.text).toMatch(/dns:createRecord.*new\.example\.com.*key:admin +key:bob/);
  });

  test('token usage is what the model calls cost', async () => {
    const calls = (await find('{kind="model"}')).map(({ event }) => event.tokens);
    const usage = { tokens: calls.reduce((a, b) => a + b), modelCalls: calls.length };
    await expect.poll(async () => (await ops.ask('token usage in the last 2 hours')).data).toMatchObject(usage);
    expect(usage.tokens).toBeGreaterThan(0);
  });

  test('is granted by name', async () => {
    const [plain, granted] = [await ops.createKey('plain'), await ops.createKey('granted', { sources: ['audit'] })];
    expect((await ops.ask('token usage today', {}, plain)).status).toBe('refused');
    expect((await ops.run(`return audit.events('{app="opsgate"}')`, {}, plain)).data).toBeUndefined();
    expect((await ops.ask('token usage today', {}, granted)).status).toBe('answered');
  });

  test('a program can count events, and is told when it has not seen them all', async () => {
    const { data, evidence } = await ops.run(`const refused = '{kind="call", status="refused", source="cloudflare"}';
      return [await audit.query('sum(count_over_time(' + refused + ' [$__range]))'), await audit.events(refused, { limit: 2 })]`);
    expect(data).toMatchObject([{ series: [{ value: CALLS }] }, { events: [{ kind: 'call' }, {}], truncated: true }]);
    expect(evidence.complete).toBe(false);
  });
});

test('every query of the dashboard finds something', async () => {
  const { panels } = JSON.parse(
    readFileSync(join(import.meta.dirname, '../../deploy/grafana/dashboards/opsgate.json'), 'utf8'),
  );
  for (const { expr, queryType } of panels.flatMap(({ targets }) => targets)) {
    const query = expr.replaceAll('$__range', '86400s').replaceAll('$__interval', '5m').replace('$request', change.id);
    const response = await audit.get(queryType === 'instant' ? 'query' : 'query_range', { query, step: '300000ms' });
    const [first] = (await response.json()).data.result;
    expect(first.stream ? first.values.length : Number((first.value ?? first.values[0])[1]), query).toBeGreaterThan(0);
  }
});

const logcliPath = process.env.OPSGATE_LOGCLI;

describe.skipIf(!logcliPath)('real logcli', () => {
  const options = () => [`--addr=${ops.auditUrl}`, '--username=logcli', `--password=${auditor}`, '--quiet'];
  const logcli = async (...args) =>
    (await promisify(execFile)(logcliPath, [...options(), ...args], { env: {} })).stdout.trim();
  const REFUSED = '{kind="call", status="refused", source="cloudflare"}';

  test('query', async () => {
    expect(JSON.parse(await logcli('query', '-o', 'raw', '{kind="write"}'))).toMatchObject({ request_id: change.id });
  });

  test.each([[[]], [['--forward']]])('a paged query %j has each event once', async (direction) => {
    const printed = await logcli('query', '-o', 'jsonl', '--limit=5000', '--batch=70', ...direction, REFUSED);
    const times = printed.split('\n').map((line) => JSON.parse(line).timestamp);
    expect([times.length, new Set(times).size]).toEqual([CALLS, CALLS]);
  });

  test('instant and range metrics', async () => {
    const query = `sum(count_over_time(${REFUSED} [1h]))`;
    expect(JSON.parse(await logcli('instant-query', query))[0].value[1]).toBe(`${CALLS}`);
    expect(JSON.parse(await logcli('query', '--step=1m', query))[0].values.at(-1)[1]).toBe(`${CALLS}`);
  });

  test('labels, series, stats, volume and fields', async () => {
    expect((await logcli('labels')).split('\n')).toEqual(expect.arrayContaining(['app', 'kind', 'level']));
    expect(await logcli('labels', 'action')).toBe('dns:createRecord');
    expect(await logcli('series', '{kind="write"}')).toMatch(/^\{action="dns:createRecord", .*status="applied"\}$/);
    expect(await logcli('stats', REFUSED)).toContain(`entries: ${CALLS}`);
    for (const command of ['volume', 'volume_range'])
      expect(await logcli(command, '{kind="write"}')).toContain('"kind": "write"');
    expect(await logcli('detected-fields', '{kind="write"}')).toContain('approver');
  });

  test('tail', async () => {
    const child = spawn(logcliPath, [...options(), 'query', '--tail', '{kind="question"} |= "tailed"'], { env: {} });
    onTestFinished(() => void child.kill());
    let printed = '';
    child.stdout.on('data', (chunk) => (printed += chunk));
    for (const word of ['first', 'second']) {
      await ops.run(`return 'tailed ${word}'`);
      await expect.poll(() => printed).toContain(`tailed ${word}`);
    }
  });
});

describe('the command line', () => {
  const query = (...args) => ops.cli(['audit', 'query', ...args]);

  test('query prints a table, JSON Lines or CSV', async () => {
    expect((await query('{kind="write"}')).stdout).toMatch(/^at +level .*\n\S+Z +info +approval +write +key:admin/);
    expect(JSON.parse((await query('{kind="write"}', '--json')).stdout).detail.approver).toBe('key:bob');
    const csv = await query('{kind="call"}', '--format', 'csv', '--limit', '550', '--since', '1d');
    expect([csv.stdout.trim().split('\n').length, csv.stderr]).toEqual([551, expect.stringContaining('more than 550')]);
    const counted = await query('sum by (action) (count_over_time({kind="write"} [1d]))', '--format', 'csv');
    expect(counted.stdout).toBe('action,value\ndns:createRecord,1\n');
  });

  test.each([
    [['{kind="write"} | unpack'], 'unpack is outside'],
    [['--since', '7'], '--since takes a duration'],
  ])('query %j says what is wrong', async (args, message) => {
    expect(await query(...args)).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining(message) });
  });

  test('verify passes, and fails once an event is edited', async () => {
    expect(await ops.cli(['audit', 'verify'])).toMatchObject({ code: 0, stdout: expect.stringContaining('intact') });
    using database = new DatabaseSync(join(ops.cwd, '.opsgate/audit.db'), { timeout: 5_000 });
    database.exec(`UPDATE events SET line = replace(line, 'key:bob', 'key:eve') WHERE changed = 'dns'`);
    expect(await ops.cli(['audit', 'verify'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('was edited'),
    });
  });
});
