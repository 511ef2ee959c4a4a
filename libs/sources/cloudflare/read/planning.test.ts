import { describe, expect, test } from 'vitest';
import { Pause } from '#libs/sandbox';
import { useCloudflareWriter } from '#test/cloudflare/writer';

const start = useCloudflareWriter();

const RECORDS = 'Z/dns_records';
const record = { type: 'A', name: 'new', content: '192.0.2.1' };
const CACHE = 'Z/rulesets/phases/http_request_cache_settings/entrypoint';
const rulesetOf = (demo, wanted) => demo.account.zone('example.com').rulesets.find(({ phase }) => phase === wanted);

test('records are taken as models write them, and as Cloudflare does', async () => {
  const { step, apply } = await start();
  const srv = { priority: 1, weight: 5, port: 443, target: 'a.example.net' };
  for (const [body, expected] of [
    [
      { type: 'a', name: 'One.Example.COM.', content: ' 192.0.2.1', ttl: '300' },
      { type: 'A', name: 'one.example.com', ttl: 300 },
    ],
    [
      { type: 'aaaa', name: '42', content: '2001:DB8:0::0025', ttl: 'auto' },
      { name: '42.example.com', content: '2001:db8::25' },
    ],
    [
      { type: 'CNAME', name: '*.two', content: '@', proxied: true, ttl: 60 },
      { content: 'example.com', ttl: 1 },
    ],
    [
      { type: 'MX', name: '@', content: '5 MX.example.net.', proxied: false },
      { priority: 5, content: 'mx.example.net' },
    ],
    [{ type: 'MX', name: 'm', content: 'mx.example.net', priority: 0 }, { priority: 0 }],
    [{ type: 'CAA', name: '@', data: { tag: 'issue', value: 'pki.goog' } }, { content: '0 issue "pki.goog"' }],
    [{ type: 'SRV', name: '_a._tcp', content: '5 443 a.example.net', priority: 1 }, { data: srv }],
    [
      { type: 'SRV', data: { ...srv, service: '_b', proto: '_tcp', name: 'example.com' } },
      { name: '_b._tcp.example.com' },
    ],
    [
      JSON.stringify({ type: 'TXT', name: '한글', content: 'a "b"' }),
      { name: 'xn--bj0bj06e.example.com', content: 'a "b"' },
    ],
  ]) {
    const planned = await step('POST', RECORDS, body);
    expect((await apply(planned)).responses).toMatchObject([{ result: expected }]);
    expect((await apply(planned)).responses, 'in place').toEqual([]);
  }
});

test('a mistake is refused by name, and what no setting allows is refused for good', async () => {
  const { demo, program, writes } = await start();
  const { request, call, evidence } = program();
  const rules = (phase) => `Z/rulesets/${rulesetOf(demo, phase).id}/rules`;
  const cacheRule = { expression: 'true', action: 'set_cache_settings', action_parameters: { cache: true } };
  const [MISTAKE, FORBIDDEN] = ['call_malformed', 'call_forbidden'];
  const cases = [
    [MISTAKE, 'colour', 'POST', RECORDS, { ...record, colour: 'red' }],
    [MISTAKE, 'force', 'POST', RECORDS, record, { force: true }],
    [MISTAKE, 'not in the zone', 'POST', RECORDS, { ...record, name: 'www.example.org' }],
    [MISTAKE, 'needs a priority', 'POST', RECORDS, { type: 'MX', name: '@', content: 'mx.example.net' }],
    [MISTAKE, 'IPv4', 'POST', RECORDS, { ...record, content: 'example.net' }],
    [MISTAKE, 'IPv6', 'POST', RECORDS, { ...record, type: 'AAAA' }],
    [MISTAKE, 'No zone has the id', 'POST', '/zones/0a1/dns_records', record],
    [MISTAKE, 'not an account', 'POST', '/accounts/0a1/r2/buckets', { name: 'new' }],
    [MISTAKE, 'registered domain', 'POST', '/zones', { name: 'a.example.com' }],
    [MISTAKE, 'forever', 'POST', `${CACHE}/rules`, { ...cacheRule, action_parameters: { edge_ttl: { forever: 1 } } }],
    [MISTAKE, 'waf:updateRules', 'POST', rules('http_request_firewall_custom'), cacheRule],
    [
      MISTAKE,
      'one call for each',
      'POST',
      'Z/rulesets',
      { phase: 'http_request_cache_settings', rules: [cacheRule, cacheRule] },
    ],
    [FORBIDDEN, 'other rules', 'POST', rules('http_config_settings'), cacheRule],
    [FORBIDDEN, 'other rules', 'POST', 'Z/rulesets', { phase: 'http_ratelimit', rules: [cacheRule] }],
    [FORBIDDEN, 'Add one rule with', 'PUT', CACHE, { rules: [cacheRule] }],
    [FORBIDDEN, 'exact URLs', 'POST', 'Z/purge_cache', { purge_everything: true }],
    [FORBIDDEN, 'exact URLs', 'POST', 'Z/purge_cache', { files: ['https://example.com/a'], hosts: ['example.com'] }],
    [FORBIDDEN, 'exact URLs', 'POST', 'Z/purge_cache', { files: [{ url: 'https://example.com/*' }] }],
    [FORBIDDEN, 'not one of the changes', 'POST', `${RECORDS}/batch`, {}],
    [FORBIDDEN, 'never deletes', 'DELETE', `${RECORDS}/0a1`],
  ];
  for (const [code, words, ...args] of cases) {
    await expect(request(...args), words).rejects.toMatchObject({ code, message: expect.stringContaining(words) });
  }
  await expect(call('request', { method: 'POST', path: '/zones', body: {}, headers: {} })).rejects.toThrow('headers');
  expect(evidence().calls.filter(({ outcome }) => outcome === 'refused')).toHaveLength(cases.length + 1);
  expect(writes()).toEqual([]);
});

test("a rule is the action of its ruleset's real phase, which the policy may have off", async () => {
  const { demo, program } = await start();
  const { id, rules } = rulesetOf(demo, 'http_request_firewall_custom');
  for (const body of [{ enabled: false }, { action: 'set_cache_settings' }]) {
    const edit = program({}).request('PATCH', `Z/rulesets/${id}/rules/${rules[0].id}`, body);
    await expect(edit).rejects.toMatchObject({ code: 'action_forbidden' });
  }
});

describe('a round', () => {
  test('goes on through 25 zones that are each looked up, checked and written', async () => {
    const { demo, program } = await start({ zones: 25 });
    const { call, request, evidence } = program();
    for (const { name } of demo.account.zones) {
      const path = `/zones/${(await call('zone', name)).id}/dns_records`;
      await call('list', path);
      await request('POST', path, record);
    }
    expect(evidence().calls.filter(({ outcome }) => outcome === 'planned')).toHaveLength(25);
  });

  test('pauses only for what a planned write would change', async () => {
    const { demo, program } = await start();
    const { request, call } = program();
    const { id, rules } = rulesetOf(demo, 'http_request_cache_settings');
    const edit = (rule) => request('PATCH', `Z/rulesets/${id}/rules/${rule.id}`, { enabled: false });
    await request('POST', '/zones', { name: 'fresh.example' });
    await request('POST', RECORDS, record);
    await request('POST', 'A/r2/buckets', { name: 'fresh' });
    await edit(rules[0]);

    await edit(rules[1]);
    await call('zone', 'example.org');
    await request('GET', RECORDS, undefined, { name: 'other.example.com' });
    await request('GET', RECORDS, undefined, { type: 'MX' });
    await request('GET', 'A/r2/buckets/sandbox');
    await request('GET', 'Z/rulesets/phases/http_request_origin/entrypoint');
    for (const dependent of [
      () => request('GET', RECORDS),
      () => request('GET', RECORDS, undefined, { name: { exact: 'NEW.example.com' }, type: 'a' }),
      () => request('GET', RECORDS, undefined, { name: 'other.example.com', proxied: false, match: 'any' }),
      () => request('POST', RECORDS, { ...record, name: 'new.example.com' }),
      () => request('GET', 'A/r2/buckets'),
      () => request('GET', CACHE),
      () => edit(rules[0]),
      () => call('list', '/zones'),
      () => call('zone', 'www.fresh.example'),
    ]) {
      await expect(dependent(), String(dependent)).rejects.toBeInstanceOf(Pause);
    }
  });
});

describe('recipes', () => {
  test('plan a bucket and a record', async () => {
    const { program, apply } = await start();
    const { session } = program();
    const planned = [
      ...(await session.planRecipe('r2.create', { name: 'Tmp-Uploads' })),
      ...(await session.planRecipe('dns.create', { name: 'ipv6.EXAMPLE.org', type: 'aaaa', content: '2001:db8::25' })),
    ];
    expect((await apply(...planned.map(({ step }) => step))).previews).toMatchObject([
      { after: { name: 'tmp-uploads' } },
      { zone: 'example.org', after: { name: 'ipv6.example.org', type: 'AAAA' } },
    ]);
  });

  test("group a purge by zone, and split it at the plan's limit", async () => {
    const { demo, program, apply } = await start();
    const many = (host) => Array.from({ length: 150 }, (_, index) => `https://${host}/${index}?v=3&lang=en`);
    const urls = [...many('www.example.net'), ...many('example.com'), 'WWW.example.net/0?v=3&lang=en#top'];
    await apply(...(await program().session.planRecipe('cache.purge', { urls })).map(({ step }) => step));
    const sizes = (name) => demo.account.zone(name).purges.map(({ files }) => files.length);
    expect([sizes('example.net'), sizes('example.com')]).toEqual([[100, 50], [150]]);
  });

  test.each([
    ['pending', 'example.com'],
    ['moved', 'example.com'],
    ['active', 'eu.example.com'],
  ])('purge a URL of a child zone that is %s in %s', async (status, zone) => {
    const { demo, program, apply } = await start();
    Object.assign(demo.account.zone('no-traffic.example'), { name: 'eu.example.com', status });
    const urls = ['https://img.eu.example.com/a.js'];
    await apply(...(await program().session.planRecipe('cache.purge', { urls })).map(({ step }) => step));
    expect(demo.account.zone(zone).purges).toMatchObject([{ files: urls }]);
  });

  test('never guess, and never take the default zone', async () => {
    const { open } = await start({ second: {} });
    const { session } = open({ actions: {}, defaultZone: 'example.com' });
    for (const [name, params, failure] of [
      ['dns.create', record, 'clarify'],
      ['dns.create', { ...record, name: 'a.example.com', zone: 'example.org' }, 'clarify'],
      ['dns.create', { name: 'example.com', type: 'MX', content: 'mx.example.net' }, 'clarify'],
      ['dns.create', { ...record, name: 'a.example.com', proxied: true, ttl: 300 }, 'clarify'],
      ['cache.purge', { urls: ['/app.js'] }, 'clarify'],
      ['cache.purge', { urls: ['https://example.com/*'] }, 'refused'],
      ['r2.create', { name: 'which-account' }, 'clarify'],
    ]) {
      await expect(session.planRecipe(name, params), JSON.stringify(params)).rejects.toMatchObject({ failure });
    }
    await expect(open().session.planRecipe('r2.create', { name: 'new' })).rejects.toThrow('may only read');
  });
});
