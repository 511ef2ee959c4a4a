import { expect, test } from 'vitest';
import { failure } from '#demo';
import { useDemoAccounts } from '#test/cloudflare/recipes';
import { is } from '../../datasets/declaration.ts';
import { sayRule } from './say.ts';

const start = useDemoAccounts();
const scope = ['example.com'];
const DENIED = failure(403, 10_000, 'Authentication error');

async function withRules(expressions) {
  const { read, demo } = await start();
  const { rules } = demo.account.zone('example.com').rulesets.find(({ phase }) => phase.endsWith('firewall_custom'));
  rules.push(
    ...Object.entries(expressions).map(([description, expression]) => ({ description, expression, action: 'block' })),
  );
  const named = async (...where) =>
    (await read({ of: 'rules', scope, where })).data.items.map(({ description }) => description);
  return { read, demo, named };
}

test('a search by action reads only the rulesets that can have it', async () => {
  const { read } = await start();
  const every = await read({ of: 'rules', scope });
  const blocks = await read({ of: 'rules', scope, where: [is('action', 'block')] });
  const sentences = ({ data }) => data.items.map(({ sentence }) => sentence);
  expect(sentences(blocks)).toEqual(sentences(every).filter((sentence) => sentence.includes('→ block')));
  expect(blocks.calls.length).toBeLessThan(every.calls.length / 2);
});

test('every rule of a zone is listed, with its IP access rules', async () => {
  const { read, demo } = await start();
  const own = demo.account.zone('example.com').rulesets.filter(({ kind }) => kind === 'zone');
  const { data, complete } = await read({ of: 'rules', scope });
  expect([complete, data.total]).toEqual([true, own.flatMap(({ rules }) => rules).length + 4]);
  expect(new Set(data.items.map(({ family }) => family)).size).toBe(11);
  expect(data.items.map(({ sentence }) => sentence)).toEqual(
    expect.arrayContaining([
      '/blog → https://www.example.com/news (301), keeping the query',
      '/api/search* → block: over 100 requests in 1 minute per IP',
      'IP 198.51.100.0/24 → always allow',
      'every request → set the header x-edge: [hidden]',
    ]),
  );
});

test.each([
  [['redirect'], 1],
  [['ipAccess'], 1],
  [['custom', 'managed'], 2],
])('the rules of %s take %i calls', async (families, calls) => {
  const { read, demo } = await start();
  const form = { of: 'rules', scope, where: [is('family', ...families)] };
  await read(form);
  const before = demo.requests.length;
  const { data } = await read(form);
  expect([...new Set(data.items.map(({ family }) => family))]).toEqual(families);
  expect(demo.requests.length - before).toBe(calls);
});

test('a rule is found by a value that its pattern, range, span or list takes in', async () => {
  const { named } = await withRules({
    listed: 'ip.src in $blocked_ips',
    span: 'ip.src in {203.0.113.3..203.0.113.20}',
    abroad: 'ip.src.country ne "KR"',
  });
  const waf = is('family', 'custom', 'ipAccess');
  expect(await named(is('family', 'cache'), is('path', '/api/users'))).toEqual(['bypass-api']);
  expect(await named(is('family', 'cache'), is('path', '/app.js'))).toEqual(['static-assets']);
  expect(await named(waf, is('address', '198.51.100.9'))).toEqual(['office']);
  expect(await named(waf, is('address', '192.0.2.200'))).toEqual(['listed']);
  expect(await named(waf, is('address', '203.0.113.10'))).toEqual(['span']);
  expect(await named(waf, is('address', '203.0.113.21'))).toEqual([]);
  expect(await named(waf, is('country', 'KR'))).toEqual(['abroad']);
});

test('a rule whose list cannot be read is undecided, and not a miss', async () => {
  const { read, demo } = await withRules({ listed: 'ip.src in $blocked_ips' });
  demo.intercept(({ path }) => (path.includes('rules/lists') ? DENIED : undefined));
  const result = await read({ of: 'rules', scope, where: [is('family', 'custom'), is('address', '192.0.2.200')] });
  expect(result).toMatchObject({ complete: false, data: { total: 0, unknown: 1 } });
});

test("a host's rules are all those that do not rule it out", async () => {
  const { read } = await withRules({ api: 'http.host eq "api.example.com"', www: 'http.host eq "www.example.com"' });
  const { data } = await read({ of: 'rules', scope: ['api.example.com'], where: [is('family', 'custom')] });
  expect(data.items.map(({ description }) => description)).toEqual(['block-admin-probes', 'challenge-login', 'api']);
});

test('a denied family is named, and if nothing else was asked for it is the answer', async () => {
  const { read, demo } = await start();
  demo.intercept(({ path }) => (path.includes('access_rules') ? DENIED : undefined));
  const { complete, notices } = await read({ of: 'rules', scope, where: [is('family', 'custom', 'ipAccess')] });
  expect([complete, notices]).toEqual([false, [expect.stringMatching(/IP access rules.*Firewall Services Read/)]]);
  await expect(read({ of: 'rules', scope, where: [is('family', 'ipAccess')] })).rejects.toThrow('lacks permission');
});

test('Page Rules are listed in order, and narrowed by their patterns', async () => {
  const { read } = await start();
  const sentences = async (form) =>
    (await read({ of: 'pageRules', scope, ...form })).data.items.map(({ sentence }) => sentence);
  const [downloads, help] = [
    '*example.com/downloads/* → cache everything',
    'example.com/help → https://example.com/docs (302)',
  ];
  expect(await sentences({})).toEqual([downloads, help]);
  expect(await sentences({ scope: ['www.example.com'] })).toEqual([downloads]);
  expect(await sentences({ where: [is('path', '/help')] })).toEqual([help]);
});

test.each([
  ['set_cache_settings', { cache: true, edge_ttl: { mode: 'override_origin', default: 90 } }, '캐시, 엣지 TTL 90초'],
  [
    'block',
    { characteristics: ['cf.colo.id', 'ip.src'], period: 10, requests_per_period: 5, mitigation_timeout: 600 },
    '차단: IP당 10초에 5건 초과 시, 10분 동안',
  ],
  [
    'redirect',
    { from_value: { target_url: { expression: 'concat("/a", x)' }, status_code: 302 } },
    'concat("/a", x) (302)',
  ],
  // What has no words is shown as Cloudflare gives it.
  [
    'set_cache_settings',
    { edge_ttl: { mode: 'respect_origin', later: 1 } },
    'edge_ttl.mode: respect_origin, edge_ttl.later: 1',
  ],
  ['serve_error', { status_code: 503 }, 'serve_error: status_code: 503'],
])('%s with %j is said in full', (action, parameters, effect) => {
  expect(sayRule({ expression: 'true', action, parameters }, 'ko')).toBe(`모든 요청 → ${effect}`);
});
