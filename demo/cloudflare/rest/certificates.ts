import { reaches } from '../account/tokens.ts';
import type { Zone } from '../account/zones.ts';
import { equals, filtered, page, SMALL_PAGES } from '../http/listing.ts';
import { found, success, type Reply } from '../http/reply.ts';
import { requireScope, zoneRoute, type ApiCall, type Route } from '../http/route.ts';
import { seededId, seededUuid } from '../../synthetic/random.ts';

function originCertificates({ account, token, query }: ApiCall): Reply {
  requireScope(token, 'ssl:read');
  const zone = account.zones.find((each) => each.id === query.zone_id && reaches(token, each));
  const { id, name, role } = found(zone, 1012, 'Please use a zone id when requesting certificates.');
  const certificate = {
    id: seededId(id, 'origin certificate'),
    hostnames: [name, `*.${name}`],
    expires_on: '2039-03-08 08:30:00 +0000 UTC',
    request_type: 'origin-rsa',
  };
  return page(role === 'com' ? [certificate] : [], query, SMALL_PAGES);
}

function customHostnames({ id, role }: Zone, { query }: ApiCall): Reply {
  const hostnames = Object.entries({ 'shop.customer.test': true, 'store.partner.test': false }).map(
    ([hostname, isActive]) => ({
      id: seededUuid(id, hostname),
      hostname,
      status: isActive ? 'active' : 'pending',
      ssl: { type: 'dv', method: 'http', status: isActive ? 'active' : 'pending_validation' },
      created_at: '2024-03-11T08:30:00Z',
    }),
  );
  return page(role === 'com' ? hostnames : [], query, SMALL_PAGES);
}

export const certificateRoutes: Route[] = [
  { method: 'GET', path: '/certificates', handle: originCertificates },
  zoneRoute('GET', '/custom_hostnames', 'ssl:read', customHostnames),
  zoneRoute('GET', '/ssl/certificate_packs', 'ssl:read', ({ certificatePacks }, { query }) => {
    const shown = certificatePacks.filter(({ status }) => query.status === 'all' || status === 'active');
    return page(shown, query, SMALL_PAGES);
  }),
  zoneRoute('GET', '/ssl/certificate_packs/:id', 'ssl:read', ({ certificatePacks }, { params }) => {
    const pack = certificatePacks.find(({ id }) => id === params.id);
    return success(found(pack, 1408, 'The certificate pack was not found.'));
  }),
  zoneRoute('GET', '/ssl/universal/settings', 'ssl:read', () => success({ enabled: true })),
  zoneRoute('GET', '/custom_certificates', 'ssl:read', (zone, { query }) => {
    const shown = filtered(zone.customCertificates, query, { status: equals(({ status }) => status) });
    return page(shown, query, SMALL_PAGES);
  }),
];
