import { describe, expect, test } from 'vitest';
import { useCloudflareWriter } from '#test/cloudflare/writer';
import { namesPaths } from '../../catalog/expressions/expression.ts';

const start = useCloudflareWriter();

const RECORDS = 'Z/dns_records';
const cacheRules = (zone = 'example.com') => `Z(${zone})/rulesets/phases/http_request_cache_settings/entrypoint/rules`;
const rulesOf = (demo, zone = 'example.com') =>
  demo.account.zone(zone).rulesets.find(({ phase }) => phase === 'http_request_cache_settings')?.rules;
const bypass = (path) => ({ expression: `http.request.uri.path eq "${path}"`, action_parameters: { cache: false } });
const a = (name, content = '192.0.2.1') => ({ type: 'A', name, content });
const said = ({ warnings }) => warnings.map(({ en }) => en).join(' ');

test('risk and warnings come from the arguments', async () => {
  const { step, inspect } = await start();
  for (const [path, body, highRisk, words] of [
    [RECORDS, { ...a('new'), proxied: true }, false, /^$/],
    [RECORDS, a('new'), false, 'anyone can look up 192.0.2.1'],
    [RECORDS, a('origin'), false, 'already has: A 192.0.2.10'],
    [RECORDS, a('x.y.preview'), true, 'wildcard *.preview.example.com'],
    [RECORDS, { type: 'NS', name: 'team', content: 'ns.example.net' }, true, 'other name servers'],
    [RECORDS, { type: 'MX', name: '@', content: '5 mx.example.net' }, true, 'receives mail'],
    [RECORDS, { type: 'CAA', name: '@', content: '0 issue "pki.goog"' }, true, 'certificates'],
    [RECORDS, { type: 'TXT', name: '@', content: '"V=spf1 " "-all"' }, true, 'send mail'],
    ['A/r2/buckets/media-assets/domains/custom', { domain: 'cdn.example.com' }, true, /public.*keeps.*media\.example/],
    ['A/r2/buckets/sandbox/domains/custom', { domain: 'cdn.example.com', enabled: false }, false, /^$/],
    [cacheRules(), { expression: 'true', action_parameters: { cache: true } }, true, 'caches everything'],
    [cacheRules(), { expression: 'true', action_parameters: { cache: false } }, false, /^$/],
  ]) {
    const { preview } = await inspect(await step('POST', path, body));
    expect(preview, JSON.stringify(body)).toMatchObject({ highRisk, zone: 'example.com' });
    expect(said(preview)).toMatch(words);
  }
});

test.each([
  ['starts_with(http.request.uri.path, "/img/")', true],
  [
    'http.host eq "a.example.com" and (http.request.uri.path.extension in {"js"} or http.request.uri.path eq "/")',
    true,
  ],
  ['http.request.full_uri wildcard r"https://example.com/img/*"', true],
  ['http.host eq "http.request.uri.path"', false],
  ['starts_with(http.request.uri.path, "/")', false],
  ['http.request.full_uri wildcard "https://example.com/*"', false],
  ['http.request.uri.path matches "^/[a-z]*\\\\w"', false],
  ['not (http.request.uri.path eq "/admin")', false],
  ['http.request.uri.path ne "/admin"', false],
  ['(http.request.uri.path eq "/a") or (true)', false],
])('%s names paths: %s', (expression, expected) => {
  expect(namesPaths(expression)).toBe(expected);
});

test('what Cloudflare would refuse, or quietly not do, gets no card', async () => {
  const { demo, step, inspect, writes } = await start();
  const idOf = (name) => demo.account.zone('example.com').records.find((one) => one.name === name).id;
  const many = Array.from({ length: 101 }, (_, index) => `https://example.net/${index}`);
  for (const [method, path, body, words] of [
    ['POST', RECORDS, a('www'), 'already has the record CNAME'],
    ['POST', RECORDS, { type: 'CNAME', name: 'api', content: 'example.net' }, 'already has the record A'],
    ['POST', RECORDS, a('lab'), 'already has the record NS'],
    ['POST', RECORDS, { ...a('origin', '192.0.2.10'), proxied: true }, 'but with proxied: false'],
    ['POST', RECORDS, { ...a('new', '10.0.0.1'), proxied: true }, 'private address'],
    ['POST', 'Z(example.net)/dns_records', { ...a('new'), ttl: 30 }, 'Enterprise'],
    ['PATCH', `${RECORDS}/${idOf('media.example.com')}`, { ttl: 60 }, 'manages the record'],
    ['PATCH', `${RECORDS}/${idOf('api.example.com')}`, { ttl: 60 }, 'always automatic'],
    ['PATCH', `${RECORDS}/${idOf('api.example.com')}`, { name: 'other' }, 'name and type'],
    ['PATCH', `${RECORDS}/0a1`, { ttl: 60 }, 'no record with the id'],
    ['POST', 'A/r2/buckets', { name: 'media-assets', locationHint: 'oc' }, 'other settings'],
    ['POST', 'A/r2/buckets/nothing/domains/custom', { domain: 'cdn.example.com' }, 'no bucket named'],
    ['POST', 'A/r2/buckets/sandbox/domains/custom', { domain: 'media.example.com' }, 'is in use'],
    ['PUT', 'A/r2/buckets/sandbox/domains/custom/cdn.example.com', { enabled: true }, 'not attached'],
    ['POST', 'Z/purge_cache', { files: ['https://notexample.com/a'] }, 'not in the zone'],
    ['POST', 'Z(example.net)/purge_cache', { files: many }, '100 URLs a call'],
    ['POST', cacheRules(), { expression: 'true' }, 'incomplete'],
    ['POST', cacheRules(), { ...bypass('/a'), position: { index: 9 } }, 'no position 9'],
  ]) {
    await expect(inspect(await step(method, path, body)), JSON.stringify(body)).rejects.toThrow(words);
  }
  expect(writes()).toEqual([]);
});

test("a step's zone, account and phase are read, not believed", async () => {
  const { demo, inspect } = await start();
  const zone = demo.account.zone('example.com');
  const [firewallRule] = zone.rulesets.find(({ phase }) => phase === 'http_request_firewall_custom').rules;
  const claim = (action, args) => inspect({ source: 'cloudflare', instance: 'default', action, args });
  await expect(claim('dns:createRecord', { zoneId: zone.id, record: a('a.example.org') })).rejects.toThrow(
    'not in the zone',
  );
  await expect(claim('dns:createRecord', { zoneId: '0a1', record: a('a.example.org') })).rejects.toThrow(
    /no zone|permission/,
  );
  await expect(claim('r2:createBucket', { accountId: '0a1', bucket: { name: 'new' } })).rejects.toThrow('not set up');
  const edit = { zoneId: zone.id, ruleId: firewallRule.id, rule: { enabled: false } };
  await expect(claim('cache:updateRules', edit)).rejects.toThrow('no cache rule with the id');
  const { id, name } = demo.account.zone('한글.example');
  expect((await claim('dns:createRecord', { zoneId: id, record: a('새.한글.example') })).preview.zone).toBe(name);
});

describe('steps that build on each other', () => {
  test('a bucket, its domains and a record beside one are applied and undone', async () => {
    const { demo, step, apply } = await start();
    const eu = { jurisdiction: 'eu' };
    const { undo, previews } = await apply(
      await step('POST', 'A/r2/buckets', { name: 'media-assets' }, eu),
      await step('POST', 'A/r2/buckets/media-assets/domains/custom', { domain: 'a.example.com' }, eu),
      await step('POST', 'A/r2/buckets/media-assets/domains/custom', { domain: 'b.example.com' }, eu),
      await step('POST', RECORDS, { type: 'TXT', name: 'a', content: 'owner=web' }),
    );
    expect(said(previews[2])).toContain('other domains: a.example.com.');
    await apply(...undo);
    expect(demo.account.buckets.filter(({ name }) => name === 'media-assets')).toMatchObject([
      { jurisdiction: 'default' },
    ]);
  });

  test('a second record of one name is shown beside the first, and a clash between them is refused', async () => {
    const { step, apply, inspect } = await start();
    const first = await step('POST', RECORDS, a('x.preview'));
    const alias = await step('POST', RECORDS, { type: 'CNAME', name: 'x.preview', content: '@' });
    await expect(inspect(alias, [first])).rejects.toThrow('already has');
    const { previews } = await apply(first, await step('POST', RECORDS, a('x.preview', '192.0.2.2')));
    expect(said(previews[1])).toContain('already has: A 192.0.2.1.');
  });

  test('two first rules work on a zone with no ruleset', async () => {
    const { demo, step, apply } = await start();
    const first = (path) =>
      step('POST', 'Z(example.net)/rulesets', {
        name: 'x',
        kind: 'zone',
        phase: 'http_request_cache_settings',
        rules: [bypass(path)],
      });
    expect(rulesOf(demo, 'example.net')).toBeUndefined();
    const { undo } = await apply(await first('/admin'), await first('/cart'));
    expect(rulesOf(demo, 'example.net')).toMatchObject([bypass('/admin'), bypass('/cart')]);
    await apply(...undo);
    expect(rulesOf(demo, 'example.net')).toEqual([]);
  });

  test('our own later edits are undone with what they edited, unless someone wrote between them', async () => {
    const { demo, step, apply, meddle } = await start();
    const { records } = demo.account.zone('example.com');
    const { length } = records;
    const inTurn = async (name, between) => {
      const made = await apply(await step('POST', RECORDS, a(name)));
      const path = `${RECORDS}/${made.responses[0].result.id}`;
      await between?.(path);
      const first = await apply(await step('PATCH', path, { ttl: 60 }));
      const second = await apply(await step('PATCH', path, { ttl: 1 }));
      return [...second.undo, ...first.undo, ...made.undo];
    };
    await apply(...(await inTurn('one')));
    expect(records).toHaveLength(length);
    const meddled = await inTurn('two', (path) => meddle('PATCH', path, { comment: 'mine' }));
    await expect(apply(...meddled)).rejects.toThrow('left alone');
  });
});

describe('editing a rule', () => {
  test('keeps its other fields and the other rules', async () => {
    const { demo, step, apply } = await start();
    const [rule, ...others] = structuredClone(rulesOf(demo));
    const edit = async (action_parameters) =>
      apply(await step('PATCH', `${cacheRules()}/${rule.id}`, { action_parameters }));
    await edit({ edge_ttl: { default: '86400' } });
    const edge_ttl = { mode: 'override_origin', default: 86_400 };
    const edited = {
      ...rule,
      version: '2',
      last_updated: expect.any(String),
      action_parameters: { ...rule.action_parameters, edge_ttl },
    };
    expect(rulesOf(demo)).toEqual([edited, ...others]);

    await edit({ edge_ttl: { mode: 'respect_origin' }, serve_stale: null, browser_ttl: null });
    expect(rulesOf(demo)[0].action_parameters).toEqual({ cache: true, edge_ttl: { mode: 'respect_origin' } });
  });

  test('never shows a secret, and never writes its mask', async () => {
    const { demo, program, step, apply, inspect } = await start();
    const secret = 'any(http.request.headers["x-auth"][*] eq "s3cr3t")';
    rulesOf(demo)[0].expression = secret;
    const [seen] = (await program().request('GET', cacheRules().replace(/\/rules$/, ''))).result.rules;
    const path = `${cacheRules()}/${seen.id}`;

    const { previews, responses, undo } = await apply(await step('PATCH', path, { ...seen, enabled: false }));
    expect(JSON.stringify([previews, responses])).not.toContain('s3cr3t');
    expect(rulesOf(demo)[0]).toMatchObject({ expression: secret, enabled: false });
    expect(JSON.stringify((await apply(...undo)).previews)).not.toContain('s3cr3t');
    expect(rulesOf(demo)[0]).toMatchObject({ expression: secret, enabled: true });

    await expect(inspect(await step('PATCH', path, { expression: `${seen.expression} or ssl` }))).rejects.toThrow(
      'destroy',
    );
    await expect(inspect(await step('POST', cacheRules(), seen))).rejects.toThrow('destroy');
  });
});

describe('undo leaves alone', () => {
  test('a bucket that holds objects, whether or not analytics show them yet', async () => {
    const { demo, step, apply, inspect } = await start();
    const { undo } = await apply(await step('POST', 'A/r2/buckets', { name: 'fresh' }));
    const bucket = demo.account.buckets.at(-1);
    bucket.bytes = 1e9;
    await expect(apply(...undo)).rejects.toThrow(/not empty|holds objects/);
    expect(demo.account.buckets).toContain(bucket);

    const older = new Date(Date.now() - 86_400_000);
    bucket.createdOn = older.toISOString();
    undo[0].args.proof.writtenAt = older.getTime();
    await expect(inspect(undo[0])).rejects.toThrow('holds objects');
  });

  test('a bucket or a domain that someone removed and made again', async () => {
    let later = 0;
    const { demo, step, apply, inspect, meddle } = await start({ now: () => Date.now() + later });
    const domain = { domain: 'a.example.com', zoneId: demo.account.zone('example.com').id, enabled: true };
    for (const [path, body, item] of [
      ['A/r2/buckets', { name: 'fresh' }, 'A/r2/buckets/fresh'],
      ['A/r2/buckets/sandbox/domains/custom', domain, 'A/r2/buckets/sandbox/domains/custom/a.example.com'],
    ]) {
      const { undo } = await apply(await step('POST', path, body));
      later += 60_000;
      await meddle('DELETE', item);
      await meddle('POST', path, body);
      await expect(inspect(undo[0])).rejects.toMatchObject({ code: 'undo_changed' });
    }
  });
});
