import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { success } from '#demo';
import { schemaFaults } from '#test/cloudflare/real-schema';
import { useDemoAccounts } from '#test/cloudflare/recipes';
import { recipes } from './index.ts';

const referenceData = process.env.OPSGATE_REFERENCE_DATA;
const read = (path) => readFileSync(`${referenceData}/cloudflare/${path}`, 'utf8');

describe.skipIf(!referenceData)("against Cloudflare's published schema and recorded replies", () => {
  const start = useDemoAccounts();

  test('every query of every recipe is valid, with its variables', async () => {
    const { ask, demo, read: readForm } = await start();
    const where = [
      { field: 'ray', values: ['8c55d1e2f3a04b97'] },
      { field: 'ip', values: ['203.0.113.0/24'], not: true },
    ];
    await readForm({
      of: 'firewallEvents',
      scope: ['api.example.com'],
      where,
      order: { by: 'time', direction: 'asc' },
    });
    const windowed = recipes.filter(({ name, params }) => 'from' in params.shape && name !== 'audit.recent');
    for (const { name, params } of [...windowed, recipes.find((recipe) => recipe.name === 'r2.storage')!]) {
      const variants = [
        {},
        { zones: 'all', hours: 48 },
        { name: 'media-assets' },
        { zones: 'all', type: 'block' },
        { zones: 'all', type: 'challenge' },
      ];
      if (/^(?:cache|waf|traffic)\.(?!top_zones)/.test(name))
        variants.push({ zone: 'api.example.com', filter: { clientCountryName: 'KR' } });
      for (const interval of ['minute', '5m', '15m', 'day']) variants.push({ interval });
      const before = demo.requests.length;
      for (const variant of variants.filter((one) => params.safeParse(one).success))
        await ask(name, variant, { defaultZone: 'example.com' });
      expect(
        demo.requests.slice(before).map(({ path }) => path),
        name,
      ).toContain('/graphql');
    }

    const bodies = demo.requests.filter(({ path }) => path === '/graphql').map(({ body }) => body);
    expect(schemaFaults(bodies)).toEqual([]);
  });

  /** Asks with one recording standing in for every route that it has, whatever the ids. */
  async function askOn(recording, name, params) {
    const { interactions } = JSON.parse(read(`recorded/${recording}.json`));
    const routeOf = (path) =>
      path
        .replace(/\?.*/, '')
        .replaceAll(/[\da-f]{32}|(?<=buckets\/)[^/]+/g, '*')
        .replace(/phases\/.*/, '*');
    const replyTo = (path) =>
      interactions.find((one) => one.method === 'GET' && routeOf(one.path) === routeOf(path))?.body;
    const { ask, demo } = await start();
    const served = [];
    demo.intercept(({ path, query }) => {
      const recorded = query.name === undefined ? replyTo(path) : undefined;
      if (recorded === undefined) return path.endsWith('/pagerules') ? success([]) : undefined;
      served.push(recorded.result);
      // The recordings were edited by hand, and their counts disagree with their rows.
      return success(recorded.result);
    });
    const outcome = await ask(name, params);
    expect(outcome.complete).toBe(true);
    expect(JSON.stringify(outcome.answer)).not.toMatch(/undefined|NaN|\[object/);
    return { data: outcome.data, recorded: served.at(-1) };
  }
  const zone = { zone: 'example.net' };

  test.each(['cf-terraforming/v4-zone', 'cf-terraforming/v5-zone'])('zones.list on %s', async (recording) => {
    const { data, recorded } = await askOn(recording, 'zones.list', {});
    expect(data.zones.map((row) => [row.zone, row.plan]).sort()).toEqual(
      recorded.map((row) => [row.name, row.plan.legacy_id]).sort(),
    );
  });

  test('zone.status', async () => {
    const { data, recorded } = await askOn('cf-terraforming/v4-record', 'zone.status', zone);
    expect(data.zones).toMatchObject([{ status: recorded.status, name_servers: recorded.name_servers }]);
  });

  test('zone.settings and ssl.mode', async () => {
    const { data, recorded } = await askOn('cf-terraforming/v4-zone_settings_override', 'zone.settings', zone);
    expect(data.settings).toMatchObject(recorded.map(({ id, value }) => ({ id, value })));

    const ssl = recorded.find(({ id }) => id === 'ssl');
    const { ask, demo } = await start();
    demo.intercept(({ path }) => (path.endsWith('/settings/ssl') ? success(ssl) : undefined));
    expect((await ask('ssl.mode', zone)).data.zones).toMatchObject([{ mode: ssl.value }]);
  });

  test.each([
    'cf-terraforming/v4-record',
    'cf-terraforming/v4-record_caa',
    'cf-terraforming/v4-record_txt_spf',
    'cf-terraforming/v5-dns_record',
    'lexicon/list_records_with_no_arguments_should_list_all',
  ])('dns.list on %s', async (recording) => {
    const { data, recorded } = await askOn(recording, 'dns.list', zone);
    expect(data.records).toMatchObject(
      recorded.map(({ name, type, content }) => ({ name, type, content: content ?? '0 issuewild example.com' })),
    );
  });

  test.each(['v4-certificate_pack_acm', 'v5-certificate_pack'])('certificates on %s', async (recording) => {
    const pending = [{ status: 'initializing', expires_on: null }];
    expect((await askOn(`cf-terraforming/${recording}`, 'ssl.certificates', zone)).data.certificates).toMatchObject(
      pending,
    );
    expect((await askOn(`cf-terraforming/${recording}`, 'ssl.expiring', zone)).data.not_active).toMatchObject(pending);
  });

  test.each([
    ['ruleset', 'rules.list'],
    ['ruleset_zone', 'rules.list'],
    ['ruleset_zone_http_ratelimit', 'rules.list'],
    ['ruleset_zone_http_request_firewall_custom', 'rules.list'],
    ['ruleset_zone_http_request_firewall_managed', 'rules.list'],
    ['ruleset_zone_http_request_late_transform', 'rules.list'],
    ['ruleset_zone_no_configuration', 'rules.list'],
    ['ruleset_zone_rewrite_to_empty_query_parameter', 'rules.list'],
    ['ruleset_http_request_cache_settings', 'cache.rules'],
  ])('%s through %s', async (recording, name) => {
    const { data, recorded } = await askOn(`cf-terraforming/v5-${recording}`, name, zone);
    expect(data.rules).toMatchObject((recorded.rules ?? []).map(({ expression, action }) => ({ expression, action })));
  });

  test('Page Rules', async () => {
    const { data, recorded } = await askOn('cf-terraforming/v5-page_rule', 'rules.list', { ...zone, type: 'page' });
    expect(data.rules.map(({ expression }) => expression)).toEqual(
      recorded.map(({ targets }) => targets[0].constraint.value),
    );
  });

  test('R2 buckets and their domains', async () => {
    const buckets = await askOn('cf-terraforming/v5-r2_bucket', 'r2.buckets', {});
    expect(buckets.data.buckets).toMatchObject(buckets.recorded.buckets.map(({ name }) => ({ name })));
    const { data, recorded } = await askOn('cf-terraforming/v5-r2_custom_domain', 'r2.domains', { name: 'avatars' });
    expect(data.domains).toMatchObject(recorded.domains.map(({ domain, status }) => ({ domain, ...status })));
  });
});
