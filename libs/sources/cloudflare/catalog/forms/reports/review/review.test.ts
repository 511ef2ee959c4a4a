import { describe, expect, test } from 'vitest';
import { CloudflarePolicy } from '../../../policy.ts';
import { UNLIMITED, useCloudflareReader } from '#test/cloudflare/reader';
import { fetchSites } from '../../resources/site.ts';
import { checks } from './checks/index.ts';
import { noteGaps } from './gaps.ts';
import { runChecks } from './scan.ts';

const start = useCloudflareReader();
const MAIL = ['mx', 'spf', 'dkim', 'dmarc'];
const DENIED = { status: 403, body: { success: false, errors: [{ code: 10_000, message: 'Authentication error' }] } };

/** A small account without the zone of 600 records. Each review is asked for a second after the last. */
async function setUp({ acceptedFindings = [], zones = 7 } = {}) {
  const system = await start({ zones, rateLimits: false, policy: { ...UNLIMITED, acceptedFindings } });
  const { account } = system.demo;
  account.zone('many-records.example').records = [];
  let clock = Date.now();

  async function review(form = {}, { asOf = new Date((clock += 1_000)).toISOString(), ...overrides } = {}) {
    const { session, evidence, progress } = system.open({ asOf, ...overrides });
    const result = await session.readForm({ of: 'review', ...form });
    return { ...result, ...result.data, ...evidence(), progress };
  }
  /** Replaces a zone's records with lines such as `www CNAME gone.example.net proxied`. */
  function setRecords(name, ...lines) {
    const zone = account.zone(name);
    zone.records = lines.map((line, index) => {
      const [, host, type, content, proxied] = /^(\S+) (\S+) (.*?)( proxied)?$/.exec(line);
      const full = host === '@' ? name : `${host}.${name}`;
      return { id: `r${index}`, name: full, type, content, proxied: !!proxied, ttl: 1, tags: [], priority: 10 };
    });
  }
  const deny = (zone, route) =>
    system.demo.intercept((request, next) =>
      request.path === `/zones/${account.zone(zone).id}/${route}` ? DENIED : next(),
    );
  return { ...system, account, review, setRecords, deny };
}

const byName = (a, b) => a.localeCompare(b);
const zonesWith = (findings, check) =>
  [...new Set(findings.filter((finding) => finding.check === check).map(({ zone }) => zone))].sort(byName);
const texts = ({ findings }) => findings.map(({ text }) => text);
const exported = ({ answer }) =>
  answer.exported.map(({ columns, rows }) => [columns.map(({ label }) => label), ...rows]);
const fresh = ({ findings }) => findings.filter((each) => each.new).map(({ check, zone }) => `${check} ${zone}`);

test('the review finds what plain conditions on the account find, in about four calls a zone', async () => {
  const { review, account, demo } = await setUp({ zones: 24 });
  account.zone('example.net').settings.development_mode.value = 'on';
  account.zone('example.org').settings.security_level.value = 'under_attack';
  const { findings, coverage, complete, progress, answer } = await review();

  const setting =
    (id, ...values) =>
    (zone) =>
      values.includes(zone.settings[id].value);
  const has = (zone, text) => zone.records.some(({ content }) => content.includes(text));
  const expiresSoon = ({ expires_on }) => Date.parse(expires_on) < Date.now() + 30 * 86_400_000;
  const plain = {
    certificates: (zone) =>
      zone.status === 'active' &&
      (zone.certificatePacks.some(({ status }) => status !== 'active') || zone.customCertificates.some(expiresSoon)),
    sslMode: setting('ssl', 'off', 'flexible'),
    minTls: setting('min_tls_version', '1.0', '1.1'),
    alwaysHttps: setting('always_use_https', 'off'),
    developmentMode: setting('development_mode', 'on'),
    underAttack: setting('security_level', 'under_attack'),
    status: (zone) => zone.paused || zone.status !== 'active',
    dnssec: (zone) => zone.status === 'active' && !zone.dnssec,
    spf: (zone) => !has(zone, 'v=spf1'),
    dmarc: (zone) => !has(zone, 'p=reject') && !has(zone, 'p=quarantine'),
  };
  for (const [check, holds] of Object.entries(plain)) {
    const expected = account.zones.filter(holds).map(({ name }) => name);
    expect(expected, check).not.toEqual([]);
    expect(zonesWith(findings, check), check).toEqual(expected.sort(byName));
  }
  expect([...new Set(findings.map(({ severity }) => severity))]).toEqual(['high', 'medium', 'low']);
  expect(answer.tables[0].rows).toHaveLength(findings.length);
  expect([coverage.read.length, complete, progress.at(-1).en]).toEqual([24, true, 'Reviewed 24 of 24 zones…']);
  expect(demo.requests.length).toBeLessThan(24 * 4.3);
});

test('a CNAME dangles only if a resolver would find nothing in our zones', async () => {
  const { review, setRecords, account, deny } = await setUp();
  account.zone('no-traffic.example').type = 'partial';
  account.zone('many-records.example').status = 'pending';
  const targets = {
    missing: 'gone.example.net.',
    chain: 'missing.example.net',
    loop: 'loop.example.net',
    abroad: 'gone.example.com',
    shadowed: 'a.host.wild.example.net',
    fine1: 'HOST.wild.example.net',
    fine2: 'a.b.wild.example.net',
    fine3: 'x.lab.example.net',
    fine4: 'x.preview.example.com',
    fine5: 'gone.no-traffic.example',
    fine6: 'gone.many-records.example',
    fine7: 'gone.notexample.net',
    'fine8.lab': 'gone.example.net',
    unread: 'gone.example.org',
  };
  const aliases = Object.entries(targets).map(([host, target]) => `${host} CNAME ${target}`);
  setRecords('example.net', '*.wild A 192.0.2.5', 'host.wild A 192.0.2.6', 'lab NS ns.other.example', ...aliases);
  deny('example.org', 'dns_records');

  const result = await review({ scope: ['example.net'], show: ['danglingCnames'] });
  const hosts = result.findings.map(({ names }) => names[0].split('.')[0]);
  expect(hosts).toEqual(['abroad', 'chain', 'loop', 'missing', 'shadowed']);
  expect(result.complete).toBe(false);
  expect(result.notices).toContainEqual(expect.stringContaining('Only CNAMEs to names in our own zones'));
});

test('an origin is exposed by any record that shows its address', async () => {
  const { review, setRecords } = await setUp();
  setRecords(
    'example.net',
    '@ A 203.0.113.201 proxied',
    '@ A 203.0.113.202',
    'v6 AAAA 2001:db8::201 proxied',
    'app CNAME direct.example.net proxied',
    'direct A 203.0.113.203',
    'ftp AAAA 2001:DB8:0::201',
    'ssh A 203.0.113.202',
    '@ TXT "v=spf1 ip4:203.0.113.201 ip4:203.0.113.0/24 -all"',
    '@ MX v6.example.net',
    'other A 192.0.2.12',
    'unrelated A 203.0.113.204',
    'admin A 203.0.113.205 proxied',
    'www A 203.0.113.205 proxied',
    'blog A 203.0.113.201 proxied',
    'cdn CNAME example.net proxied',
    'old A 203.0.113.205',
    'worker A 192.0.2.1 proxied',
    'parked A 192.0.2.1',
  );
  const { findings } = await review({ show: ['exposedOrigins'] });
  expect(
    findings.filter(({ zone }) => zone === 'example.net').map(({ severity, text }) => `${severity}: ${text}`),
  ).toEqual([
    'high: direct.example.net shows 203.0.113.203, the origin of app.example.net',
    'high: ftp.example.net shows 2001:db8::201, the origin of v6.example.net',
    'high: old.example.net shows 203.0.113.205, the origin of www.example.net and 1 more',
    'high: ssh.example.net shows 203.0.113.202, the origin of example.net and 1 more',
    'high: The MX record of example.net shows 2001:db8::201, the origin of v6.example.net',
    'high: The SPF record of example.net shows 203.0.113.201, the origin of example.net and 2 more',
    'medium: other.example.net shows 192.0.2.12, the origin of a.b.example.com',
  ]);
});

test('a mail check names each fault, says what is fine, and never calls fine what is kept elsewhere', async () => {
  const { review, setRecords, account } = await setUp();
  const sound = { mx: '@ MX mx.other.example', spf: '@ TXT v=spf1 -all', dmarc: '_dmarc TXT v=DMARC1; p=reject' };
  async function check(changes) {
    setRecords('example.net', ...Object.values({ ...sound, ...changes }).flat());
    return review({ scope: ['example.net'], show: MAIL });
  }
  const fine = await check({});
  expect(fine.answer.headline).toBe('No findings in example.net.');
  expect(fine.answer.facts).toContainEqual({ label: '✓ DMARC', value: 'v=DMARC1; p=reject' });
  expect(exported(fine)).toEqual([
    [
      ['Check', 'Zone', 'Result', 'Detail'],
      ['MX', 'example.net', 'Fine', '10 mx.other.example'],
      ['SPF', 'example.net', 'Fine', 'v=spf1 -all'],
      ['DKIM', 'example.net', 'Fine', 'none, and SPF names no sender'],
      ['DMARC', 'example.net', 'Fine', 'v=DMARC1; p=reject'],
    ],
  ]);
  expect(fine.notices).toEqual([]);
  for (const term of ['~Include:a.example -all', 'redirect=a.example'])
    expect((await check({ spf: `@ TXT v=spf1 ${term}` })).notices).toEqual([expect.stringContaining('not read')]);

  const dkim = 's._domainkey TXT v=DKIM1; p=abc';
  for (const [changes, fault] of [
    [{ mx: '@ MX gone.example.net' }, /has no record/],
    [{ spf: [] }, /No SPF/],
    [{ spf: [sound.spf, '@ TXT "v=spf1 " "~all"'] }, /Several SPF/],
    [{ spf: '@ TXT v=spf1 +all', dkim }, /every sender/],
    [{ spf: '@ TXT v=spf1 mx', dkim }, /Rejects no sender/],
    [{ spf: `@ TXT v=spf1 ${'include:a.example '.repeat(11)}-all`, dkim }, /at least 11/],
    [{ spf: '@ TXT v=spf1 redirect=a.example' }, /No DKIM/],
    [{ dmarc: [] }, /No DMARC/],
    [{ dmarc: '_dmarc TXT v=DMARC1; sp=reject' }, /No valid policy/],
    [{ dmarc: '_dmarc TXT v=DMARC1; p=none' }, /only monitors/],
  ])
    expect(texts(await check(changes))).toEqual([expect.stringMatching(fault)]);

  const hosted = await check({ dmarc: '_dmarc CNAME dmarc.other.example' });
  expect(hosted.answer.headline).toBe('No findings in what could be checked of example.net.');
  expect(hosted.answer.facts.map(({ label }) => label)).not.toContain('✓ DMARC');
  expect(exported(hosted)[0].at(-1).slice(0, 3)).toEqual(['DMARC', 'example.net', 'Not checked']);
  account.zone('example.org').type = 'partial';
  const { checks: tallies } = await review({ show: MAIL });
  expect(tallies.every(({ skipped }) => skipped.includes('example.org'))).toBe(true);
});

describe('since the last review', () => {
  test('what is new and what is gone, whatever narrower review or redelivery came between', async () => {
    const { review, account, redis } = await setUp();
    const first = await review();
    expect([first.since, first.findings.every((each) => each.new === null)]).toEqual([null, true]);

    account.zone('example.com').settings.ssl.value = 'off';
    account.zone('example.org').settings.ssl.value = 'strict';
    expect(fresh(await review({ scope: ['example.com'] }))).toEqual(['sslMode example.com']);
    expect(fresh(await review({ show: ['sslMode'] }))).toEqual([]);

    const second = await review();
    expect([second.since, fresh(second)]).toEqual([first.asOf, ['sslMode example.com']]);
    expect(second.gone).toEqual([{ check: 'sslMode', zone: 'example.org', text: expect.stringContaining('Flexible') }]);
    expect((await review({}, { asOf: second.asOf })).answer).toEqual(second.answer);

    const key = `review:whole:${account.zone('example.com').id}`;
    expect((await redis.getBuffer(key)).includes('example')).toBe(false);
    await redis.set(key, 'unreadable');
    expect(fresh(await review())).toEqual([]);
  });

  test('a finding that spans zones is compared only by reviews that read them together', async () => {
    const { review, setRecords } = await setUp();
    const [com, net, org] = ['example.com', 'example.net', 'example.org'];
    async function changes(...scope) {
      const { findings, gone } = await review({ scope, show: ['exposedOrigins'] });
      return [findings.map((each) => each.new), gone.length];
    }
    setRecords(org, 'beta A 203.0.113.7');
    for (const zone of [com, net]) setRecords(zone, 'api A 203.0.113.7 proxied');
    for (const zone of [org, com, net]) await changes(zone);
    expect(await changes(org, com, net)).toEqual([[null], 0]);
    expect(await changes(org)).toEqual([[], 0]);
    expect(await changes(org, com, net)).toEqual([[false], 0]);

    setRecords(com);
    expect(await changes(org, com)).toEqual([[], 0]);
    setRecords(net);
    expect(await changes(org, com, net)).toEqual([[], 1]);
    setRecords(net, 'api A 203.0.113.7 proxied');
    expect(await changes(org, net)).toEqual([[true], 0]);
  });

  test('a last review that covered less is said to have, before "nothing new"', async () => {
    const { review } = await setUp();
    const scope = ['example.com'];
    const lead = async () => (await review({ scope })).answer.paragraphs[0];
    await review({ scope, show: MAIL });
    expect(await lead()).toMatch(/^The last review .* only some of these checks, so 2 findings may be new or old/);
    expect(await lead()).toMatch(/^Since the last review .*: nothing new, and nothing gone\.$/);
  });

  test('what was not read is neither new, nor gone, nor fine', async () => {
    const { review, deny, account } = await setUp();
    const first = await review();
    expect(texts(first)).toContainEqual(expect.stringMatching(/^vpn.example.net .* api.example.com$/));

    const allow = [deny('example.com', 'dns_records'), deny('example.com', 'custom_certificates')];
    const partial = await review();
    expect([partial.gone, fresh(partial), partial.complete]).toEqual([[], [], false]);
    expect(partial.coverage.failed).toEqual(['example.com']);
    expect(partial.answer.headline).toContain('Only 6 of the zones');
    expect(partial.checks.find(({ check }) => check === 'spf').unread).toEqual(['example.com']);

    for (const remove of allow) remove();
    Object.assign(account.zones[4], { id: 'f'.repeat(32), createdOn: new Date(Date.now() + 60_000).toISOString() });
    const after = await review();
    expect([
      after.gone,
      zonesWith(
        after.findings.filter((each) => each.new),
        'dnssec',
      ),
    ]).toEqual([[], [account.zones[4].name]]);
    expect(fresh(after).filter((each) => !each.endsWith(account.zones[4].name))).toEqual([]);
  });
});

test('the policy accepts a finding with a reason, and is told of an entry that accepts nothing', async () => {
  const acceptedFindings = [
    { check: 'dnssec', reason: 'Planned' },
    { check: 'exposedOrigins', zone: 'Example.com', name: 'origin.example.com', reason: 'Behind a firewall' },
    { check: 'sslMode', zone: 'exmaple.org', reason: 'Legacy' },
  ];
  const { review } = await setUp({ acceptedFindings });
  const { findings, accepted, notices } = await review();
  expect(zonesWith(findings, 'dnssec')).toEqual([]);
  expect(zonesWith(findings, 'sslMode')).toContain('example.org');
  expect(accepted.filter(({ check }) => check !== 'dnssec')).toMatchObject([{ reason: 'Behind a firewall' }]);
  expect(notices).toContainEqual(expect.stringMatching(/match nothing.*: sslMode exmaple.org\.$/));

  const misspelt = CloudflarePolicy.safeParse({ acceptedFindings: [{ check: 'dnsec', reason: 'Planned' }] });
  expect(misspelt.error.issues[0].message).toMatch(/Use one of .*dnssec/);
});

test('a review says in words that no zone was checked in full', async () => {
  const { review, deny } = await setUp();
  const scope = ['example.com', 'example.org'];
  for (const zone of scope) deny(zone, 'dns_records');
  expect((await review({ scope })).answer.headline).toMatch(/\. No zone could be checked in full\.$/);
});

test('a review that runs out of time keeps what it has, and names the rest', async () => {
  const { api, demo, account, evidence } = await setUp();
  const { things: sites } = await fetchSites(api, { of: 'review', show: ['sslMode'] }, checks);
  const time = new AbortController();
  demo.intercept((request, next) => (request.path.includes(account.zone('example.org').id) ? 'hang' : next()));
  const run = { ...api.run, progress: ({ en }) => en.startsWith('Reviewed 6') && setImmediate(() => time.abort()) };

  const outcomes = await runChecks({ ...api, run }, sites, ['sslMode'], { isEveryZone: true, until: time.signal });
  noteGaps(api.run, outcomes);
  expect(outcomes.filter(({ state }) => state === 'read')).toHaveLength(6);
  expect(evidence()).toMatchObject({ complete: false, notices: [expect.stringMatching(/example.org. Ask again/)] });
});

test('a review that the rate limit cuts goes on from the snapshot', async () => {
  const { review, demo, account, redis } = await setUp();
  const last = `/zones/${account.zone('example.org').id}/`;
  const limited = { ...DENIED, status: 429, headers: { 'retry-after': '300' } };
  const others = () => demo.requests.filter(({ path, status }) => status && path.endsWith('/settings')).length;
  const lift = demo.intercept(async ({ path }, next) => {
    if (!path.startsWith(last)) return next();
    await expect.poll(others).toBe(6);
    return limited;
  });
  const ask = () => review({ show: ['sslMode', 'minTls'] }, { snapshot: 'reuse' });
  const cut = await ask();
  expect(cut.coverage.failed).toEqual(['example.org']);
  expect(cut.notices).toContainEqual(expect.stringContaining('goes on from there'));

  lift();
  await redis.del((await redis.keys('*limiter:*')).map((key) => key.slice(key.indexOf('limiter:'))));
  const before = demo.requests.length;
  const rest = await ask();
  expect([rest.complete, fresh(rest)]).toEqual([true, []]);
  expect(zonesWith(rest.findings, 'sslMode')).toContain('example.org');
  const perZone = demo.requests.slice(before).filter(({ path }) => path.startsWith('/zones/'));
  expect(perZone.map(({ path }) => path)).toEqual([`${last}settings`]);
});
