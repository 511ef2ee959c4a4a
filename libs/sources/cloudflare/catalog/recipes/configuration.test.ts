import { describe, expect, test } from 'vitest';
import { failure } from '#demo';
import { HOUR, NOW, sum, useDemoAccounts } from '#test/cloudflare/recipes';
import { catalog } from '../index.ts';

const start = useDemoAccounts();
const DENIED = failure(403, 10_000, 'Authentication error');

describe('dns', () => {
  test('lists and counts every record, or one type', async () => {
    const { ask, demo } = await start();
    const zone = 'many-records.example';
    const texts = demo.account.zone(zone).records.filter(({ type }) => type === 'TXT');
    expect((await ask('dns.list', { zone })).data.records).toHaveLength(600);
    expect((await ask('dns.list', { zone, type: 'txt' })).data.total).toBe(texts.length);
    expect((await ask('dns.count', { zone, type: 'TXT' })).data.total).toBe(texts.length);
    expect((await ask('dns.list', { zone, type: 'SRV' })).answer.headline).toBe(
      `No DNS records for ${zone} have type SRV.`,
    );
  });

  test.each([
    [{ name: 'VPN.example.net.' }],
    [{ name: 'vpn', zone: 'example.net' }],
    [{ name: 'https://vpn.example.net/', zone: 'example.net', type: 'A' }],
    [{ name: 'vpn.example.net', zone: 'example.com' }],
  ])('looks up %j', async (params) => {
    const { ask } = await start();
    expect((await ask('dns.lookup', params)).answer.headline).toBe('vpn.example.net: A 203.0.113.7');
  });

  test('a name without the record shows what stands in its place', async () => {
    const { ask } = await start();
    const lookUp = async (params) => (await ask('dns.lookup', params)).data;
    expect(await lookUp({ name: 'www.example.org', type: 'AAAA' })).toMatchObject({
      records: [],
      related: [{ type: 'CNAME' }],
    });
    expect(await lookUp({ name: 'a.b.preview.example.com' })).toMatchObject({
      records: [],
      related: [{ name: '*.preview.example.com' }],
    });
    expect(await lookUp({ name: 'nothing.example.com' })).toMatchObject({ records: [], related: [] });
    expect(await lookUp({ name: '*.preview.example.com' })).toMatchObject({ records: [{ content: '192.0.2.13' }] });
    expect(await lookUp({ name: '@', zone: 'example.com', type: 'MX' })).toMatchObject({
      records: [{ priority: 10 }, { priority: 20 }],
    });
    expect(await lookUp({ name: '_dmarc.example.com' })).toMatchObject({ records: [{ type: 'TXT' }] });
  });

  test.each([
    ['203.0.113.7', '203.0.113.7'],
    ['198.51.100.7', '198.51.100.7'],
    ['2001:DB8:0:0::10', '2001:db8::10'],
    ['Origin.Example.com.', 'origin.example.com'],
  ])('finds what points at %s in every zone', async (typed, content) => {
    const { ask, demo } = await start({ zones: 12 });
    const expected = demo.account.zones
      .flatMap(({ records }) => records)
      .filter((record) => record.content === content);
    const { data } = await ask('dns.pointing_at', { content: typed });
    expect(expected.length).toBeGreaterThan(0);
    expect(data.records.map(({ name }) => name).sort()).toEqual(expected.map(({ name }) => name).sort());
  });
});

test('the list of zones begins with those that are not active', async () => {
  const { ask } = await start({ zones: 60 });
  const { answer } = await ask('zones.list');
  expect(answer.headline).toBe('60 zones. Status: active 56, pending 2, paused 2.');
  expect(answer.tables?.[0]?.rows.findIndex(([, status]) => status === 'active')).toBe(4);
});

test.each([
  ['zones.list', {}, 'zones'],
  ['zone.status', { zone: 'example.com' }, 'zones'],
  ['ssl.mode', { zones: 'all' }, 'zones'],
  ['dns.list', { zone: 'example.com', type: 'mx' }, 'records'],
  ['dns.count', { zone: 'example.com', type: 'TXT' }, 'total'],
  ['dns.lookup', { name: 'www.example.com' }, 'records'],
  ['dns.lookup', { name: 'example.com', type: 'MX' }, 'records'],
  ['dns.lookup', { name: 'www', zones: 'all' }, 'records'],
  ['dns.pointing_at', { content: '203.0.113.7' }, 'records'],
  ['ssl.certificates', { zone: 'example.org' }, 'certificates'],
  ['ssl.expiring', { hours: 336 }, 'certificates'],
])('the form of %s %j finds as much as the recipe', async (name, params, field) => {
  const { ask, read } = await start();
  const found = (await ask(name, params)).data[field];
  const { data } = await read(catalog.presets![name]!(params)!);
  expect(data.total).toBeGreaterThan(0);
  expect(data.total).toBe(found.length ?? found);
});

test('zone settings are read whole or by name', async () => {
  const { ask, demo } = await start();
  const { settings } = demo.account.zone('example.net');
  expect((await ask('zone.settings', { zone: 'example.net' })).data.settings).toHaveLength(
    Object.keys(settings).filter((id) => id !== 'ssl_automatic_mode').length,
  );
  expect((await ask('zone.settings', { zone: 'example.net', name: 'http3' })).data.settings).toEqual([
    { zone: 'example.net', id: 'http3', value: settings.http3?.value },
  ]);
});

describe('certificates', () => {
  test('include pending, failed and uploaded ones', async () => {
    const { ask } = await start();
    const { data } = await ask('ssl.certificates', { zones: ['example.com', 'example.net'] });
    expect(data.certificates.map(({ status }) => status)).toEqual(
      expect.arrayContaining(['pending_validation', 'validation_timed_out']),
    );
    expect(data.certificates).toContainEqual(expect.objectContaining({ type: 'uploaded', days_left: 18 }));
  });

  test('those expiring are found in every zone, beside those that are not active', async () => {
    const { ask, demo } = await start({ zones: 40 });
    const expiries = demo.account.zones
      .flatMap((zone) => [...zone.certificatePacks.flatMap((pack) => pack.certificates), ...zone.customCertificates])
      .map(({ expires_on }) => expires_on)
      .filter((time) => Date.parse(time) > NOW && Date.parse(time) < NOW + 720 * HOUR);
    const { data, answer, complete } = await ask('ssl.expiring');
    expect(answer.headline).toContain('To renew by hand: 1.');
    expect(answer.tables?.[0]).toMatchObject({
      title: 'To renew by hand',
      rows: [expect.arrayContaining(['uploaded'])],
    });
    expect(data.certificates.map((row) => row.expires_on)).toEqual(expiries.sort());
    expect(data.not_active).toContainEqual(
      expect.objectContaining({ zone: 'example.org', status: 'expired', days_left: -9 }),
    );
    expect(complete).toBe(true);
  });
});

describe('rules', () => {
  test('every ruleset and Page Rule of the zone is listed', async () => {
    const { ask, demo } = await start();
    const { rulesets, pageRules } = demo.account.zone('example.com');
    const own = rulesets.filter(({ kind }) => kind !== 'managed');
    const rulesIn = (pattern) =>
      sum(
        own.filter(({ phase }) => pattern.test(phase)),
        ({ rules }) => rules.length,
      );
    expect((await ask('rules.list', { zone: 'example.com' })).data.total).toBe(rulesIn(/./) + pageRules.length);
    expect((await ask('rules.list', { zone: 'example.com', type: 'transform' })).data.total).toBe(rulesIn(/transform/));
    expect((await ask('cache.rules', { zone: 'example.com' })).data.total).toBe(rulesIn(/cache/));
  });

  test('a missing ruleset is no rules, and a denied one is an error', async () => {
    const { ask, demo } = await start();
    demo.account.zone('example.net').rulesets = [];
    const none = await ask('cache.rules', { zone: 'example.net' });
    expect(none).toMatchObject({ complete: true, answer: { headline: 'No cache rules on example.net.' } });

    demo.intercept(({ path }) => (path.includes('rulesets') ? DENIED : undefined));
    await expect(ask('cache.rules', { zone: 'example.net' })).rejects.toMatchObject({ code: 'cloudflare_denied' });
  });

  test('denied Page Rules leave the rest, marked incomplete', async () => {
    const { ask, demo } = await start();
    demo.intercept(({ path }) => (path.endsWith('pagerules') ? DENIED : undefined));
    const { data, complete } = await ask('rules.list', { zone: 'example.com' });
    expect(data.total).toBeGreaterThan(0);
    expect(complete).toBe(false);
  });
});

test('R2 lists follow the cursor and cover the EU', async () => {
  const { ask, demo } = await start();
  const { buckets } = demo.account;
  const { domains } = (await ask('r2.domains')).data;
  expect(domains.map(({ domain }) => domain)).toEqual(['media.example.com', 'files.example.net']);

  buckets.push(...Array.from({ length: 1100 }, (_, number) => ({ ...buckets[0]!, name: `extra-${number}` })));
  const { data } = await ask('r2.buckets');
  expect(data.total).toBe(buckets.length);
  expect(data.buckets).toContainEqual(expect.objectContaining({ name: 'gdpr-exports', jurisdiction: 'eu' }));
});

describe('audit.recent', () => {
  test('an entry of an odd shape loses nothing', async () => {
    const { ask, demo } = await start();
    demo.intercept(async ({ path }, proceed) => {
      if (!path.endsWith('/logs/audit')) return;
      const { result } = (await proceed()).body;
      result[7].resource = { response: [] };
      result[8].actor = [];
    });
    const { data, complete } = await ask('audit.recent', { top: 15 });
    expect(data.entries).toHaveLength(15);
    expect([data.has_more, complete]).toEqual([true, true]);
  });

  test("a period gives all of its entries, and a zone only that zone's", async () => {
    const { ask, demo } = await start();
    const week = demo.account.auditLog.filter(({ time }) => time >= NOW - 168 * HOUR);
    const own = week.filter(({ zone }) => zone?.name === 'example.org');
    expect(own.length).toBeGreaterThan(0);
    expect((await ask('audit.recent', { hours: 168 })).data.entries).toHaveLength(week.length);
    const { data } = await ask('audit.recent', { hours: 168, zone: 'example.org' });
    expect(data.entries.map(({ at }) => Date.parse(at))).toEqual(own.map(({ time }) => time));
  });
});
