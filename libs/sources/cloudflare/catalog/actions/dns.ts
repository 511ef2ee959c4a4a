import { parse } from 'tldts';
import { z } from 'zod';
import { malformed } from '../forbidden.ts';
import { dnsName, DnsName, Id, isWithin } from '../names.ts';
import { defineAction, defined, without, type Fields, type WriteRoute } from './definition.ts';
import { AUTOMATIC_TTL, NewRecord, RecordFields, recordValue } from './record.ts';

/** Cloudflare splits a TXT value that is longer than this into quoted strings. */
const MAX_UNSPLIT_LENGTH = 255;
/** Anyone can look these fields up in DNS, so the audit log keeps them exact. A comment and tags are private. */
const PUBLIC_FIELDS = ['name', 'content', 'data'];
/** Fields that Cloudflare sets. They are dropped, because a program may send back a record that it read. */
const READ_ONLY = ['id', 'zone_id', 'zone_name', 'proxiable', 'locked', 'meta', 'created_on', 'modified_on'].concat(
  'comment_modified_on',
  'tags_modified_on',
);

/** A regular expression for the reads of a zone's record list that could include a record of this name and type. */
export function recordLists(zoneId: string, name?: string, type?: string): string {
  return `/zones/${zoneId}/dns_records(?:/usage)?(?: name=${name ? RegExp.escape(name) : '\\S+'})?(?: type=${type ?? '\\w+'})?`;
}

export const createRecord = defineAction({
  name: 'dns:createRecord',
  summary: { en: 'Add a DNS record', ko: 'DNS 레코드 추가' },
  optIn: false,
  publicFields: PUBLIC_FIELDS,
  args: z.strictObject({ zoneId: Id, record: NewRecord }),
  footprint({ zoneId, record }) {
    const { type, name, content = '', priority, ttl = AUTOMATIC_TTL, proxied = false, comment } = record;
    const isKept = content !== '' && content.length <= MAX_UNSPLIT_LENGTH;
    return {
      target: `record ${zoneId} ${name} ${type} ${recordValue(record)}`,
      affects: [recordLists(zoneId, name, type)],
      result: defined({ type, name, content: isKept ? content : undefined, priority, ttl, proxied, comment }),
    };
  },
});

export const updateRecord = defineAction({
  name: 'dns:updateRecord',
  summary: { en: 'Change a DNS record', ko: 'DNS 레코드 변경' },
  optIn: true,
  publicFields: PUBLIC_FIELDS,
  args: z.strictObject({ zoneId: Id, recordId: Id, changes: RecordFields.partial() }),
  async footprint({ zoneId, recordId, changes: { proxied } }, read) {
    const path = `/zones/${zoneId}/dns_records/${recordId}`;
    // If this read fails, every list of the zone's records counts as affected. The approval service reports the fault.
    const found = await read(path).catch(() => undefined);
    const known = z.object({ name: DnsName, type: z.string().regex(/^\w+$/) }).safeParse(found).data;
    return {
      target: path,
      affects: [path, recordLists(zoneId, known?.name, known?.type)],
      result: defined({ id: recordId, ...known, proxied }),
    };
  },
});

/**
 * Expands `@` to the zone's name, and refuses a full name that is outside the zone. Cloudflare would append the zone's
 * name to such a name, even if it was meant for another zone.
 */
function fullName(text: string, zoneName: string): string {
  if (text.trim() === '@') return zoneName;
  const name = dnsName(text);
  if (name === undefined || isWithin(name, zoneName)) return text;
  const { isIcann, domain } = parse(name, { validateHostname: false });
  if (text.trim().endsWith('.') || (isIcann && domain)) {
    throw malformed(`${name} is not in the zone ${zoneName}. If you mean ${name}.${zoneName}, write that in full.`);
  }
  return `${name}.${zoneName}`;
}

/** The older way to name an SRV record, which models still use. */
const NamedService = z.looseObject({ service: z.string(), proto: z.string(), name: z.string().optional() });

function recordIn(body: Fields, zoneName: string): Fields {
  const record = without(body, READ_ONLY);
  if (typeof record.name === 'string') record.name = fullName(record.name, zoneName);
  if (record.content === '@' && /^(?:CNAME|MX)$/i.test(String(record.type))) record.content = zoneName;

  const named = NamedService.safeParse(record.data).data;
  if (!named) return record;
  const { service, proto, name = '@', ...data } = named;
  const host = typeof record.name === 'string' && record.name !== zoneName ? record.name : fullName(name, zoneName);
  return { ...record, data, name: host.startsWith(`${service}.`) ? host : `${service}.${proto}.${host}` };
}

export const dnsRoutes: WriteRoute[] = [
  {
    method: 'POST',
    path: 'Z/dns_records',
    async recognize({ ids: [zoneId], body }, lookup) {
      const { account, name } = await lookup.zoneById(zoneId);
      return { action: createRecord, account, args: { zoneId, record: recordIn(body, name) } };
    },
  },
  {
    method: 'PATCH',
    path: 'Z/dns_records/{id}',
    async recognize({ ids: [zoneId, recordId], body }, lookup) {
      const { account, name } = await lookup.zoneById(zoneId);
      return { action: updateRecord, account, args: { zoneId, recordId, changes: recordIn(body, name) } };
    },
  },
];
