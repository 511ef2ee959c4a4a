// Finds the DNS records that a change edits.
import { z } from 'zod';
import type { Query, Zone } from '../api.ts';
import { canonical, displayValue, DnsRecord, plainContent } from '../forms/resources/fetch/records.ts';
import { parse } from '../kit/parse.ts';
import { Id } from '../names.ts';
import type { Planner } from './define.ts';

const Identity = z.object({ id: Id, meta: z.object({ read_only: z.boolean().nullish() }).nullish() });

export interface FoundRecord extends DnsRecord {
  path: string;
  /** Another Cloudflare product, such as R2, made the record, and only that product can change it. */
  isManaged: boolean;
}

export async function findRecords({ api }: Planner, zone: Zone, query: Query, bulk = false): Promise<FoundRecord[]> {
  const path = `/zones/${zone.id}/dns_records`;
  return (await api.list(zone.account, path, { query, bulk })).map((row) => {
    const { id, meta } = parse(Identity, row);
    return { ...parse(DnsRecord, row), path: `${path}/${id}`, isManaged: meta?.read_only ?? false };
  });
}

/** Whether this is the record's content, however an address or a host name is spelt. */
export function hasContent(record: DnsRecord, text: string): boolean {
  if ([record.content, plainContent(record), displayValue(record)].includes(text)) return true;
  const isTarget = ['A', 'AAAA', 'CNAME', 'MX', 'NS'].includes(record.type) && !/\s/.test(text);
  return isTarget && canonical(record.content) === canonical(text);
}
