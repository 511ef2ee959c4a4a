import { z } from 'zod';
import { isWithin, type DnsRecord } from '../account/records.ts';
import type { Zone } from '../account/zones.ts';
import { equals, filtered, ordered, page, type Filters } from '../http/listing.ts';
import { parseInput, found, ApiError, success, type Reply } from '../http/reply.ts';
import { zoneRoute, type ApiCall, type Route } from '../http/route.ts';
import { seededId } from '../../synthetic/random.ts';
import { timestamp } from '../../synthetic/time.ts';
import { logChange } from './audit.ts';
import { validRecord } from './dns-validation.ts';

const PAGES = { min: 1, max: 5_000_000, usual: 100 };

function textFilters(field: 'name' | 'content' | 'comment'): Filters<DnsRecord> {
  const by = (method: 'includes' | 'startsWith' | 'endsWith') => (record: DnsRecord, wanted: string) =>
    (record[field] ?? '').toLowerCase()[method](wanted.toLowerCase());
  const exact = equals<DnsRecord>((record) => record[field]);
  return {
    [field]: exact,
    [`${field}.exact`]: exact,
    [`${field}.contains`]: by('includes'),
    [`${field}.startswith`]: by('startsWith'),
    [`${field}.endswith`]: by('endsWith'),
  };
}

const hasTag = ({ tags }: DnsRecord, wanted: string): boolean =>
  tags.some((tag) => tag === wanted || tag.startsWith(`${wanted}:`));

const FILTERS: Filters<DnsRecord> = {
  ...textFilters('name'),
  ...textFilters('content'),
  ...textFilters('comment'),
  type: equals(({ type }) => type),
  proxied: equals(({ proxied }) => proxied),
  tag: hasTag,
  'tag.exact': hasTag,
  'tag.present': hasTag,
  'tag.absent': (record, wanted) => !hasTag(record, wanted),
  search: ({ name, content, comment }, wanted) =>
    [name, content, comment].some((text) => text?.toLowerCase().includes(wanted.toLowerCase())),
};

function list(zone: Zone, { query }: ApiCall): Reply {
  if (query.shadowing_name?.endsWith(`.${zone.name}`) === false) {
    throw new ApiError(400, 1004, 'shadowing_name must be a subdomain of the zone.');
  }
  const records = filtered(zone.records, query, {
    ...FILTERS,
    shadowing_name: ({ type, name }, wanted) => type === 'NS' && name !== zone.name && isWithin(wanted, name),
  });
  return page(ordered(records, query, ['type', 'name', 'content', 'ttl', 'proxied']), query, PAGES);
}

function findRecord(zone: Zone, { params }: ApiCall): DnsRecord {
  const record = zone.records.find(({ id }) => id === params.id);
  return found(record, 81_044, 'Record does not exist.');
}

function findEditableRecord(zone: Zone, call: ApiCall): DnsRecord {
  const record = findRecord(zone, call);
  if (record.meta.read_only)
    throw new ApiError(400, 1043, 'Unable to edit this record. It is configured as read only.');
  return record;
}

function log(zone: Zone, call: ApiCall, resourceId: string, states: { before?: DnsRecord; after?: DnsRecord }): void {
  logChange(call, { product: 'dns', resourceType: 'dns_record', resourceId, zone, ...states });
}

function add(zone: Zone, call: ApiCall): Reply {
  const after = validRecord(call.body, zone, call.account.nextId(), timestamp(call.now));
  if (zone.records.length >= (zone.plan === 'free' ? 1000 : 3500))
    throw new ApiError(400, 81_045, 'Record quota exceeded.');
  zone.records.push(after);
  log(zone, call, after.id, { after });
  return success(after);
}

/** Updates a DNS record. PATCH keeps the fields that the body omits, and PUT resets them. */
function replace(zone: Zone, call: ApiCall): Reply {
  const before = findEditableRecord(zone, call);
  const body = { ...(call.method === 'PATCH' && before), ...parseInput(z.looseObject({}), call.body, 1004) };
  const after = { ...validRecord(body, zone, before.id, timestamp(call.now)), created_on: before.created_on };
  zone.records[zone.records.indexOf(before)] = after;
  log(zone, call, after.id, { before, after });
  return success(after);
}

function remove(zone: Zone, call: ApiCall): Reply {
  const before = findEditableRecord(zone, call);
  zone.records.splice(zone.records.indexOf(before), 1);
  log(zone, call, before.id, { before });
  return success({ id: before.id });
}

function zoneFile({ records }: Zone): Reply {
  const lines = records.map(({ name, ttl, type, priority, content }) =>
    [`${name}.`, ttl, 'IN', type, priority === undefined ? content : `${priority} ${content}`].join('\t'),
  );
  return { status: 200, body: `${lines.join('\n')}\n` };
}

function dnssec({ id, name, dnssec: signed, dnssecPending, createdOn }: Zone): Reply {
  if (!signed && !dnssecPending)
    return success({ status: 'disabled', algorithm: null, digest: null, ds: null, modified_on: null });
  const digest = (seededId(id, 'ds') + seededId('ds', id)).toUpperCase();
  const ds = `${name}. 3600 IN DS 2371 13 2 ${digest}`;
  return success({
    status: signed ? 'active' : 'pending',
    algorithm: '13',
    digest,
    ds,
    key_tag: 2371,
    modified_on: createdOn,
  });
}

export const dnsRoutes: Route[] = [
  zoneRoute('GET', '/dns_records', 'dns:read', list),
  zoneRoute('GET', '/dns_records/export', 'dns:read', zoneFile),
  zoneRoute('GET', '/dns_records/:id', 'dns:read', (zone, call) => success(findRecord(zone, call))),
  zoneRoute('POST', '/dns_records', 'dns:write', add),
  zoneRoute('PATCH', '/dns_records/:id', 'dns:write', replace),
  zoneRoute('PUT', '/dns_records/:id', 'dns:write', replace),
  zoneRoute('DELETE', '/dns_records/:id', 'dns:write', remove),
  zoneRoute('GET', '/dnssec', 'dns:read', dnssec),
];
