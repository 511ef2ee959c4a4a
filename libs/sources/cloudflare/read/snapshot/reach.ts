// Works out which zones a write may have changed, as far as the snapshot is concerned.
import { z } from 'zod';
import { lenient, Text } from '../../catalog/kit/parse.ts';

/** `any` is also the answer for a write that cannot be placed. */
export type Reach = 'none' | 'any' | { zoneId: string };

/**
 * The products of an account that hold nothing which the snapshot keeps. Tokens and members are not among them, because
 * they decide what the read token may see.
 */
const UNRELATED_PRODUCTS = new Set(
  `access ai ai-gateway alerting browser-rendering builds cfd_tunnel d1 devices dex dlp gateway hyperdrive images kv
  load_balancers logpush pages queues r2 rules secrets_store storage stream teamnet vectorize workers workflows`.split(
    /\s+/,
  ),
);
/** Attaching a domain or a route to one of those products adds a DNS record, a certificate or a route to some zone. */
const ATTACHMENT = /(?:^|[/_.\s-])(?:domain|route)s?(?:$|[/_.\s-])/i;
/** Deleting a whole Worker, project or bucket takes its domains and routes with it. */
const HOLDER = /^(?:workers\/(?:scripts|services|workers)|pages\/projects|r2\/buckets)\/[^/]+$/;
const PURGE = /\/(?:purge|invalidate)_cache$/;

export function reachOfWrite(method: string, uri: string): Reach {
  const path = uri.replace(/\?.*/s, '').replace(/^.*?\/client\/v4/, '');
  const [, scope, id, ...rest] = path.split('/');
  // A zone that has just been added has nothing in the snapshot.
  if (PURGE.test(path) || path === '/zones') return 'none';
  if (scope === 'zones' && id && /^[a-f\d]{32}$/.test(id)) return { zoneId: id };
  const route = rest.join('/');
  const detaches = method.toLowerCase() === 'delete' && HOLDER.test(route);
  return scope === 'accounts' && isUnrelated(rest[0], route) && !detaches ? 'none' : 'any';
}

const isUnrelated = (product = '', detail: string): boolean =>
  UNRELATED_PRODUCTS.has(product) && !ATTACHMENT.test(detail);

/** Cloudflare may leave out any of these fields. */
const AuditEntry = z.object({
  action: lenient(z.object({ type: Text })),
  raw: lenient(z.object({ method: Text, uri: Text })),
  resource: lenient(z.object({ product: Text, type: Text, scope: Text })),
  zone: lenient(z.object({ id: Text, name: Text })),
});
const ONLY_LOOKS = new Set(['view', 'login', 'logout']);

/** A write that the log calls a failure counts too, since it may have been applied in part. */
export function reachOfEntry(entry: unknown): Reach {
  const { action, raw, resource, zone } = AuditEntry.safeParse(entry).data ?? {};
  const type = action?.type ?? '';
  if (ONLY_LOOKS.has(type) || PURGE.test(raw?.uri ?? '')) return 'none';
  if (zone?.id) return { zoneId: zone.id };

  const isOfZone = Boolean(zone?.name) || resource?.scope === 'zones';
  if (raw?.uri) {
    const reach = reachOfWrite(raw.method ?? type, raw.uri);
    return reach === 'none' && isOfZone ? 'any' : reach;
  }
  return !isOfZone && type !== 'delete' && isUnrelated(resource?.product ?? '', resource?.type ?? '') ? 'none' : 'any';
}
