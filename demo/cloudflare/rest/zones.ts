import { domainToUnicode } from 'node:url';
import { getDomain } from 'tldts';
import { z } from 'zod';
import type { Account } from '../account/account.ts';
import { allows, reaches } from '../account/tokens.ts';
import { createZone, type Plan, type Zone } from '../account/zones.ts';
import { cursorPage, equals, filtered, ordered, page, SMALL_PAGES } from '../http/listing.ts';
import { parseInput, ApiError, success, type Reply } from '../http/reply.ts';
import { accountRoute, requireScope, zoneRoute, type ApiCall, type Route } from '../http/route.ts';
import { cycle, seededId } from '../../synthetic/random.ts';
import { DAY, timestamp } from '../../synthetic/time.ts';
import { logChange } from './audit.ts';
import { hostName } from '../account/records.ts';

const PLANS: Record<Plan, { name: string; price: number }> = {
  free: { name: 'Free Website', price: 0 },
  pro: { name: 'Pro Website', price: 25 },
  business: { name: 'Business Website', price: 250 },
  enterprise: { name: 'Enterprise Website', price: 0 },
};

const REGISTRARS = ['example registrar, inc.', 'example names ltd', null];

const NewZone = z.object({
  name: z.string(),
  account: z.object({ id: z.string() }),
  type: z.enum(['full', 'partial', 'secondary', 'internal']).default('full'),
});

/** Spells a scope as it appears in a zone's deprecated `permissions` field, such as `#zone:edit`. */
const legacyName = (scope: string): string => `#${scope.replace(':write', ':edit')}`;

function showZone(zone: Zone, { id, name }: Account): object {
  return {
    id: zone.id,
    // A zone's name is in Unicode, though the names of its records are in punycode.
    name: domainToUnicode(zone.name),
    status: zone.status,
    paused: zone.paused,
    type: zone.type,
    // The seconds that are left of development mode. The demo's never runs out.
    development_mode: zone.settings.development_mode?.value === 'on' ? 10_800 : 0,
    name_servers: ['ada.ns.cloudflare.com', 'kip.ns.cloudflare.com'],
    original_name_servers: ['ns1.dns-host.example', 'ns2.dns-host.example'],
    original_registrar: cycle(REGISTRARS, zone.index),
    original_dnshost: null,
    created_on: zone.createdOn,
    modified_on: zone.createdOn,
    activated_on: zone.status === 'active' ? zone.createdOn : null,
    meta: { step: zone.status === 'active' ? 4 : 2 },
    owner: { id, type: 'organization', name },
    account: { id, name },
    plan: { id: seededId(zone.plan), ...PLANS[zone.plan], currency: 'USD', is_subscribed: true, legacy_id: zone.plan },
  };
}

function hasName({ name }: Zone, wanted: string): boolean {
  const [operator, text] = wanted.toLowerCase().split(':');
  if (text === undefined) return name === hostName(wanted);
  const shown = domainToUnicode(name);
  if (operator === 'contains') return shown.includes(text);
  if (operator === 'starts_with') return shown.startsWith(text);
  if (operator === 'ends_with') return shown.endsWith(text);
  return operator === 'not_equal' ? shown !== text : shown === text;
}

function listZones({ account, token, query }: ApiCall): Reply {
  // A token without the `zone:read` permission gets an empty list, not an error.
  const visible = allows(token, 'zone:read') ? account.zones.filter((zone) => reaches(token, zone)) : [];
  const zones = filtered(visible, query, {
    name: hasName,
    status: equals(({ status }) => status),
    type: equals(({ type }) => type),
    'account.id': equals(() => account.id),
    'account.name': equals(() => account.name),
  });
  return page(ordered(zones, query, ['name', 'status']), query, SMALL_PAGES, (zone) => showZone(zone, account));
}

function addZone(call: ApiCall): Reply {
  const { account, token, now } = call;
  requireScope(token, 'zone:write');
  const body = parseInput(NewZone, call.body, 1001);
  if (body.account.id !== account.id || token.zones) throw new ApiError(403, 1068, 'Permission denied');

  const name = hostName(body.name) ?? '';
  const root = /[_*]/.test(name) ? null : getDomain(name);
  if (root === null) throw new ApiError(400, 1002, 'Invalid domain');
  if (root !== name)
    throw new ApiError(400, 1116, 'Please ensure you are providing the root domain and not any subdomains');
  if (account.zones.some((zone) => zone.name === name)) throw new ApiError(400, 1061, `${name} already exists`);

  const facts = { id: account.nextId(), name, type: body.type, createdOn: timestamp(now), requestsPerHour: 0 };
  const zone = createZone({ ...facts, role: 'new', index: 0, plan: 'free', status: 'pending', paused: false }, now);
  account.zones.push(zone);
  logChange(call, { product: 'zones', resourceType: 'zone', resourceId: zone.id, zone, after: { name } });
  return success(showZone(zone, account));
}

/** Two of the domains are registered with Cloudflare. One of them is about to lapse. */
function listRegistrations({ account, query, now }: ApiCall): Reply {
  const registrations = account.zones
    .filter(({ role }) => role === 'com' || role === 'org')
    .map(({ name, role, createdOn }) => ({
      domain_name: name,
      status: 'active',
      created_at: createdOn,
      expires_at: timestamp(now + (role === 'com' ? 200 : 20) * DAY),
      auto_renew: role === 'com',
      locked: true,
      privacy_mode: 'redaction',
    }));
  const { shown, cursor } = cursorPage(
    registrations,
    query,
    { min: 1, max: 50, usual: 20 },
    (each) => each.domain_name,
  );
  return success(shown, { cursor: cursor ?? '' });
}

export const zoneRoutes: Route[] = [
  accountRoute('GET', '/registrar/registrations', 'account:read', listRegistrations),
  { method: 'GET', path: '/zones', handle: listZones },
  { method: 'POST', path: '/zones', handle: addZone },
  zoneRoute('GET', '', 'zone:read', (zone, { account, token }) =>
    success({ ...showZone(zone, account), permissions: token.scopes.map(legacyName) }),
  ),
  zoneRoute('DELETE', '', 'zone:write', (zone, call) => {
    call.account.zones.splice(call.account.zones.indexOf(zone), 1);
    logChange(call, { product: 'zones', resourceType: 'zone', resourceId: zone.id, zone, before: { name: zone.name } });
    return success({ id: zone.id });
  }),
];
