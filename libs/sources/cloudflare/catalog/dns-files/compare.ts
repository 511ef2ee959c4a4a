// Compares a file's records with a zone's. What Cloudflare would refuse is skipped here, so that one record never
// stops the rest.
import { AUTOMATIC_TTL, excludes, isPrivate, recordValue, type DnsRecord } from '../actions/record.ts';
import { dnsName } from '../names.ts';
import type { Reason } from './notes.ts';
import type { Item } from './records.ts';
import { txtIdentity } from './txt.ts';

function identity(record: DnsRecord): string {
  const { type, name, content = '' } = record;
  if (type === 'TXT') return `${name} TXT ${txtIdentity(content)}`;
  return `${name} ${type} ${(!record.data && dnsName(content)) || recordValue(record)}`;
}

/** Returns the items, with a reason on each that is not to be created. */
export function compareWithZone(items: Item[], existing: DnsRecord[], zoneName: string): Item[] {
  const inZone = new Map(existing.map((record) => [identity(record), record]));
  const inFile = new Set<string>();
  /** One record of each type that a name has, or will have. */
  const byName = new Map<string, Map<string, DnsRecord>>();
  function occupy(record: DnsRecord): void {
    byName.set(record.name, (byName.get(record.name) ?? new Map<string, DnsRecord>()).set(record.type, record));
  }
  existing.forEach(occupy);

  function whyNot(record: DnsRecord): Reason | undefined {
    const key = identity(record);
    const same = inZone.get(key);
    if (inFile.has(key)) return 'duplicate';
    inFile.add(key);
    if (same) return hasOptions(same, record) ? 'present' : 'differs';
    const others = [...(byName.get(record.name)?.values() ?? [])];
    const isLoop = record.type === 'CNAME' && record.content === record.name;
    if (isLoop || others.some((other) => excludes(other, record, zoneName))) return 'conflict';
    if (record.proxied && isPrivate(record)) return 'private';
    occupy(record);
    return undefined;
  }
  return items.map((item) => (item.record ? { ...item, skipped: whyNot(item.record) } : item));
}

/** An option that the file does not give is no difference. */
function hasOptions(there: DnsRecord, { ttl, proxied, priority }: DnsRecord): boolean {
  const hasTtl = ttl === AUTOMATIC_TTL || ttl === there.ttl || there.proxied === true;
  return hasTtl && (proxied ?? there.proxied) === there.proxied && priority === there.priority;
}
