import { z } from 'zod';
import type { Zone } from '../account/zones.ts';
import { ApiError, success, type Reply } from '../http/reply.ts';
import { zoneRoute, type ApiCall, type Route } from '../http/route.ts';
import { logChange } from './audit.ts';

const KEPT_PURGES = 1000;

const url = z.url({ protocol: /^https?$/ });
const names = z.array(z.string().min(1)).min(1);
const Purge = z.union([
  z.strictObject({ files: z.array(z.union([url, z.object({ url, headers: z.looseObject({}).optional() })])).min(1) }),
  z.strictObject({ tags: names }),
  z.strictObject({ hosts: names }),
  z.strictObject({ prefixes: names }),
  z.strictObject({ purge_everything: z.literal(true) }),
]);

/** Handles a cache purge. It succeeds even if a URL matches nothing, such as a wildcard or another zone's URL. */
function purge(zone: Zone, call: ApiCall): Reply {
  const { data: body } = Purge.safeParse(call.body);
  if (body === undefined) {
    const kinds = '"purge_everything", "files", "tags", "hosts" or "prefixes"';
    throw new ApiError(400, 1012, `Request must contain one of ${kinds}`);
  }
  const most = 'files' in body && zone.plan === 'enterprise' ? 500 : 100;
  if (Object.values(body).flat().length > most) throw new ApiError(400, 1094, `Exceeded maximum of ${most} items`);

  zone.purges = [...zone.purges, body].slice(-KEPT_PURGES);
  logChange(call, { product: 'cache', resourceType: 'purge', resourceId: zone.id, zone, after: body });
  return success({ id: zone.id });
}

export const cacheRoutes: Route[] = [
  zoneRoute('POST', '/purge_cache', 'cache:write', purge),
  ...['/argo/tiered_caching', '/cache/tiered_cache_smart_topology_enable', '/cache/cache_reserve'].map((path) =>
    zoneRoute('GET', path, 'settings:read', ({ plan }) =>
      success({ id: path.split('/').at(-1), value: plan === 'enterprise' ? 'on' : 'off', editable: true }),
    ),
  ),
];
