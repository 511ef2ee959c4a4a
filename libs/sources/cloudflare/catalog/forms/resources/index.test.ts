import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { failure } from '#demo';
import { shipped } from '#libs/base';
import { useDemoAccounts } from '#test/cloudflare/recipes';
import { resources } from './index.ts';

const start = useDemoAccounts();
const DENIED = failure(403, 10_000, 'Authentication error');
const scope = ['example.com'];

const is = (field, ...values) => ({ field, values });
const lacks = (field) => ({ field, op: 'set', not: true });
const column = ({ items }, field) => items.map((item) => item[field]);

function deny(demo, route: RegExp, zone?: string) {
  const id = zone ? demo.account.zone(zone).id : '';
  demo.intercept(({ path }) => (route.test(path) && path.includes(id) ? DENIED : undefined));
}

function addRecord(demo, zone: string, name: string, type: string, content: string) {
  const { records } = demo.account.zone(zone);
  records.push({ ...records[0], id: `added-${records.length}`, name, type, content, proxied: false });
}

test.each(resources.map((resource) => [resource.name, resource] as const))(
  'every field of %s can be read',
  async (of, { fields }) => {
    const { read } = await start();
    const names = Object.keys(fields);
    for (const show of Map.groupBy(names, (_, index) => Math.floor(index / 20)).values()) {
      const { data, complete } = await read({ of, scope, show });
      expect(Object.keys(data.items[0])).toEqual(expect.arrayContaining(show));
      expect(complete).toBe(true);
    }
  },
);

test('a form about one zone costs at most two calls once the zone is known', async () => {
  const { read, demo } = await start();
  await read({ of: 'zones', scope });
  await read({ of: 'records', scope: ['www.example.com'] });
  for (const form of [
    { of: 'zones', show: ['status', 'plan', 'sslMode', 'minTls', 'hsts', 'http3', 'underAttack', 'browserTtl'] },
    { of: 'zones', show: ['spf', 'dkim', 'dmarc', 'dmarcPolicy', 'dnssec'] },
    { of: 'records', where: [is('type', 'A'), is('proxied', 'off')] },
    { of: 'records', scope: ['www.example.com'] },
    { of: 'certificates', by: ['issuer'] },
  ]) {
    demo.requests.length = 0;
    await read({ scope, ...form });
    expect(demo.requests.length).toBeLessThanOrEqual(2);
  }
});

describe('scope', () => {
  test('a label names its zone, and is asked back if it names several', async () => {
    const { read } = await start();
    expect((await read({ of: 'records', scope: ['no-traffic'] })).form?.scope).toEqual(['no-traffic.example']);
    await expect(read({ of: 'records', scope: ['example'] })).rejects.toMatchObject({
      failure: 'clarify',
      message: 'Which zone do you mean: example.com, example.net, example.org?',
    });
    await expect(read({ of: 'records', scope: ['nothing'] })).rejects.toMatchObject({ code: 'zone_unknown' });
  });

  test('an ending names its zone, and a usual host is in the default zone or else asked back', async () => {
    const { read } = await start();
    expect((await read({ of: 'records', scope: ['.net'] })).form?.scope).toEqual(['example.net']);
    const form = { of: 'records', scope: ['www'] };
    expect((await read(form, { defaultZone: 'example.net' })).form?.scope).toEqual(['www.example.net']);
    await expect(read(form)).rejects.toMatchObject({ code: 'zone_unknown', failure: 'clarify' });
  });

  test('without one, the default zone is read, unless the question is about the fleet', async () => {
    const { read } = await start();
    const scopeOf = async (form) => (await read(form, { defaultZone: 'example.net' })).form?.scope;
    expect(await scopeOf({ of: 'records' })).toEqual(['example.net']);
    expect(await scopeOf({ of: 'records', by: ['zone'] })).toBe('all');
    expect(await scopeOf({ of: 'records', where: [is('content', '203.0.113.7')] })).toBe('all');
    expect(await scopeOf({ of: 'zones' })).toBe('all');
  });
});

describe('zones', () => {
  test.each([
    [{ scope: ['example.net'], show: ['dnssec'] }, 'en', 'DNSSEC is off for example.net.'],
    [{ scope: ['example.net'], where: [is('dnssec', 'on')] }, 'en', 'DNSSEC is off for example.net.'],
    [{ scope, show: ['sslMode'] }, 'ko', 'example.com의 SSL 모드는 Full (strict)입니다.'],
    [{ scope: ['example.net'], show: ['dkim'] }, 'en', 'example.net has no DKIM selector.'],
    [{ where: [is('underAttack', 'on')] }, 'en', 'None of 6 zones has Under Attack mode on.'],
  ] as const)('%j reads as a sentence', async (form, language, headline) => {
    const { read } = await start();
    expect((await read({ of: 'zones', ...form }, { language })).answer.headline).toBe(headline);
  });

  test('a setting is read only from the zones that meet the cheap conditions', async () => {
    const { read, demo } = await start();
    await read({ of: 'zones', where: [is('http3', 'on'), is('plan', 'enterprise')] });
    expect(demo.requests.filter(({ path }) => path.includes('settings'))).toHaveLength(1);
  });

  test('settings are read one by one when the list of them is gone', async () => {
    const { read, demo } = await start();
    demo.intercept(({ path }) =>
      path.endsWith('/settings') ? failure(400, 7000, 'No route for that URI') : undefined,
    );
    const { data, complete } = await read({ of: 'zones', scope, show: ['sslMode', 'minTls'] });
    expect([data.items, complete]).toEqual([[{ zone: 'example.com', sslMode: 'strict', minTls: 1.2 }], true]);
  });

  test('a zone that cannot be read neither has a record nor lacks it', async () => {
    const { read, demo } = await start();
    deny(demo, /dns_records/, 'example.org');
    for (const not of [true, false]) {
      const { data, answer, notices, complete } = await read({ of: 'zones', where: [{ ...lacks('dmarc'), not }] });
      expect(column(data, 'zone')).not.toContain('example.org');
      expect([data.unknown, complete]).toEqual([1, false]);
      expect(answer.headline).toMatch(/of 5 zones .* 1 zone could not be checked\./);
      expect(notices.join()).toContain('DMARC record (example.org)');
    }
  });

  test('when no zone can be read, the denial is the answer', async () => {
    const { read, demo } = await start();
    deny(demo, /dnssec/);
    for (const form of [{ where: [is('dnssec', 'off')] }, { show: ['dnssec'] }, { by: ['dnssec'] }]) {
      await expect(read({ of: 'zones', ...form })).rejects.toMatchObject({ code: 'cloudflare_denied' });
    }
  });

  test('mail records that another provider holds are unknown, and not missing', async () => {
    const { read, demo } = await start();
    const zone = 'no-traffic.example';
    addRecord(demo, zone, `_dmarc.${zone}`, 'CNAME', 'dmarc.vendor.example');
    addRecord(demo, zone, `mail._domainkey.${zone}`, 'CNAME', 'key.vendor.example');
    demo.account.zone('example.net').type = 'partial';
    expect((await read({ of: 'zones', where: [lacks('dmarc')] })).data).toMatchObject({ total: 0, unknown: 2 });
    expect(column((await read({ of: 'zones', scope: [zone], show: ['dkim'] })).data, 'dkim')).toEqual([['mail']]);
  });

  test("a host has its own SPF record, and its zone's DMARC policy for subdomains", async () => {
    const { read, demo } = await start();
    const dmarc = demo.account.zone('example.com').records.find(({ name }) => name.startsWith('_dmarc'))!;
    dmarc.content = '"v=DMARC1; sp=none; p=reject"';
    const { data } = await read({ of: 'zones', scope: ['news.example.com'], show: ['spf', 'dmarcPolicy'] });
    expect(data.items).toEqual([{ zone: 'news.example.com', spf: [], dmarcPolicy: 'none' }]);
    expect(column((await read({ of: 'zones', scope, show: ['dmarcPolicy'] })).data, 'dmarcPolicy')).toEqual(['reject']);
  });
});

describe('records', () => {
  test.each([
    [is('content', '192.0.2.12/31'), ['a.b.example.com', '*.preview.example.com']],
    [is('content', '2001:DB8:0::10'), ['example.com']],
    [is('content', 'Mail.Example.com.'), ['example.com', '_sip._tcp.example.com']],
    [is('content', '*.r2.dev'), ['media.example.com']],
    [is('name', 'www'), ['www.example.com']],
    [{ field: 'content', op: 'startsWith', values: ['v=spf1'] }, ['example.com']],
  ])('are found by %j', async (condition, names) => {
    const { read } = await start();
    expect(column((await read({ of: 'records', scope, where: [condition] })).data, 'name')).toEqual(names);
  });

  test("Cloudflare's filters keep the reply small", async () => {
    const { read, demo } = await start();
    await read({ of: 'records', scope, where: [is('type', 'A'), is('proxied', 'off'), is('content', '192.0.2.10')] });
    expect(demo.requests.at(-1)?.query).toMatchObject({
      type: 'A',
      proxied: 'false',
      'content.contains': '192.0.2.10',
    });
  });

  test('of a host that fail the condition are shown for what they are', async () => {
    const { read } = await start();
    const { data, answer } = await read({ of: 'records', scope: ['mail.example.com'], where: [is('proxied', 'on')] });
    expect(data.items).toEqual([]);
    expect(answer.tables?.[0]?.rows).toEqual([['mail.example.com', 'A', '198.51.100.7', 'off', '1 hour']]);
  });

  test.each([
    ['x.preview.example.com', 'the wildcard *.preview.example.com may answer'],
    ['x.lab.example.com', 'lab.example.com is delegated to ns1.dns-host.example'],
  ])('%s has none, but is not free', async (host, notice) => {
    const { read } = await start();
    const { data, notices } = await read({ of: 'records', scope: [host] });
    expect([data.total, notices]).toEqual([0, [expect.stringContaining(notice)]]);
  });

  test('a zone that cannot be read is not among those without an MX record', async () => {
    const { read, demo } = await start();
    deny(demo, /dns_records/, 'example.org');
    const form = { of: 'records', where: [is('type', 'MX')], by: ['zone'] };
    const { data, answer, complete } = await read({ ...form, having: [is('count', 0)] });
    expect([data.groups, complete]).toEqual([[{ zone: 'no-traffic.example', count: 0 }], false]);
    expect(answer.headline).toBe('1 of 5 zones has no DNS records with type MX. Zone: no-traffic.example.');
    expect((await read({ ...form, count: true })).data.total).toBe(4);
  });
});

describe('certificates', () => {
  const expiring = { field: 'expires', op: 'within', values: ['next 30 days'] };

  test('that need a person come before those that renew themselves', async () => {
    const { read } = await start();
    const { data, answer } = await read({ of: 'certificates', where: [expiring] });
    expect(column(data, 'daysLeft')).toEqual([18, 12, 21]);
    expect(answer.headline).toContain('Auto-renewal: on 2, off 1.');
  });

  test.each([
    ['api.example.com', 2],
    ['a.b.example.com', 0],
    ['x.preview.example.com', 1],
    ['*.example.com', 1],
  ])('%s is covered by %d', async (host, total) => {
    const { read } = await start();
    expect((await read({ of: 'certificates', scope: [host] })).data.total).toBe(total);
  });

  test('one without a date leaves its zone in doubt', async () => {
    const { read, demo } = await start();
    Object.assign(demo.account.zone('no-traffic.example').certificatePacks[0]!, { certificates: [] });
    const { data, answer } = await read({
      of: 'certificates',
      where: [expiring],
      by: ['zone'],
      having: [is('count', 0)],
    });
    expect(data.groups.map(({ zone }) => zone)).not.toContain('no-traffic.example');
    expect(answer.headline).toContain('1 zone could not be checked.');
  });

  test('none is said to need a person only if the uploaded ones were read', async () => {
    const { read, demo } = await start();
    deny(demo, /custom_certificates/);
    const asked = read({ of: 'certificates', scope, where: [is('renews', 'off')] });
    await expect(asked).rejects.toMatchObject({ code: 'cloudflare_denied' });
  });
});

test('the manual names every field', () => {
  const page = readFileSync(shipped('docs/reference/lists.md'), 'utf8');
  const names = resources.flatMap(({ fields }) => Object.keys(fields));
  expect(names.filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});
