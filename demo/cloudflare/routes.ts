import { graphqlRoute } from './graphql/route.ts';
import type { Route } from './http/route.ts';
import { appRoutes } from './rest/apps.ts';
import { auditRoutes } from './rest/audit.ts';
import { cacheRoutes } from './rest/cache.ts';
import { certificateRoutes } from './rest/certificates.ts';
import { dnsRoutes } from './rest/dns.ts';
import { emailRoutingRoutes } from './rest/email-routing.ts';
import { firewallRoutes } from './rest/firewall.ts';
import { identityRoutes } from './rest/identity.ts';
import { notificationRoutes } from './rest/notifications.ts';
import { productRoutes } from './rest/products.ts';
import { r2DomainRoutes } from './rest/r2-domains.ts';
import { r2Routes } from './rest/r2.ts';
import { rulesetRoutes } from './rest/rulesets.ts';
import { secretRoutes } from './rest/secrets.ts';
import { settingRoutes } from './rest/settings.ts';
import { zoneRoutes } from './rest/zones.ts';

export const routes: Route[] = [
  ...appRoutes,
  ...auditRoutes,
  ...cacheRoutes,
  ...certificateRoutes,
  ...dnsRoutes,
  ...emailRoutingRoutes,
  ...firewallRoutes,
  ...identityRoutes,
  ...notificationRoutes,
  ...productRoutes,
  ...r2DomainRoutes,
  ...r2Routes,
  ...rulesetRoutes,
  ...secretRoutes,
  ...settingRoutes,
  ...zoneRoutes,
  graphqlRoute,
];
