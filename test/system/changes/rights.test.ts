import { randomBytes, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { createSealer, deriveKey } from '#libs/base';
import { createSigner, emptyEvidence } from '#libs/messages';
import { connectNats, connectRedis, openBus } from '#libs/runtime';
import { startChanging, statesOf } from '#test/changes';
import { opsgate } from '#test/launcher';
import { js, startScriptedModel } from '#test/scripted-model';
import { silentLog as log } from '#test/servers';

const POLICY = { defaultZone: 'example.com', protectedZones: ['Example.ORG'], approval: { openPlansPerPerson: 12 } };
const MX = `await cloudflare.request({ method: 'POST', path: '/zones/' + (await idOf('example.com')) + '/dns_records', body: { type: 'MX', name: 'lists.example.com', content: 'mx.example.net', priority: 10 } })`;

let ops, model, redis, bus;
beforeAll(async () => {
  model = await startScriptedModel();
  ops = await startChanging(POLICY, model.env);
  redis = connectRedis(ops.redis.url, log);
  // More than any service may do: these checks must hold without the walls.
  const sealer = createSealer(deriveKey(ops.env.OPSGATE_SECRET, 'bus'));
  bus = openBus({ connection: await connectNats(ops.env, 'setup'), sealer, redis, log });
});
beforeEach(() => ops.reset());
afterAll(async () => {
  await bus.close();
  redis.disconnect();
  await Promise.all([ops.stop(), model.close()]);
});

const admin = { id: 'key:admin', sources: ['*'], person: 'admin', memberships: ['role:approve'] };
const decisionOn = ({ approval }, more = {}) => ({
  id: randomUUID(),
  planId: approval.id,
  hash: approval.hash,
  verdict: 'approve',
  decider: admin,
  at: new Date().toISOString(),
  ...more,
});
const asIngest = (fields) => createSigner(deriveKey(ops.env.OPSGATE_SECRET, 'signing'))('decision', fields);
const givenUpReply = () => ops.logs().split('message given up').length;

test('a key with no approve role decides nothing, except to withdraw its own request', async () => {
  const [asker, other] = [await ops.createKey('asker'), await ops.createKey('other')];
  const planned = await ops.plan(`await add('no-role')`, asker);
  expect((await ops.decide(planned, 'approve', asker)).status).toBe(403);
  expect((await ops.decide(planned, 'reject', other)).status).toBe(403);
  expect((await ops.http('GET', '/v1/approvals', undefined, other)).body.pending).toEqual([]);
  expect((await ops.http('POST', `/v1/requests/${planned.id}/undo`, undefined, other)).status).toBe(404);
  expect((await ops.decide(planned, 'reject', asker)).body.status).toBe('rejected');
  expect(ops.writes()).toEqual([]);
});

test('nobody approves their own high-risk change, by any key of theirs', async () => {
  const asking = await ops.createKey('laptop', { owner: 'U0AAA' });
  const approving = await ops.createKey('phone', { owner: 'u0aaa', roles: ['approve'] });
  const planned = await ops.plan(MX, asking);
  expect(await ops.decide(planned, 'approve', approving)).toEqual({
    status: 403,
    body: { error: expect.stringContaining('second person') },
  });
  expect(ops.writes()).toEqual([]);
  expect((await ops.approve(planned)).status).toBe('applied');
  expect((await ops.approve(await ops.plan(`await add('low-risk')`, asking), approving)).status).toBe('applied');
});

test('a decision that ingest did not sign, or that was changed since, writes nothing', async () => {
  const planned = await ops.plan(`await add('forged')`);
  const before = givenUpReply();
  await bus.publish('decided', 'other-key', createSigner(randomBytes(32))('decision', decisionOn(planned)));
  await bus.publish('decided', 'flipped', {
    ...asIngest(decisionOn(planned, { verdict: 'reject' })),
    verdict: 'approve',
  });
  await expect.poll(givenUpReply).toBe(before + 2);
  expect([(await ops.current(planned)).status, ops.writes()]).toEqual(['awaiting_approval', []]);

  await bus.publish('decided', 'genuine', asIngest(decisionOn(planned)));
  await expect.poll(async () => (await ops.current(planned)).status).toBe('applied');
});

test.each([
  ['another card', { hash: 'f'.repeat(64) }, 'another version'],
  ['a decider who is no approver', { decider: { ...admin, id: 'key:x', memberships: [] } }, 'Only an approver'],
  ['a time long past', { at: new Date(0).toISOString() }, 'too late'],
])('the approval service itself turns down a decision for %s', async (_, fields, reason) => {
  const planned = await ops.plan(`await add('turned-down')`);
  await bus.publish('decided', randomUUID(), asIngest(decisionOn(planned, fields)));
  await expect.poll(async () => (await ops.current(planned)).text).toContain(reason);
  expect([(await ops.decide(planned, 'reject')).body.status, ops.writes()]).toEqual(['rejected', []]);
});

test('a plan that was altered in Redis writes nothing', async () => {
  const [innocent, other] = [await ops.plan(`await add('innocent')`), await ops.plan(`await add('swapped-in')`)];
  await redis.hset(`plan:${innocent.approval.id}`, 'plan', await redis.hgetBuffer(`plan:${other.approval.id}`, 'plan'));
  const before = givenUpReply();
  await bus.publish('decided', 'altered', asIngest(decisionOn(innocent)));
  await expect.poll(givenUpReply).toBe(before + 1);
  expect(ops.writes()).toEqual([]);
});

test('a proposal in the name of someone who did not ask raises no card', async () => {
  const asOf = new Date().toISOString();
  const request = {
    id: 'made-up',
    asOf,
    asker: admin,
    origin: { surface: 'http' },
    conversation: 'key:admin:x',
    language: 'en',
    timezone: 'UTC',
    input: { text: 'a bucket' },
    signature: '',
  };
  const steps = [{ source: 'cloudflare', instance: 'default', action: 'r2:createBucket', args: {} }];
  const before = givenUpReply();
  await bus.publish('proposed', 'made-up', {
    request,
    round: 1,
    steps,
    provenance: { evidence: emptyEvidence(asOf), unfinished: false },
  });
  await expect.poll(givenUpReply).toBe(before + 1);
  expect((await ops.http('GET', '/v1/requests/made-up')).status).toBe(404);
});

test.each([
  ['a protected zone', `await add('x', '192.0.2.1', 'example.org')`, 'protected'],
  [
    'an action that is not opted in to',
    `await cloudflare.request({ method: 'PATCH', path: '/zones/' + (await idOf('example.com')) + '/settings/ssl', body: { value: 'off' } })`,
    'ssl:setMode',
  ],
])('%s is refused with no card', async (_, code, reason) => {
  expect(await ops.plan(code)).toMatchObject({ status: 'refused', text: expect.stringContaining(reason) });
});

test('a change in words is planned by the model, and never falls back on the default zone', async () => {
  model.script([js(`return recipes.dns.list({})`)], '{"intent": "write"}');
  expect((await ops.ask('add a TXT record for the new vendor')).status).toBe('clarify');
  expect(model.written()[0].messages[1].content).not.toContain('example.com');

  const rule = `{ expression: 'starts_with(http.request.uri.path, "/admin")', action: 'set_cache_settings', action_parameters: { cache: false } }`;
  model.script(
    [
      js(`const { id } = await cloudflare.zone('example.net');
    await cloudflare.request({ method: 'POST', path: '/zones/' + id + '/rulesets', body: { name: 'Cache rules', kind: 'zone', phase: 'http_request_cache_settings', rules: [${rule}] } });`),
    ],
    '{"intent": "write"}',
  );
  const applied = await ops.approve(await ops.ask('add a cache rule on example.net that bypasses /admin'));
  expect(applied).toMatchObject({ status: 'applied', route: 'model' });
  expect(model.written()).toHaveLength(1);
  expect((await ops.ask('cache rules for example.net')).text).toContain('/admin');
});

test('a freeze stops a plan between two sends, and lets nothing new start', async () => {
  const waiting = await ops.plan(`await add('waiting')`);
  ops.intercept(async ({ token }) => {
    if (token === 'write') await ops.ask('Freeze changes, please');
  });
  const stopped = await ops.approve(await ops.plan(`await add('frozen-a'); await add('frozen-b')`));
  expect([statesOf(stopped), ops.writes().length]).toEqual(['applied failed', 1]);
  expect((await ops.decide(waiting)).status).toBe(409);
  expect((await ops.plan(`await add('frozen-c')`)).status).toBe('refused');

  ops.reset();
  expect((await ops.ask('변경 동결 해제', {}, await ops.createKey('thaw'))).status).toBe('refused');
  expect((await ops.cli(['approvals', 'unfreeze'])).code).toBe(0);
  expect((await ops.approve(waiting)).status).toBe('applied');
});

test('a decision that counts only on its second delivery is on record as counted', async () => {
  const planned = await ops.plan(`await add('redelivered')`);
  const decision = asIngest(decisionOn(planned));
  const counted = () =>
    ops.events(planned.id).flatMap(({ kind, detail }) => (kind === 'decision' ? detail.counted : []));
  await ops.http('POST', '/v1/freeze');
  await bus.publish('decided', randomUUID(), decision);
  await expect.poll(counted).toEqual([false]);
  await ops.http('DELETE', '/v1/freeze');
  await bus.publish('decided', randomUUID(), decision);
  await expect.poll(counted).toEqual([false, true]);
  await expect.poll(async () => (await ops.current(planned)).status).toBe('applied');
});

test('a runaway caller is stopped at its limit of open plans', async () => {
  const runaway = await ops.createKey('runaway');
  const results = await Promise.all(
    Array.from({ length: 15 }, (_, n) => ops.plan(`await add('runaway-${n}')`, runaway)),
  );
  expect(results.filter(({ status }) => status === 'awaiting_approval')).toHaveLength(12);
  expect(results.filter(({ status }) => status === 'refused')).toHaveLength(3);
});

test('policy is read again at the click, and a plan expires even while no service runs', async () => {
  const planned = await ops.plan(`await add('policy')`);
  await ops.setPolicy({ actions: { 'dns:createRecord': 'forbidden' }, approval: { ttl: '1s' } });
  expect(await ops.approve(planned)).toMatchObject({
    status: 'awaiting_approval',
    text: expect.stringContaining('turned off'),
  });

  const brief = await ops.ask('purge https://example.com/expires.js');
  await ops.restart(() => sleep(1_000));
  await expect.poll(async () => (await ops.current(brief)).status).toBe('expired');
  expect([(await ops.approve(brief)).status, ops.writes()]).toEqual(['expired', []]);
  expect((await ops.http('POST', `/v1/requests/${brief.id}/resume`)).body.status).toBe('awaiting_approval');
}, 120_000);

test('without a write token it is read-only and says so, and equal tokens stop start-up', async () => {
  const env = { ...ops.env, CLOUDFLARE_WRITE_TOKEN: ops.env.CLOUDFLARE_READ_TOKEN };
  expect(await opsgate(['serve', 'approval'], { cwd: ops.cwd, env })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('CLOUDFLARE_WRITE_TOKEN'),
  });

  delete ops.env.CLOUDFLARE_WRITE_TOKEN;
  await ops.setPolicy({});
  for (const result of [await ops.ask('new r2 bucket: nope'), await ops.plan(`await add('nope')`)]) {
    expect(result).toMatchObject({ status: 'refused', text: expect.stringContaining('read-only') });
  }
}, 120_000);
