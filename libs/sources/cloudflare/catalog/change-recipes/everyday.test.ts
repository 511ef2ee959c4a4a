import { describe, expect, test } from 'vitest';
import { failure } from '#demo';
import { UNLIMITED } from '#test/cloudflare/reader';
import { useCloudflareWriter } from '#test/cloudflare/writer';

const startWriter = useCloudflareWriter();

async function start(setup?) {
  const started = await startWriter(setup);
  async function plan(name, params) {
    const { session, evidence } = started.program();
    const steps = (await session.planRecipe(name, params)).map(({ step }) => step);
    return { steps, notices: evidence().notices.join('\n') };
  }
  const run = async (name, params) => started.apply(...(await plan(name, params)).steps);
  const records = (isMeant) =>
    started.demo.account.zones.flatMap((zone) =>
      zone.records.filter(isMeant).map(({ type, name }) => `${type} ${name}`),
    );
  return { ...started, plan, run, records };
}

describe('dns.update', () => {
  test('edits the records that the words mean, and no others of the name', async () => {
    const { plan, apply, run, records } = await start();
    const { steps, notices } = await plan('dns.update', { name: 'Example.com.', content: '192.0.2.99' });
    await apply(...steps);
    expect(records(({ content }) => content === '192.0.2.99')).toEqual(['A example.com']);
    expect(notices).toContain('AAAA 2001:db8::10');

    await run('dns.update', { name: 'example.com', proxied: false, ttl: 120 });
    expect(records(({ name, ttl }) => name === 'example.com' && ttl === 120)).toEqual([
      'A example.com',
      'AAAA example.com',
    ]);

    const { previews } = await run('dns.update', {
      name: 'example.com',
      from: 'MAIL2.example.com.',
      content: 'mx.example.net',
    });
    expect(previews).toMatchObject([{ after: { type: 'MX', priority: 20, content: 'mx.example.net' } }]);
  });

  test.each([
    ['several such records', { name: 'example.com', type: 'MX', content: 'mx.example.net' }],
    ['several such records', { name: 'example.com', ttl: 300 }],
    ['no record to change', { name: 'nothing.example.com', content: '192.0.2.9' }],
    ['CNAME example.com', { name: 'www.example.com', content: '192.0.2.9' }],
    ['No record of', { name: 'api.example.com', from: '192.0.2.200', content: '192.0.2.9' }],
    ['TXT "v=spf1', { name: 'example.com', type: 'TXT', content: 'site-verify=7d41' }],
    ['automatic TTL', { name: 'api.example.com', ttl: 60 }],
    ['what should change', { name: 'api.example.com' }],
  ])('asks back: %s', async (words, params) => {
    const { plan } = await start();
    await expect(plan('dns.update', params)).rejects.toMatchObject({
      failure: 'clarify',
      message: expect.stringContaining(words),
    });
  });
});

describe('dns.move', () => {
  const move = { from: '203.0.113.7', to: '203.0.113.8' };

  test('moves every exact match in the fleet, names what stays, and undoes whole', async () => {
    const { plan, apply, meddle, records } = await start();
    const add = (type, name, content) => meddle('POST', 'Z/dns_records', { type, name, content });
    await add('A', 'longer.example.com', '203.0.113.70');
    await add('TXT', 'spf.example.com', '"v=spf1 ip4:203.0.113.7 -all"');
    await add('A', 'both.example.com', move.from);
    await add('A', 'both.example.com', move.to);
    const atOld = () => records(({ content }) => content === move.from);
    const before = atOld();

    const { steps, notices } = await plan('dns.move', move);
    const { undo } = await apply(...steps);
    expect(steps.length).toBeGreaterThan(2);
    expect(atOld()).toEqual(['A both.example.com']);
    expect(notices).toMatch(/only mention it.*TXT spf\.example\.com/);
    expect(notices).toMatch(/new value too.*A both\.example\.com/);
    expect(notices).not.toContain('longer');
    await apply(...undo);
    expect(atOld()).toEqual(before);
  });

  test('keeps to a scope, and leaves protected zones out of the fleet', async () => {
    const { plan, demo } = await start({ config: { protectedZones: ['example.net'] } });
    const zonesOf = ({ steps }) => steps.map(({ args }) => args.zoneId);
    const fleet = await plan('dns.move', move);
    expect(zonesOf(fleet)).not.toContain(demo.account.zone('example.net').id);
    expect(fleet.notices).toMatch(/protected.*example\.net/);
    expect(zonesOf(await plan('dns.move', { ...move, scope: ['beta.example.org'] }))).toEqual([
      demo.account.zone('example.org').id,
    ]);
  });

  test('says when there is nothing to move, or the types differ', async () => {
    const { plan } = await start();
    await expect(plan('dns.move', { ...move, from: '203.0.113.254' })).rejects.toThrow('nothing to change');
    await expect(plan('dns.move', { ...move, to: '2001:db8::1' })).rejects.toThrow('different types');
  });
});

describe('zone.set', () => {
  const raise = { setting: 'min_tls_version', value: '1.2', where: [{ field: 'minTls', op: 'under', values: [1.2] }] };
  const versions = (demo) => demo.account.zones.map(({ settings }) => settings.min_tls_version.value);

  test('changes the zones that a list finds, and never lowers the others', async () => {
    const { demo, plan, run } = await start();
    const before = versions(demo);
    const { previews } = await run('zone.set', raise);
    expect(previews).toHaveLength(before.filter((version) => version < '1.2').length);
    expect(versions(demo)).toEqual(before.map((version) => (version === '1.3' ? '1.3' : '1.2')));
    await expect(plan('zone.set', raise)).rejects.toThrow('nothing to change');
  });

  test("mends a review's findings from its Fix buttons, but not the accepted ones", async () => {
    const accepted = { check: 'minTls', zone: 'example.net', reason: 'Old terminals' };
    const { open, run, meddle } = await start({ policy: { ...UNLIMITED, acceptedFindings: [accepted] } });
    await meddle('PATCH', 'Z(example.net)/settings/min_tls_version', { value: '1.0' });
    const review = () => open().session.readForm({ of: 'review', show: ['minTls', 'alwaysHttps', 'sslMode'] });
    const { offers } = await review();
    expect(offers).toHaveLength(2);
    for (const { recipe } of offers) await run(recipe.name, recipe.params);
    const { data } = await review();
    expect(new Set(data.findings.map(({ check }) => check))).toEqual(new Set(['sslMode']));
    expect(data.accepted).toMatchObject([{ zone: 'example.net' }]);
  });

  test('asks for a zone, and does not take a host for one', async () => {
    const { plan } = await start();
    const http3 = { setting: 'http3', value: 'off' };
    await expect(plan('zone.set', http3)).rejects.toThrow('On which zone?');
    await expect(plan('zone.set', { ...http3, scope: ['www.example.com'] })).rejects.toThrow('a whole zone');
  });

  test('leaves 0-RTT on when TLS 1.3 is asked for', async () => {
    const { meddle, run } = await start();
    await meddle('PATCH', 'Z/settings/tls_1_3', { value: 'zrt' });
    expect((await run('zone.set', { setting: 'tls_1_3', value: 'on', scope: ['example.com'] })).undo).toEqual([]);
  });

  test.each([
    ['zone.set', raise],
    ['dns.move', { from: '203.0.113.7', to: '203.0.113.8' }],
  ])('%s plans nothing if one zone cannot be read', async (name, params) => {
    const { demo, plan } = await start();
    const { id } = demo.account.zones.at(-1);
    demo.intercept(({ path }) => (path.startsWith(`/zones/${id}/`) ? failure(403, 9109, 'Unauthorized') : undefined));
    await expect(plan(name, params)).rejects.toMatchObject({ code: 'targets_incomplete' });
  });
});

describe('redirect.create', () => {
  const SHOP = 'http.host eq "www.example.com"';
  test.each([
    [
      'www.example.com/sale',
      '/event#top',
      `${SHOP} and http.request.uri.path eq "/sale"`,
      'https://www.example.com/event#top',
    ],
    ['https://WWW.example.com/', 'example.org/a', `${SHOP} and http.request.uri.path eq "/"`, 'https://example.org/a'],
    ['www.example.com', 'example.org', SHOP, 'concat("https://example.org", http.request.uri.path)'],
    ['www.example.com', 'example.org/closed', SHOP, 'https://example.org/closed'],
    [
      'www.example.com/old/*',
      'example.org/new/*',
      `${SHOP} and starts_with(http.request.uri.path, "/old/")`,
      'concat("https://example.org/new/", substring(http.request.uri.path, 5))',
    ],
    [
      'www.example.com/세일"',
      '/a',
      `${SHOP} and http.request.uri.path eq "/%EC%84%B8%EC%9D%BC%22"`,
      'https://www.example.com/a',
    ],
  ])('from %s to %s', async (from, to, expression, target) => {
    const { run } = await start();
    const [{ after }] = (await run('redirect.create', { from, to })).previews;
    const { status_code, target_url } = after.action_parameters.from_value;
    expect([after.expression, status_code, Object.values(target_url)]).toEqual([expression, 302, [target]]);
  });

  test('refuses a loop, and what a rule would match differently from how it reads', async () => {
    const { plan } = await start();
    for (const [from, to, words] of [
      ['http://example.com', 'https://example.com', 'loop'],
      ['example.com/a/*', '/a/b', 'loop'],
      ['example.com/a?x=1', '/b', 'query string'],
      ['example.com/*/a', '/b', 'may only end it'],
      ['/a', '/b', 'with its host'],
      ['example.com/a', 'javascript:alert(1)', 'with its host'],
    ]) {
      await expect(plan('redirect.create', { from, to }), from).rejects.toThrow(words);
    }
  });
});

describe('cache.purgeScoped', () => {
  test('purges tags and prefixes in their own zones', async () => {
    const { demo, run } = await start();
    const prefixes = ['https://Static.example.org/img/*', 'static.example.org/img/'];
    await run('cache.purgeScoped', { tags: ['product-1'], scope: ['example.com'], prefixes });
    expect(demo.account.zone('example.com').purges).toEqual([{ tags: ['product-1'] }]);
    expect(demo.account.zone('example.org').purges).toEqual([{ prefixes: ['static.example.org/img/'] }]);
  });

  test('never takes a prefix that is the whole host', async () => {
    const { plan, step } = await start();
    for (const path of ['', '/', '/*', '*', '//', '/./', '/a/..', '/%2E', '/%2f', '/\\', '?a']) {
      const prefixes = [`example.com${path}`];
      await expect(plan('cache.purgeScoped', { prefixes }), path).rejects.toThrow('never purges a whole');
      await expect(step('POST', 'Z/purge_cache', { prefixes }), path).rejects.toThrow('never purges a whole');
    }
  });
});

test('a new zone ends with its name servers', async () => {
  const { demo, plan, inspect, operation } = await start();
  const [step] = (await plan('zone.create', { name: 'fresh.example' })).steps;
  const { receipt } = await operation(step).send(await inspect(step));
  expect(receipt.note.en).toContain(receipt.response.result.name_servers.join(', '));
  expect((await inspect(step)).preview.after.name_servers).toEqual(receipt.response.result.name_servers);
  expect(demo.account.zone('fresh.example')).toBeDefined();
});
