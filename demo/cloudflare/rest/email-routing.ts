// Email Routing, which only example.org uses. It can be read here but not changed.
import type { Zone } from '../account/zones.ts';
import { page, SMALL_PAGES } from '../http/listing.ts';
import { success } from '../http/reply.ts';
import { zoneRoute, type Route } from '../http/route.ts';
import { seededId } from '../../synthetic/random.ts';

const FORWARDS = [
  { mailbox: 'support', to: 'helpdesk@example.com', enabled: true },
  { mailbox: 'billing', to: 'finance@example.com', enabled: true },
  { mailbox: 'jobs', to: 'people@example.com', enabled: false },
];

const usesRouting = ({ role }: Zone): boolean => role === 'org';

/** Every zone has a catch-all rule. Until someone sets it, it is off and drops mail. */
function catchAll(zone: Zone): object {
  const action = usesRouting(zone) ? { type: 'forward', value: ['inbox@example.com'] } : { type: 'drop' };
  const id = seededId(zone.id, 'catch-all');
  return {
    id,
    name: '',
    enabled: usesRouting(zone),
    matchers: [{ type: 'all' }],
    actions: [action],
    priority: 2 ** 31 - 1,
  };
}

function rules(zone: Zone): object[] {
  const own = (usesRouting(zone) ? FORWARDS : []).map(({ mailbox, to, enabled }) => ({
    id: seededId(zone.id, 'mailbox', mailbox),
    name: mailbox,
    enabled,
    matchers: [{ type: 'literal', field: 'to', value: `${mailbox}@${zone.name}` }],
    actions: [{ type: 'forward', value: [to] }],
    priority: 0,
  }));
  return [...own, catchAll(zone)];
}

export const emailRoutingRoutes: Route[] = [
  zoneRoute('GET', '/email/routing', 'settings:read', (zone) => {
    const enabled = usesRouting(zone);
    return success({ id: zone.id, name: zone.name, enabled, status: enabled ? 'ready' : 'unconfigured' });
  }),
  zoneRoute('GET', '/email/routing/rules', 'rules:read', (zone, { query }) => page(rules(zone), query, SMALL_PAGES)),
  zoneRoute('GET', '/email/routing/rules/catch_all', 'rules:read', (zone) => success(catchAll(zone))),
];
