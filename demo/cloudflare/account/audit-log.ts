import { between, cycle, seededId, pick, seededRandom, seededUuid } from '../../synthetic/random.ts';
import { MINUTE, SECOND, floorTo } from '../../synthetic/time.ts';
import { isFeatured, type Zone } from './zones.ts';

export interface Change {
  product: string;
  resourceType: string;
  resourceId: string;
  zone?: { id: string; name: string };
  before?: unknown;
  after?: unknown;
}

/** One entry of the audit log. Versions 1 and 2 of Cloudflare's audit API both serve these entries. */
export interface AuditEntry extends Change {
  id: string;
  time: number;
  action: 'create' | 'update' | 'delete';
  actor: { email: string; ip: string; tokenName?: string };
  method: string;
  path: string;
  /** The body of the call. */
  request?: unknown;
}

const ACTORS = [
  { email: 'ops@example.com', ip: '198.51.100.23' },
  { email: 'security@example.com', ip: '198.51.100.41' },
  { email: 'web-team@example.org', ip: '2001:db8:5::17' },
  { email: 'deploy@example.com', ip: '203.0.113.200', tokenName: 'terraform' },
];

export function auditAction(method: string): AuditEntry['action'] {
  if (method === 'POST') return 'create';
  return method === 'DELETE' ? 'delete' : 'update';
}

/** Makes up a past change for the audit log. Its result agrees with the zone's generated state. */
function pastChange(zone: Zone, index: number): Change & { method: string; route: string } {
  const record = { product: 'dns', resourceType: 'dns_record', resourceId: seededId(zone.id, 'record', 1) };
  const www = { type: 'CNAME', name: `www.${zone.name}`, content: zone.name, proxied: true };
  const purge = { product: 'cache', resourceType: 'purge', resourceId: zone.id };
  const removed = { ...record, resourceId: seededId(zone.id, 'removed', index) };
  return cycle(
    [
      {
        ...record,
        method: 'PATCH',
        route: `dns_records/${record.resourceId}`,
        before: { ...www, proxied: false },
        after: www,
      },
      { ...purge, method: 'POST', route: 'purge_cache', after: { files: [`https://${zone.name}/index.html`] } },
      {
        product: 'settings',
        resourceType: 'zone_setting',
        resourceId: 'brotli',
        method: 'PATCH',
        route: 'settings/brotli',
        before: { id: 'brotli', value: 'off' },
        after: { id: 'brotli', value: 'on' },
      },
      {
        ...removed,
        method: 'DELETE',
        route: `dns_records/${removed.resourceId}`,
        before: { type: 'A', name: `test-${index}.${zone.name}`, content: '192.0.2.99' },
      },
    ],
    index,
  );
}

export function seedAuditLog(accountId: string, zones: Zone[], now: number): AuditEntry[] {
  const random = seededRandom(accountId, 'audit');
  const featured = zones.filter(isFeatured);
  let time = floorTo(now, SECOND);
  return Array.from({ length: zones.length === 0 ? 0 : 260 }, (_, index) => {
    const zone = index % 5 < 3 ? cycle(featured, index) : pick(random, zones);
    const { route, ...change } = pastChange(zone, index);
    time -= between(random, 10, index < 20 ? 90 : 330) * MINUTE;
    return {
      ...change,
      // The real log sometimes has an array where its schema promises an object.
      ...(index === 7 && { after: [] }),
      id: seededUuid(accountId, 'audit', index),
      time,
      action: auditAction(change.method),
      actor: pick(random, ACTORS),
      zone: { id: zone.id, name: zone.name },
      path: `/zones/${zone.id}/${route}`,
    };
  });
}
