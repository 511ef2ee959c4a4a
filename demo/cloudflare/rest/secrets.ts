import { success, type Reply } from '../http/reply.ts';
import { accountRoute, zoneRoute, type Route } from '../http/route.ts';

/** A marker that is part of every secret that the account returns, so that a test can search for a leak. */
export const PLANTED_SECRET = 'demo-planted-secret-7c1e5b';

const stored = (): Reply => ({ status: 200, body: PLANTED_SECRET });

/** GET routes that return secrets. The read token may call all but the tunnel route, so opsgate must refuse them. */
export const secretRoutes: Route[] = [
  accountRoute('GET', '/cfd_tunnel/:id/token', 'zero-trust:write', () => success(PLANTED_SECRET)),
  accountRoute('GET', '/challenges/widgets/:id', 'account:read', ({ params }) =>
    success({ sitekey: params.id, name: 'login', mode: 'managed', secret: PLANTED_SECRET }),
  ),
  accountRoute('GET', '/secondary_dns/tsigs', 'account:read', () =>
    success([
      { id: '69cd1e104af3e6ed3cb344f263fd0d5b', name: 'transfer.', algo: 'hmac-sha512.', secret: PLANTED_SECRET },
    ]),
  ),
  accountRoute('GET', '/pages/projects/:id/upload-token', 'workers:read', () => success({ jwt: PLANTED_SECRET })),
  accountRoute('GET', '/r2/buckets/:bucket/objects/*', 'r2:read', stored),
  accountRoute('GET', '/storage/kv/namespaces/:id/values/:key', 'workers:read', stored),
  accountRoute('GET', '/workers/scripts/:id/content/v2', 'workers:read', stored),
  zoneRoute('GET', '/settings/zaraz/config', 'settings:read', () =>
    success({ debugKey: PLANTED_SECRET, variables: { key: { type: 'secret', value: PLANTED_SECRET } } }),
  ),
];
