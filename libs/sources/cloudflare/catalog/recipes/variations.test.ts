import { describe, expect, test } from 'vitest';
import { failure, success } from '#demo';
import { useDemoAccounts } from '#test/cloudflare/recipes';

const start = useDemoAccounts();
const zone = 'example.com';
const DENIED = failure(403, 10_000, 'Authentication error');
const NO_ROUTE = failure(400, 7000, 'No route for that URI');

const refuse = (demo, pattern, reply) => demo.intercept(({ path }) => (pattern.test(path) ? reply : undefined));
const alter = (demo, pattern, change) =>
  demo.intercept(async ({ path }, proceed) => {
    if (pattern.test(path)) change((await proceed()).body);
  });

describe('a route that is gone', () => {
  test.each([NO_ROUTE, failure(410, 10_015, 'Gone'), failure(400, 1000, 'This endpoint is deprecated')])(
    'without the list of all settings, the main ones are read and called incomplete: $status',
    async (reply) => {
      const { ask, demo } = await start();
      refuse(demo, /\/settings$/, reply);
      const { data, complete } = await ask('zone.settings', { zone });
      expect(data.settings).toContainEqual({ zone, id: 'ssl', value: demo.account.zone(zone).settings.ssl?.value });
      expect(complete).toBe(false);
    },
  );

  test.each([{ top: 15 }, { hours: 168, zones: [zone, 'example.org'] }])(
    'the first version of the audit log gives the same entries for %j',
    async (params) => {
      const { ask, demo } = await start();
      const read = async () => {
        const { data } = await ask('audit.recent', params);
        return [data.has_more, data.entries.map((entry) => ({ ...entry, description: null, actor: null }))];
      };
      const current = await read();
      refuse(demo, /logs\/audit$/, NO_ROUTE);
      expect(await read()).toEqual(current);
    },
  );

  test('a missing ruleset is no rules in other words too, and a missing route is not', async () => {
    const { ask, demo } = await start();
    let reply = failure(404, 10_007, 'Ruleset not found');
    demo.intercept(({ path }) => (path.endsWith('entrypoint') ? reply : undefined));
    expect((await ask('cache.rules', { zone })).data.total).toBe(0);
    reply = failure(404, 7003, 'Could not route to /zones/0/rulesets/phases/http_request_cache_settings/entrypoint');
    await expect(ask('cache.rules', { zone })).rejects.toMatchObject({ code: 'cloudflare_not_found' });
  });
});

describe('a part that is denied is named, and leaves the rest', () => {
  test.each([
    ['zone.overview', /certificate_packs/, { zones: [{ certificate_expires_on: null, status: 'active' }] }],
    ['zone.overview', /dns_records/, { zones: [{ dns_records: null, requests: expect.any(Number) }] }],
    ['ssl.certificates', /custom_certificates/, { scope: { zones: [zone] } }],
  ])('%s without %s', async (name, route, data) => {
    const { ask, demo } = await start();
    refuse(demo, route, DENIED);
    const outcome = await ask(name, { zone });
    expect(outcome).toMatchObject({ data, complete: false });
    expect(outcome.notices.join()).toContain(`(${zone})`);
  });

  test('one phase of rules, though every phase is a failure', async () => {
    const { ask, demo } = await start();
    const { total } = (await ask('rules.list', { zone })).data;
    const { id, rules } = demo.account.zone(zone).rulesets.find(({ phase }) => phase.includes('cache'))!;
    refuse(demo, new RegExp(id), DENIED);
    expect(await ask('rules.list', { zone })).toMatchObject({ complete: false, data: { total: total - rules.length } });

    const other = await start();
    refuse(other.demo, /rulesets\/./, DENIED);
    await expect(other.ask('rules.list', { zone })).rejects.toMatchObject({ code: 'cloudflare_denied' });
  });

  test('EU buckets', async () => {
    const { ask, demo } = await start();
    demo.intercept(({ headers }) => (headers['cf-r2-jurisdiction'] === 'eu' ? DENIED : undefined));
    const { data, complete, notices } = await ask('r2.buckets');
    expect(data.buckets).toContainEqual(expect.objectContaining({ name: 'media-assets' }));
    expect([complete, notices]).toEqual([false, [expect.stringContaining('EU buckets')]]);
  });

  test.each([
    ['a code alone', () => ({ message: 'no', extensions: { code: 'authz' } })],
    ['new words', (id) => ({ message: `zone ${id} is suspended` })],
  ])("one zone's analytics, refused with %s", async (_, errorOf) => {
    const { ask, demo } = await start({ zones: 25 });
    const { id } = demo.account.zone('example.net');
    const refusal = { status: 200, body: { data: null, errors: [errorOf(id)] } };
    demo.intercept(({ body }) => (JSON.stringify(body ?? '').includes(id) ? refusal : undefined));
    expect((await ask('traffic.top_zones')).data.scope.failed).toEqual(['example.net']);
  });
});

test('a connection that DDoS protection closes counts as a block', async () => {
  const { ask, demo } = await start();
  await ask('waf.top_ips', { zone, type: 'block' });
  const [{ action_in }] = demo.requests.at(-1).body.variables.filter0.AND;
  expect(action_in).toEqual(['block', 'connection_close', 'force_connection_close']);
});

describe('fields that are absent or spelt otherwise', () => {
  test.each([
    [100, ['result_info']],
    [120, ['result_info']],
    [120, ['per_page', 'total_pages', 'page']],
  ])('%d zones are all listed without %j', async (zones, fields) => {
    const { ask, demo } = await start({ zones });
    alter(demo, /^\/zones$/, (body) => {
      for (const field of fields) delete (field in body ? body : body.result_info)[field];
    });
    expect(await ask('zones.list')).toMatchObject({ complete: true, data: { total: zones } });
  });

  test('a list that takes no page number is not repeated', async () => {
    const { ask, demo } = await start();
    const packs = Array.from({ length: 50 }, (_, id) => ({ status: 'initializing', hosts: [`${id}.example.net`] }));
    refuse(demo, /certificate_packs/, success(packs));
    expect((await ask('ssl.certificates', { zone: 'example.net' })).data.total).toBe(50);
  });

  test.each([undefined, { name: 'Enterprise Website' }, { legacy_id: 'partners_business' }])(
    'uploaded certificates are found on the plan %j',
    async (plan) => {
      const { ask, demo } = await start();
      alter(demo, /^\/zones$/, ({ result }) => result.forEach((row) => Object.assign(row, { plan })));
      const { data, complete } = await ask('ssl.certificates', { zone });
      expect(data.certificates).toContainEqual(expect.objectContaining({ type: 'uploaded' }));
      expect(complete).toBe(true);
    },
  );

  test('an issuer has one spelling', async () => {
    const { ask } = await start();
    const { certificates } = (await ask('ssl.certificates', { zones: 'all' })).data;
    const spellings = certificates.map(({ issuer }) => issuer).filter((issuer) => /encrypt/i.test(issuer));
    expect([...new Set(spellings)]).toEqual(["Let's Encrypt"]);
  });

  test('an active certificate with no date is not said to be safe', async () => {
    const { ask, demo } = await start();
    refuse(demo, /certificate_packs/, success([{ status: 'active' }]));
    expect((await ask('ssl.expiring', { zone: 'example.net' })).complete).toBe(false);
  });

  test.each([{}, { buckets: null }])('%j is no buckets', async (result) => {
    const { ask, demo } = await start();
    refuse(demo, /r2\/buckets$/, success(result));
    expect(await ask('r2.buckets')).toMatchObject({ complete: true, data: { total: 0 } });
  });

  test('a cut list of sizes makes the total incomplete, and an absent account is a denial', async () => {
    const { ask, demo } = await start();
    let cut = (viewer) => (viewer.accounts[0].rows = Array(10_000).fill(viewer.accounts[0].rows[0]));
    alter(demo, /graphql/, ({ data }) => cut(data.viewer));
    expect((await ask('r2.storage')).complete).toBe(false);
    cut = (viewer) => (viewer.accounts = []);
    await expect(ask('r2.storage')).rejects.toMatchObject({ code: 'cloudflare_denied' });
  });
});

test("two tokens that each reach some of one account's zones cover them all", async () => {
  const { ask, demos } = await start({ zones: 12 }, { zones: 12 });
  expect(demos[0]?.accountId).toBe(demos[1]?.accountId);
  for (const [index, demo] of demos.entries()) demo.account.zones.splice(6 * index, 6);
  expect((await ask('zones.list')).data.total).toBe(12);
  expect((await ask('traffic.top_zones')).data.zones).toHaveLength(12);
});
