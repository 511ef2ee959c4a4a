import { equals, filtered, page, SMALL_PAGES } from '../http/listing.ts';
import { found, success } from '../http/reply.ts';
import { zoneRoute, type Route } from '../http/route.ts';

export const certificateRoutes: Route[] = [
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
