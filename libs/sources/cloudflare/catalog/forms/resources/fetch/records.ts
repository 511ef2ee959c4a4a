// Reads a zone's DNS records.
import ipaddr from 'ipaddr.js';
import { z } from 'zod';
import type { CloudflareApi, ReadOptions, Zone } from '../../../api.ts';
import { lenient, parse, Text } from '../../../kit/parse.ts';
import { parseAddress } from '../../../kit/scope.ts';

export const RECORD_TYPES =
  'A AAAA CAA CERT CNAME DNSKEY DS HTTPS LOC MX NAPTR NS OPENPGPKEY PTR SMIMEA SRV SSHFP SVCB TLSA TXT URI'.split(' ');

export const DnsRecord = z
  .object({
    name: z.string(),
    type: z.string(),
    content: Text,
    data: lenient(z.record(z.string(), z.union([z.string(), z.number()]))),
    priority: lenient(z.number()),
    proxied: z.boolean().catch(false),
    ttl: lenient(z.number()),
    comment: Text,
    modified_on: Text,
  })
  // Structured types such as CAA can come with `data` alone.
  .transform(({ data, ...record }) => ({ ...record, content: record.content ?? Object.values(data ?? {}).join(' ') }));
export type DnsRecord = z.infer<typeof DnsRecord>;

export async function readRecords(api: CloudflareApi, zone: Zone, options: ReadOptions): Promise<DnsRecord[]> {
  return parse(z.array(DnsRecord), await api.list(zone.account, `/zones/${zone.id}/dns_records`, options));
}

export function countRecords(api: CloudflareApi, zone: Zone, options: ReadOptions): Promise<number> {
  return api.count(zone.account, `/zones/${zone.id}/dns_records`, options);
}

/**
 * Formats a record's value. Cloudflare keeps an MX or SRV priority in its own field, but people read it as part of the
 * value.
 */
export function displayValue({ type, priority, content }: DnsRecord): string {
  const lacksPriority = type === 'MX' || (type === 'SRV' && content.split(' ').length === 3);
  return lacksPriority && priority !== null ? `${priority} ${content}` : content;
}

/** Returns a record's content as resolvers give it. Cloudflare may quote a TXT value and split it into strings. */
export function plainContent({ type, content }: DnsRecord): string {
  return type === 'TXT' && /^".*"$/s.test(content) ? content.slice(1, -1).replaceAll(/(?<!\\)" *"/g, '') : content;
}

export function recordName({ name }: DnsRecord): string {
  return /^[a-z\d_*.-]+[a-z]$/.test(name) ? name : parseAddress(name).host;
}

/** Normalizes an address or target, so that a search for `2001:DB8:0::1` finds `2001:db8::1`. */
export function canonical(content: string): string {
  return ipaddr.IPv6.isValid(content) ? ipaddr.IPv6.parse(content).toRFC5952String() : parseAddress(content).host;
}
