import { dnsName } from '../actions/names.ts';
import type { QueryValues } from './address.ts';

/**
 * What a read reads, for telling whether a planned write would change it: its path, then the exact filters
 * that narrow a list of zones or records, as in `/zones/…/dns_records name=www.example.com type=A`.
 */
export function resourceOf(path: string, query: QueryValues): string {
  const isRecords = path.endsWith('/dns_records');
  if ((!isRecords && path !== '/zones') || query.match?.includes('any')) return path;
  const name = dnsName((query['name.exact'] ?? query.name)?.join() ?? '');
  const type = isRecords && query.type?.join().toUpperCase();
  return [path, name && `name=${name}`, type && /^\w+$/.test(type) && `type=${type}`].filter(Boolean).join(' ');
}
