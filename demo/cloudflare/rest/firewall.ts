// IP access rules, bot settings and the account's custom lists, which can be read here but not changed.
import type { Zone } from '../account/zones.ts';
import { cursorPage, page } from '../http/listing.ts';
import { found, success, type Reply } from '../http/reply.ts';
import { accountRoute, zoneRoute, type ApiCall, type Route } from '../http/route.ts';
import { seededId } from '../../synthetic/random.ts';

const CREATED = '2024-03-11T08:30:00Z';
const DATES = { created_on: CREATED, modified_on: CREATED };

const ACCESS_RULES = [
  { mode: 'whitelist', target: 'ip_range', value: '198.51.100.0/24', notes: 'office' },
  { mode: 'block', target: 'ip', value: '192.0.2.66', notes: 'scraper' },
  { mode: 'managed_challenge', target: 'asn', value: 'AS64511', notes: '' },
  { mode: 'managed_challenge', target: 'country', value: 'T1', notes: 'tor' },
];

const LISTS = [
  { name: 'office_ips', kind: 'ip', items: [{ ip: '198.51.100.0/24' }, { ip: '2001:db8:5::/48' }] },
  {
    name: 'blocked_ips',
    kind: 'ip',
    items: [{ ip: '192.0.2.128/25' }, { ip: '203.0.113.66' }, { ip: '203.0.113.67' }],
  },
  {
    name: 'old_links',
    kind: 'redirect',
    items: [{ redirect: { source_url: 'example.com/shop', target_url: 'https://example.org/', status_code: 301 } }],
  },
];

function accessRules({ id, name, role }: Zone): object[] {
  return (role === 'com' ? ACCESS_RULES : []).map(({ target, value, ...rule }) => ({
    id: seededId(id, 'access rule', value),
    ...rule,
    configuration: { target, value },
    allowed_modes: ['whitelist', 'block', 'challenge', 'js_challenge', 'managed_challenge'],
    scope: { id, name, type: 'zone' },
    ...DATES,
  }));
}

function showLists({ account }: ApiCall): Reply {
  const rules = account.zones.flatMap(({ rulesets }) => rulesets).flatMap((ruleset) => ruleset.rules);
  return success(
    LISTS.map(({ name, kind, items }) => ({
      id: seededId('list', name),
      name,
      kind,
      num_items: items.length,
      num_referencing_filters: rules.filter(({ expression }) => expression.includes(`$${name}`)).length,
      ...DATES,
    })),
  );
}

function listItems({ params, query }: ApiCall): Reply {
  const list = found(
    LISTS.find(({ name }) => seededId('list', name) === params.id),
    10_001,
    'could not find list',
  );
  const items = list.items.map((item, index) => ({ id: seededId(list.name, index), ...item, ...DATES }));
  const { shown, cursor } = cursorPage(items, query, { min: 1, max: 500, usual: 25 }, ({ id }) => id);
  return success(shown, { cursors: { after: cursor } });
}

/** Only the Free plan has the plain switch. */
function botSettings({ plan, role }: Zone): Reply {
  const fighting =
    plan === 'free' ? { fight_mode: false } : { sbfm_definitely_automated: role === 'com' ? 'block' : 'allow' };
  return success({ ...fighting, ai_bots_protection: role === 'com' ? 'block' : 'disabled' });
}

export const firewallRoutes: Route[] = [
  zoneRoute('GET', '/bot_management', 'rules:read', botSettings),
  zoneRoute('GET', '/firewall/access_rules/rules', 'rules:read', (zone, { query }) =>
    page(accessRules(zone), query, { min: 5, max: 1000, usual: 20 }),
  ),
  accountRoute('GET', '/rules/lists', 'rules:read', showLists),
  accountRoute('GET', '/rules/lists/:id/items', 'rules:read', listItems),
];
