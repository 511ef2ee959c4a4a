import { between, cycle, seededId, seededRandom } from '../../synthetic/random.ts';
import { DAY } from '../../synthetic/time.ts';
import type { Account } from './account.ts';
import type { ZoneRole, Zone } from './zones.ts';

export interface CustomDomain {
  domain: string;
  zoneId: string;
  zoneName: string;
  enabled: boolean;
  minTLS: string;
  ciphers?: string[];
  status: { ownership: string; ssl: string };
}

export interface Bucket {
  id: string;
  name: string;
  jurisdiction: string;
  location: string;
  storageClass: string;
  createdOn: string;
  /** The bucket's approximate size, or zero if it is empty. `r2StorageRows` gives the exact size for each hour. */
  bytes: number;
  domains: CustomDomain[];
}

const NAMES = `media-assets public-docs db-backups old-backups app-logs user-uploads avatars build-cache exports
  game-replays invoices-2025 invoices-2026 mail-archive metrics-archive release-binaries reports sandbox site-snapshots
  staging-assets terraform-state thumbnails video-masters web-fonts`.split(/\s+/);
const EU_NAMES = ['customer-records', 'gdpr-exports'];
const DOMAINS: Record<string, { role: ZoneRole; host: string }> = {
  'media-assets': { role: 'com', host: 'media' },
  'public-docs': { role: 'net', host: 'files' },
};

function seedDomains(bucket: string, zones: Zone[]): CustomDomain[] {
  const attached = DOMAINS[bucket];
  const zone = attached && zones.find(({ role }) => role === attached.role);
  if (!attached || !zone) return [];
  const status = { ownership: 'active', ssl: 'active' };
  const domain = `${attached.host}.${zone.name}`;
  return [{ domain, zoneId: zone.id, zoneName: zone.name, enabled: true, minTLS: '1.2', status }];
}

export function seedBuckets(accountId: string, zones: Zone[]): Bucket[] {
  const random = seededRandom(accountId, 'buckets');
  return [...NAMES, ...EU_NAMES].map((name, index) => ({
    id: seededId(accountId, 'bucket', name),
    name,
    jurisdiction: EU_NAMES.includes(name) ? 'eu' : 'default',
    location: EU_NAMES.includes(name) ? 'WEUR' : cycle(['APAC', 'APAC', 'ENAM', 'WEUR'], index),
    storageClass: /archive|old/.test(name) ? 'InfrequentAccess' : 'Standard',
    createdOn: new Date(Date.UTC(2023, 0, 1) + between(random, 0, 600) * DAY).toISOString(),
    bytes: name === 'sandbox' ? 0 : Math.round(name === 'media-assets' ? 1.2e12 : 1e8 * 5000 ** random()),
    domains: seedDomains(name, zones),
  }));
}

/** Removes a custom domain from a bucket, along with the DNS record that was created for the domain. */
export function detachDomain({ zones }: Account, bucket: Bucket, { domain, zoneId }: CustomDomain): void {
  bucket.domains = bucket.domains.filter((other) => other.domain !== domain);
  const zone = zones.find(({ id }) => id === zoneId);
  if (zone) zone.records = zone.records.filter(({ name, meta }) => name !== domain || meta.r2_bucket === undefined);
}
