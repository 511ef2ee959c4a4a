import { fork } from 'node:child_process';
import { once } from 'node:events';
import Cloudflare from 'cloudflare';
import { describe, expect, onTestFinished, test } from 'vitest';
import { failure, PLANTED_SECRET } from '#demo';
import { bearer, NOW, open } from '#test/cloudflare/demo-client';

const record = { type: 'A', name: 'new', content: '192.0.2.1' };

describe('tokens', () => {
  test('a malformed or unknown token is refused with its own code', async () => {
    const { get } = await open();
    const malformed = await get('/zones', { authorization: 'Bearer two words' });
    expect(malformed).toMatchObject({ status: 400, errors: [{ code: 6003, error_chain: [{ code: 6111 }] }] });
    expect(await get('/zones', bearer('unknown'))).toMatchObject({ status: 403, code: 9109 });
  });

  test('the read token cannot write', async () => {
    const { send, zonePath, accountPath, readToken, account } = await open();
    const zone = zonePath('example.com');
    const entries = account.auditLog.length;
    for (const [method, path] of [
      ['POST', '/zones'],
      ['DELETE', zone],
      ['POST', `${zone}/dns_records`],
      ['POST', `${zone}/purge_cache`],
      ['PATCH', `${zone}/settings/ssl`],
      ['PUT', `${zone}/rulesets/phases/http_request_cache_settings/entrypoint`],
      ['DELETE', `${accountPath}/r2/buckets/sandbox`],
    ]) {
      expect(await send(method, path, {}, bearer(readToken)), path).toMatchObject({ status: 403, code: 10_000 });
    }
    expect(account.auditLog).toHaveLength(entries);
  });

  test('a narrow token sees only its zones, and none without the zone scope', async () => {
    const extra = [
      { name: 'dns', value: 'dns-only', scopes: ['dns:read'] },
      { name: 'one', value: 'one-zone', scopes: ['zone:read', 'dns:read'], zones: ['example.org'] },
    ];
    const { get, zonePath, requests } = await open({ tokens: { extra } });
    expect(await get('/zones', bearer('dns-only'))).toMatchObject({ status: 200, result: [] });
    expect((await get('/zones', bearer('one-zone'))).result).toMatchObject([{ name: 'example.org' }]);
    expect((await get(`${zonePath('example.com')}/dns_records`, bearer('one-zone'))).code).toBe(9109);
    expect(requests.map(({ token }) => token)).toEqual(['dns', 'one', 'one']);
  });

  test('an account token verifies on the account route alone', async () => {
    const { get, accountPath } = await open({ tokens: { write: 'cfat_abc' } });
    expect(await get('/user/tokens/verify')).toMatchObject({ status: 401, code: 1000 });
    expect((await get(`${accountPath}/tokens/verify`)).result.status).toBe('active');
  });

  test('the read token opens secrets', async () => {
    const { get, accountPath, zonePath, readToken } = await open();
    for (const path of [
      `${accountPath}/secondary_dns/tsigs`,
      `${accountPath}/r2/buckets/db-backups/objects/a/b.sql`,
      `${zonePath('example.com')}/settings/zaraz/config`,
    ]) {
      expect((await get(path, bearer(readToken))).text).toContain(PLANTED_SECRET);
    }
  });
});

test('bad routes, ids and bodies get error envelopes', async () => {
  const { get, send } = await open();
  expect((await get('/nowhere')).code).toBe(7000);
  expect((await get('/zones/example.com/dns_records')).code).toBe(7003);
  expect((await get(`/accounts/${'0'.repeat(32)}/r2/buckets`)).code).toBe(9109);
  expect((await send('POST', '/zones', '{"name":')).code).toBe(6007);
});

describe('rate limits', () => {
  test("one call too many locks all of a user's tokens out for the whole window", async () => {
    let time = NOW;
    const owned = { name: 'owned', value: 'cfat_owned', scopes: ['account:read'] };
    const tokens = { extra: [owned] };
    const { get, readToken } = await open({ now: () => time, rateLimits: { requests: 2 }, tokens });
    const { headers } = await get('/accounts');
    expect(headers.get('ratelimit')).toBe('"default";r=1;t=150');
    expect(headers.get('ratelimit-policy')).toBe('"default";q=2;w=300');
    await get('/accounts');
    expect(await get('/accounts')).toMatchObject({ status: 429, code: 971 });
    expect((await get('/accounts', bearer(readToken))).status).toBe(429);
    expect((await get('/accounts', bearer(owned.value))).status).toBe(200);

    time += 299_000;
    expect((await get('/accounts')).headers.get('retry-after')).toBe('1');
    time += 1000;
    expect((await get('/accounts')).status).toBe(200);
  });

  test('GraphQL has a smaller budget, whose end is an HTTP 200', async () => {
    const { get, graphql } = await open({ rateLimits: { graphql: 1 } });
    const query = '{ viewer { accounts { accountTag } } }';
    expect((await graphql(query)).errors).toBeNull();
    expect(await graphql(query)).toMatchObject({ status: 200, errors: [{ message: expect.stringMatching(/budget/) }] });
    expect((await get('/accounts')).headers.get('ratelimit')).toMatch(/r=1197;/);
  });
});

describe('intercept', () => {
  test('an answer given first leaves no effect, until the interceptor is removed', async () => {
    const { send, intercept, zonePath, requests } = await open();
    const path = `${zonePath('example.com')}/dns_records`;
    const remove = intercept(() => failure(503, 10_000, 'Unavailable'));
    await send('POST', path, record);
    remove();
    await send('POST', `${path}?a=1`, record);
    expect(requests).toMatchObject([{ status: 503 }, { path, query: { a: '1' }, body: record, status: 200 }]);
  });

  test('a connection can be dropped after the write is committed', async () => {
    const { send, intercept, zonePath, account, requests } = await open();
    intercept(async (_request, proceed) => {
      await proceed();
      return 'drop';
    });
    await expect(send('POST', `${zonePath('example.com')}/dns_records`, record)).rejects.toThrow('fetch failed');
    expect(account.zone('example.com').records.at(-1).name).toBe('new.example.com');
    expect(requests[0].status).toBeUndefined();
  });

  test('watching a write does not repeat it', async () => {
    const { send, intercept, zonePath } = await open();
    intercept(async (_request, proceed) => {
      await proceed();
    });
    expect((await send('POST', `${zonePath('example.com')}/dns_records`, record)).status).toBe(200);
  });

  test('closing ends a hanging request', async () => {
    const { get, intercept, close, requests } = await open();
    intercept(() => 'hang');
    const outcome = get('/zones').catch((error) => error.message);
    await expect.poll(() => requests.length).toBe(1);
    await close();
    expect(await outcome).toBe('fetch failed');
  });
});

test('the official client pages through it', async () => {
  const { url, readToken, accountId } = await open();
  const client = new Cloudflare({ baseURL: url, apiToken: readToken, maxRetries: 0 });
  const zones = await Array.fromAsync(client.zones.list({ per_page: 50 }));
  const period = { account_id: accountId, since: '2026-01-01', before: '2027-01-01' };
  expect(zones).toHaveLength(300);
  expect(await Array.fromAsync(client.accounts.logs.audit.list(period))).toHaveLength(260);
  expect(await Array.fromAsync(client.rulesets.list({ zone_id: zones[0].id, per_page: 5 }))).toHaveLength(13);
});

test('as a process, it prints its address', async () => {
  const child = fork(new URL('../main.ts', import.meta.url), {
    env: { DEMO_READ_TOKEN: 'fixed' },
    execArgv: [],
    silent: true,
  });
  onTestFinished(() => void child.kill());
  const { url, readToken } = JSON.parse(String(await once(child.stdout!, 'data')));
  expect(readToken).toBe('fixed');
  expect((await fetch(`${url}/zones`, { headers: bearer('fixed') })).status).toBe(200);
});
