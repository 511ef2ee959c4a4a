import { expect, test } from 'vitest';
import { open } from '#test/cloudflare/demo-client';

const phase = 'http_request_cache_settings';
const rule = { action: 'set_cache_settings', expression: 'true', action_parameters: { cache: false } };

async function openCacheRules() {
  const demo = await open({ zones: 3 });
  const rulesets = `${demo.zonePath('example.org')}/rulesets`;
  const entryPoint = `${rulesets}/phases/${phase}/entrypoint`;
  const { result: before } = await demo.get(entryPoint);
  return { ...demo, entryPoint, before, rules: `${rulesets}/${before.id}/rules` };
}

test('a phase has no entry point until one is made, and then only one', async () => {
  const { get, send, zonePath } = await open();
  const rulesets = `${zonePath('example.net')}/rulesets`;
  const body = { name: 'default', kind: 'zone', phase, rules: [rule] };
  expect((await send('POST', rulesets, { ...body, rules: [{}] })).status).toBe(400);
  expect(await get(`${rulesets}/phases/${phase}/entrypoint`)).toMatchObject({ status: 404, code: 10_003 });
  expect((await send('POST', rulesets, body)).result).toMatchObject({ version: '1', rules: [{ enabled: true }] });
  expect((await send('POST', rulesets, body)).code).toBe(20_217);
});

test('a listing has managed rulesets and no rules', async () => {
  const { get, zonePath } = await open();
  const { result } = await get(`${zonePath('example.net')}/rulesets`);
  expect(result.map(({ kind }) => kind)).toContain('managed');
  expect(result.filter((ruleset) => 'rules' in ruleset)).toEqual([]);
});

test('PATCH replaces one rule in place, and a position alone moves it', async () => {
  const { send, before, rules } = await openCacheRules();
  const [first, ...others] = before.rules;
  const { result } = await send('PATCH', `${rules}/${first.id}`, rule);
  const kept = { id: first.id, ref: first.ref, enabled: true, version: '2', last_updated: expect.any(String) };
  expect(result).toMatchObject({ version: '2' });
  expect(result.rules).toEqual([{ ...rule, ...kept }, ...others]);

  expect((await send('PATCH', `${rules}/${first.id}`, { enabled: false })).status).toBe(400);
  const moved = await send('PATCH', `${rules}/${first.id}`, { position: { after: '' } });
  expect(moved.result.rules).toEqual([...others, result.rules[0]]);
});

test('POST appends, DELETE removes, and PUT drops every rule that it omits', async () => {
  const { send, before, rules, entryPoint } = await openCacheRules();
  const added = (await send('POST', rules, rule)).result.rules.at(-1);
  expect((await send('DELETE', `${rules}/${added.id}`)).result.rules).toEqual(before.rules);
  expect((await send('PUT', entryPoint, { rules: [rule] })).result.rules).toHaveLength(1);
  expect((await send('PUT', entryPoint, {})).result).not.toHaveProperty('rules');
  expect((await send('PUT', entryPoint, { rules: Array(26).fill(rule) })).code).toBe(50_001);
});

test.each([
  { action: 'block' },
  { colour: 'red' },
  { action_parameters: { ttl: 60 } },
  { action_parameters: { edge_ttl: { mode: 'override_origin' } } },
  { expression: '(http.host eq "a"' },
  { expression: 'http.host eq "a' },
  { expression: 'http.host eq' },
  { expression: 'path eq "/a"' },
  { expression: 'http.host matches "a.*"' },
])('a cache rule with %j is refused', async (change) => {
  const { send, get, before, rules, entryPoint } = await openCacheRules();
  expect((await send('POST', rules, { ...rule, ...change })).status).toBe(400);
  expect((await get(entryPoint)).result).toEqual(before);
});

test.each([
  String.raw`http.request.uri.path wildcard r"/a/*" and not http.cookie contains "say \"(\""`,
  'ip.src in {192.0.2.0/24 2001:db8::/32} or ip.src eq 2001:db8::a or ip.src in $office',
  'any(lower(http.request.headers.names[*])[*] == "x-debug")',
])('the expression %s is accepted', async (expression) => {
  const { send, rules } = await openCacheRules();
  expect((await send('POST', rules, { ...rule, expression })).errors).toEqual([]);
});

test('every seeded ruleset can be sent back as it was read', async () => {
  const { send, zonePath, account } = await open();
  for (const ruleset of account.zone('example.com').rulesets) {
    const { status } = await send('PUT', `${zonePath('example.com')}/rulesets/${ruleset.id}`, ruleset);
    expect(status, ruleset.phase).toBe(ruleset.kind === 'managed' ? 403 : 200);
  }
});

test('a dry run fails as the write would, and stores nothing', async () => {
  const { send, get, before, rules, entryPoint } = await openCacheRules();
  const first = `${rules}/${before.rules[0].id}`;
  for (const [method, path, body] of [
    ['POST', rules, rule],
    ['PATCH', first, rule],
    ['DELETE', first],
    ['PUT', entryPoint, {}],
    ['DELETE', rules.replace(/\/rules$/, '')],
  ] as const) {
    expect(await send(method, `${path}?dry_run=true`, body)).toMatchObject({ status: 200, result: null });
  }
  expect((await send('POST', `${rules}?dry_run=true`, { ...rule, expression: 'nonsense' })).code).toBe(20_127);
  expect((await send('POST', `${rules}?dry_run=1`, rule)).status).toBe(400);
  expect((await get(entryPoint)).result).toEqual(before);
});

test.each([
  ['example.net', 5, 400],
  ['example.org', 20, 400],
  ['many-records.example', 100, 400],
  ['example.com', 1000, 200],
])('%s holds %i custom rules, and answers %i to one that logs', async (name, most, logStatus) => {
  const { send, zonePath } = await open();
  const put = (count, action) =>
    send('PUT', `${zonePath(name)}/rulesets/phases/http_request_firewall_custom/entrypoint`, {
      rules: Array(count).fill({ action, expression: 'true' }),
    });
  expect((await put(most, 'block')).status).toBe(200);
  expect((await put(most + 1, 'block')).code).toBe(50_001);
  expect((await put(1, 'log')).status).toBe(logStatus);
});

test('a rate limit is held to its plan, and a clause to its grammar', async () => {
  const { send, zonePath } = await open({ zones: 3 });
  const put = async (name, inPhase, expression, ratelimit?) => {
    const path = `${zonePath(name)}/rulesets/phases/${inPhase}/entrypoint`;
    return (await send('PUT', path, { rules: [{ action: 'block', expression, ratelimit }] })).status;
  };
  const usual = {
    characteristics: ['cf.colo.id', 'ip.src'],
    period: 10,
    requests_per_period: 5,
    mitigation_timeout: 10,
  };
  const onFreeAndPro = (expression, changed?) =>
    Promise.all(
      ['example.net', 'example.org'].map((name) => put(name, 'http_ratelimit', expression, { ...usual, ...changed })),
    );
  const path = 'http.request.uri.path eq "/http.host"';
  expect(await onFreeAndPro(path)).toEqual([200, 200]);
  expect(await onFreeAndPro(path, { period: 60 })).toEqual([400, 200]);
  expect(await onFreeAndPro(path, { mitigation_timeout: 600 })).toEqual([400, 200]);
  expect(await onFreeAndPro(path, { period: 11 })).toEqual([400, 400]);
  expect(await onFreeAndPro('http.host eq "a"')).toEqual([400, 200]);
  expect(await onFreeAndPro(`${path} and http.request.timestamp.sec lt 1`)).toEqual([400, 400]);
  for (const wrong of [
    'http.request.timestamp.sec lt NaN',
    'http.request.timestamp.sec lt "1"',
    'ip.src eq 192.0.2.0/24',
  ])
    expect(await put('example.net', 'http_request_firewall_custom', wrong)).toBe(400);
});
