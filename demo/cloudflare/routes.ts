import { graphqlRoute } from './graphql/route.ts';
import type { Route } from './http/route.ts';
import { dnsRoutes } from './rest/dns.ts';
import { identityRoutes } from './rest/identity.ts';
import { settingRoutes } from './rest/settings.ts';
import { zoneRoutes } from './rest/zones.ts';

export const routes: Route[] = [...identityRoutes, ...zoneRoutes, ...dnsRoutes, ...settingRoutes, graphqlRoute];
