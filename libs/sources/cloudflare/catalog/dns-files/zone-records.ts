// Reads all the records of a zone, with every field that a file can hold.
import { z } from 'zod';
import { AUTOMATIC_TTL, compact, type DnsRecord } from '../actions/record.ts';
import type { CloudflareApi, Zone } from '../api.ts';
import { parse } from '../kit/parse.ts';
import { dnsName } from '../names.ts';

const maybe = <Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> =>
  schema.nullish().transform((value) => value ?? undefined);

const Row = z.object({
  type: z.string(),
  name: z.string().transform((name) => dnsName(name) ?? name),
  content: maybe(z.string()),
  data: maybe(z.record(z.string(), z.unknown())),
  priority: maybe(z.number()),
  ttl: z.number().catch(AUTOMATIC_TTL),
  proxied: z.boolean().catch(false),
  private_routing: maybe(z.boolean()),
  comment: maybe(z.string()),
  tags: maybe(z.array(z.string())),
  settings: maybe(z.record(z.string(), z.unknown())),
});

/** opsgate knows the parts of these types' values. Any other type is known by its content. */
const STRUCTURED = ['CAA', 'SRV', 'HTTPS', 'SVCB'];

export async function readZoneRecords(api: CloudflareApi, zone: Zone): Promise<DnsRecord[]> {
  const rows = parse(z.array(Row), await api.list(zone.account, `/zones/${zone.id}/dns_records`, { live: true }));
  return rows.map(({ data, ...row }) => {
    if (STRUCTURED.includes(row.type)) return compact({ ...row, data });
    return compact({ ...row, content: row.content ?? Object.values(data ?? {}).join(' ') });
  });
}
