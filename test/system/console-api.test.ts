import { afterAll, beforeAll, expect, test } from 'vitest';
import { connectRedis } from '#libs/runtime';
import { startChanging } from '#test/changes';
import { silentLog } from '#test/servers';

const PERIOD = 'from=2026-01-01T00:00:00Z&to=2026-01-02T00:00:00Z';
const AUDIT_PATHS = [`/audit/events?query={app="opsgate"}&limit=1&${PERIOD}`, '/audit/requests/x', `/usage?${PERIOD}`];

let ops;
beforeAll(async () => {
  ops = await startChanging();
});
afterAll(() => ops.stop());

async function call(method, path, token, headers = {}) {
  const authorization = `Bearer ${token}`;
  const response = await fetch(`${ops.url}/console/api${path}`, { method, headers: { authorization, ...headers } });
  return { status: response.status, body: JSON.parse((await response.text()) || '{}') };
}
const statusOf = async (...args: Parameters<typeof call>) => (await call(...args)).status;
const sessionOf = async (secret) => (await call('POST', '/session', secret)).body.token;
const codeOf = async (key) => (await ops.http('POST', '/v1/sign-in-codes', undefined, key)).body.code;

test('without a session there is nothing to get', async () => {
  const paths = ['/session', '/changes/pending', '/replies/x', '/replies/x/tables/0', '/approvals', ...AUDIT_PATHS];
  for (const token of ['', 'guess', await codeOf(ops.adminKey)]) {
    for (const path of paths) expect(await statusOf('GET', path, token), path).toBe(401);
    for (const path of ['/questions', '/approvals/x', '/freeze']) expect(await statusOf('POST', path, token)).toBe(401);
  }
  expect(await statusOf('POST', '/session', 'guess')).toBe(401);
});

test.each([
  [{ 'sec-fetch-site': 'cross-site' }, 403],
  [{ 'sec-fetch-site': 'same-site' }, 403],
  [{ origin: 'http://127.0.0.1:1' }, 403],
  [{ origin: 'null' }, 403],
  [{ 'sec-fetch-site': 'same-origin', origin: 'https://behind-a-proxy.example' }, 200],
])('a request with %j gets %i', async (headers, status) => {
  expect(await statusOf('POST', '/session', ops.adminKey, headers)).toBe(status);
  expect(await statusOf('GET', '/session', await sessionOf(ops.adminKey), headers)).toBe(status);
});

test('a code works once, however many race for it, and signs in as the key that asked for it', async () => {
  const code = await codeOf(await ops.createKey('linked'));
  const tokens = (await Promise.all(Array.from({ length: 10 }, () => sessionOf(code)))).filter(Boolean);
  expect(tokens).toHaveLength(1);
  expect((await call('GET', '/session', tokens[0])).body).toMatchObject({ name: 'linked', roles: ['ask'] });
});

test('a session opens nothing under /v1, makes no other, and ends at sign-out', async () => {
  const token = await sessionOf(ops.adminKey);
  expect((await ops.http('GET', '/v1/keys', undefined, token)).status).toBe(401);
  expect([await codeOf(token), await sessionOf(token)]).toEqual([undefined, undefined]);
  expect(await statusOf('DELETE', '/session', token)).toBe(204);
  expect(await statusOf('GET', '/session', token)).toBe(401);
});

test("a revoked key's sessions and codes stay dead when its name is given out again", async () => {
  const key = await ops.createKey('reused');
  const [token, code] = [await sessionOf(key), await codeOf(key)];
  await ops.http('DELETE', '/v1/keys/reused');
  await ops.createKey('reused');
  expect([await statusOf('GET', '/session', token), await statusOf('POST', '/session', code)]).toEqual([401, 401]);
});

test("an agent's key cannot sign in", async () => {
  const key = await ops.createKey('agent', { tools: ['ask'] });
  expect([await statusOf('POST', '/session', key), await codeOf(key)]).toEqual([403, undefined]);
});

test('Redis holds neither a key nor a token, and forgets codes and sessions by itself', async () => {
  const secrets = [ops.adminKey, await sessionOf(ops.adminKey), await codeOf(ops.adminKey)];
  const redis = connectRedis(ops.redis.url, silentLog);
  const names = (await redis.keys('*:console:*')).map((name) => name.slice(name.indexOf('console:')));
  const kept = await Promise.all(names.map(async (name) => [name + (await redis.get(name)), await redis.ttl(name)]));
  redis.disconnect();
  expect(kept.length).toBeGreaterThan(1);
  for (const [text, seconds] of kept) {
    expect(secrets.filter((secret) => text.includes(secret))).toEqual([]);
    expect(seconds).toBeGreaterThan(0);
    expect(seconds).toBeLessThanOrEqual(text.startsWith('console:code') ? 600 : 43_200);
  }
});

test("roles hold on the server: an approver sees a card, but not another's answer or the audit log", async () => {
  const [answer, planned] = [await ops.ask('list zones'), await ops.plan(`await add('theirs')`)];
  const approver = await sessionOf(await ops.createKey('approver', { roles: ['approve'] }));
  const asker = await sessionOf(await ops.createKey('asker'));

  expect((await call('GET', '/changes/pending', approver)).body.changes).toMatchObject([{ id: planned.id }]);
  expect((await call('GET', '/changes/pending', asker)).body.changes).toEqual([]);
  expect([await statusOf('POST', '/questions', approver), await statusOf('POST', '/freeze', asker)]).toEqual([
    403, 403,
  ]);
  for (const token of [approver, asker]) {
    for (const path of [`/replies/${answer.id}`, `/replies/${answer.id}/tables/0`, `/replies/${planned.id}`])
      expect(await statusOf('GET', path, token), path).toBe(404);
    for (const path of AUDIT_PATHS) expect(await statusOf('GET', path, token), path).toBe(403);
  }
});
