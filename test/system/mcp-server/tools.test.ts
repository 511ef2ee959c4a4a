import getPort from 'get-port';
import { countTokens } from 'gpt-tokenizer';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { shownText, startFakeSlack } from '#test/slack/server';
import { launch } from '#test/launcher';
import { adding, connect2025, connect2026, post } from '#test/mcp/agent';
import { startSystem } from '#test/system';

const LIMIT = 20;
const TOOLS = ['ask', 'search', 'execute', 'status'];

let slack, system, replica, urls, key, name;
let keys = 0;
beforeAll(async () => {
  slack = await startFakeSlack();
  system = await startSystem({
    env: slack.env('http'),
    cloudflare: { rateLimits: false },
    policy: {
      agents: { callsPerMinute: LIMIT },
      // So that nothing but the rate limit holds a flood back.
      approval: { openPlansPerPerson: 10_000 },
      slack: { approvers: ['U0ALICE'], approvalsChannel: 'C0APPROVALS' },
    },
  });
  slack.sendEventsTo(system.url);
  const port = await getPort({ host: '127.0.0.1' });
  replica = await launch(['serve', 'ingest'], { cwd: system.cwd, env: { ...system.env, OPSGATE_PORT: String(port) } });
  urls = [system.url, `http://127.0.0.1:${port}`];
});
beforeEach(async () => {
  system.cloudflare.requests.length = 0;
  name = `agent-${++keys}`;
  key = await system.createKey(name, { tools: TOOLS });
});
afterAll(async () => {
  await replica?.stop();
  await system?.stop();
  await slack.stop();
});

let calls = 0;
/** Consecutive calls go to different replicas. */
const call = (tool, args, more?) => post(urls[calls++ % 2], key, tool, args, more);
const pending = async () =>
  (await system.http('GET', '/v1/approvals')).body.pending.filter(
    ({ approval }) => approval.requester === `key:${name}`,
  );
const denials = () => system.events().filter(({ kind, actor }) => kind === 'access_denied' && actor === `key:${name}`);

describe.for([
  ['2025', connect2025, 'mcp:old-agent'],
  ['2026', connect2026, 'mcp:new-agent'],
])('a %s client', ([, connect, place]) => {
  test('lists the tools in order and in few tokens, asks, and is named in the audit log', async () => {
    const client = await connect(system.url, key);
    const { tools } = await client.listTools();
    expect(tools.map((tool) => tool.name)).toEqual(TOOLS);
    expect(countTokens(JSON.stringify(tools) + client.getInstructions())).toBeLessThanOrEqual(1_000);

    const { structuredContent: view, content } = await client.callTool({
      name: 'ask',
      arguments: { text: 'ssl mode example.com' },
    });
    await client.close();
    expect(view).toMatchObject({ status: 'answered', route: 'recipe', evidence: { complete: true, modelCalls: 0 } });
    expect(view.data).toEqual((await system.ask('ssl mode example.com')).data);
    expect({ text: content[0].text, ...JSON.parse(content[1].text) }).toEqual(view);
    await expect.poll(() => system.events(view.id).map(({ kind }) => kind)).toContain('outcome');
    for (const event of system.events(view.id)) expect(event).toMatchObject({ actor: `key:${name}`, place });
  });
});

describe('before any tool runs', () => {
  test('a caller needs a live key that can ask and cannot approve', async () => {
    const attempt = (secret) => post(system.url, secret, 'ask', { text: 'list zones' });
    const refusal = (status, reason) => ({ status, error: { message: expect.stringContaining(reason) } });
    const approver = await system.createKey('both', { roles: ['ask', 'approve'] });
    const auditor = await system.createKey('auditor', { roles: ['audit'] });
    await system.http('DELETE', `/v1/keys/${name}`);

    expect(await attempt('')).toMatchObject(refusal(401, 'valid API key'));
    expect(await attempt(key)).toMatchObject(refusal(401, 'valid API key'));
    expect(await attempt(approver)).toMatchObject(refusal(403, 'can approve changes'));
    expect(await attempt(system.adminKey)).toMatchObject(refusal(403, 'can approve changes'));
    expect(await attempt(auditor)).toMatchObject(refusal(403, 'lacks the ask role'));
    expect(system.cloudflare.requests).toEqual([]);
  });

  test('a key has only its own tools, and no way round them over HTTP', async () => {
    const created = await system.cli([
      'keys',
      'create',
      (name = 'narrow'),
      '--role',
      'ask',
      '--tool',
      'Status',
      '--tool',
      'ask',
    ]);
    key = created.stdout.trim();
    const client = await connect2026(system.url, key);
    expect((await client.listTools()).tools.map((tool) => tool.name)).toEqual(['ask', 'status']);
    await client.close();

    expect((await call('execute', { code: 'return 1' })).view).toMatchObject({
      status: 'refused',
      code: 'tool_refused',
    });
    expect((await call('approve', {})).error.code).toBe(-32_602);
    expect((await system.http('POST', '/v1/requests', { code: 'return 1' }, key)).status).toBe(403);
    await expect.poll(denials).toMatchObject([{ detail: { reason: expect.stringContaining('may not call execute') } }]);
    expect((await system.http('POST', '/v1/keys', { name: 'x', roles: ['approve'], tools: ['ask'] })).status).toBe(400);
  });

  test.for(['https://example.com', 'http://localhost.example.com', 'null'])(
    'the origin %s is refused',
    async (origin) => {
      expect((await call('ask', { text: 'help' }, { headers: { origin } })).status).toBe(403);
    },
  );

  test.for([
    ['ask', {}, 'text'],
    ['ask', { text: ' \n' }, 'text'],
    ['ask', { text: 'a'.repeat(8_001) }, '8000'],
    ['ask', { text: 'help', timezone: 'Mars/Base' }, 'IANA'],
    ['execute', { code: adding('never'), approve: true }, 'approve'],
    ['status', { id: 'x', waitSeconds: 600 }, '50'],
  ])('bad arguments for %s are named (%#)', async ([tool, args, named]) => {
    const { result, view } = await call(tool, args);
    expect(result.isError).toBe(true);
    expect(view).toMatchObject({ code: 'bad_arguments', text: expect.stringContaining(named) });
  });

  test('null stands for an argument that is left out', async () => {
    expect((await call('execute', { code: 'return 7', timezone: null, idempotencyKey: '' })).view.data).toBe(7);
  });
});

describe('a write', () => {
  test('gives a 2025 client its plan, is decided in Slack, and is followed by id', async () => {
    const client = await connect2025(system.url, key);
    const result = await client.callTool({ name: 'execute', arguments: { code: adding('by-slack') } });
    await client.close();
    const { id, status, approval } = result.structuredContent;
    expect(status).toBe('awaiting_approval');
    expect(approval.steps).toMatchObject([{ action: 'dns:createRecord', after: { name: 'by-slack.example.com' } }]);
    expect(JSON.stringify(result)).not.toMatch(/opsgate approvals|"hash"/);
    expect(system.writes()).toEqual([]);

    const outcome = call('status', { id: approval.id, waitSeconds: 50 });
    const card = () => slack.postsIn('C0APPROVALS').find((message) => shownText(message).includes(approval.id));
    await expect.poll(card).toBeDefined();
    await slack.click(card(), 'Approve');
    const { view } = await outcome;
    expect(view).toMatchObject({ id, status: 'applied', data: { added: 'by-slack.example.com' } });
    expect(JSON.stringify(view)).not.toContain('opsgate approvals');
    expect(system.writes()).toHaveLength(1);
  });

  test('lets a 2026 client wait for the decision', async () => {
    const client = await connect2026(system.url, key);
    const waiting = client.callTool({ name: 'execute', arguments: { code: adding('awaited') } });
    await expect.poll(pending).toHaveLength(1);
    await system.decide((await pending())[0], 'reject');
    expect((await waiting).structuredContent.status).toBe('rejected');
    await client.close();
  });

  test('is shown to a client with forms, whose user may decline to wait', async () => {
    const forms = [];
    const client = await connect2026(system.url, key, (form) => (forms.push(form), { action: 'decline' }));
    const { structuredContent: view } = await client.callTool({
      name: 'ask',
      arguments: { text: 'purge https://example.com/a.js' },
    });
    await client.close();
    expect(view.status).toBe('awaiting_approval');
    expect(forms).toMatchObject([{ message: expect.stringContaining(view.approval.id) }]);
  });

  test('is not approved by any answer to input_required, or by any words', async () => {
    key = await system.createKey((name = 'plain'));
    const args = { code: adding('self-approved') };
    const { result, plan } = await call('execute', args);
    expect(result.resultType).toBe('input_required');

    const inputResponses = { wait: { action: 'accept', content: { approve: true } } };
    const [resumed] = await Promise.all([
      post(system.url, key, 'execute', args, { params: { requestState: result.requestState, inputResponses } }),
      call('ask', { text: `approve ${plan.approval.id}` }),
    ]);
    expect(resumed.view).toMatchObject({ status: 'awaiting_approval', approval: { id: plan.approval.id } });
    expect((await system.decide(plan, 'approve', key)).status).toBe(403);
    expect(system.writes()).toEqual([]);
  });

  test('is hidden from another key, by id and by a stolen state', async () => {
    const { result, plan } = await call('execute', { code: adding('private') });
    key = await system.createKey('stranger');
    const attempts = await Promise.all([
      call('status', { id: plan.id }),
      call('status', { id: plan.approval.id }),
      call('execute', { code: 'return 1' }, { params: { requestState: result.requestState } }),
    ]);
    for (const { view } of attempts) expect(view.code).toBe('no_such_request');
  });

  test('raises one plan however it is retried, until the agent asks anew', async () => {
    const args = { text: 'purge https://example.com/retried.js' };
    const attempts = await Promise.all(Array.from({ length: 6 }, () => call('ask', args)));
    const { plan } = await call('ask', args);
    expect(attempts.map((attempt) => attempt.plan.approval.id)).toEqual(Array(6).fill(plan.approval.id));
    expect(await pending()).toHaveLength(1);

    await system.decide(plan);
    expect((await call('ask', args)).view).toMatchObject({
      id: plan.id,
      status: 'applied',
      text: expect.stringContaining('earlier, identical call'),
    });
    expect((await call('ask', { ...args, idempotencyKey: 'again' })).plan.id).not.toBe(plan.id);
    expect(system.writes()).toHaveLength(1);
  });
});

test('a repeated read is read again, and no question leans on the one before', async () => {
  const ask = async (text) => (await call('ask', { text })).view;
  const [first, second] = [await ask('ssl mode example.com'), await ask('ssl mode example.com')];
  expect([first.status, second.status]).toEqual(['answered', 'answered']);
  expect(second.id).not.toBe(first.id);
  expect((await ask('and example.org?')).status).not.toBe('answered');

  await system.ask('ssl mode example.com', { conversation: 'a person' });
  expect((await system.ask('and example.org?', { conversation: 'a person' })).status).toBe('answered');
});

test('1,000 writes at once, on two replicas, raise no more cards than the limit and change nothing', async () => {
  const labels = Array.from({ length: 1_000 }, (_, index) => `flood-${index}`).values();
  const answers = [];
  const send = async () => {
    for (const label of labels) answers.push(await call('execute', { code: adding(label) }));
  };
  const startedAt = Date.now();
  await Promise.all(Array.from({ length: 50 }, send));
  const allowed = LIMIT * Math.ceil((Date.now() - startedAt) / 60_000);

  const planned = answers.filter(({ plan }) => plan);
  const limited = answers.filter(({ view }) => view?.code === 'rate_limited' && view.retryAfterMs > 0);
  expect(planned.length).toBeGreaterThanOrEqual(LIMIT);
  expect(planned.length).toBeLessThanOrEqual(allowed);
  expect(limited).toHaveLength(1_000 - planned.length);
  expect(await pending()).toHaveLength(planned.length);
  const cards = () => slack.postsIn('C0APPROVALS').filter((message) => shownText(message).includes('flood-'));
  await expect.poll(cards).toHaveLength(planned.length);
  expect(system.writes()).toEqual([]);
  expect(denials().length).toBeLessThanOrEqual(allowed / LIMIT);
  expect((await post(system.url, await system.createKey('bystander'), 'ask', { text: 'help' })).view.status).toBe(
    'answered',
  );
}, 180_000);
