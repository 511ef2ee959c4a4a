// Defines the values that each type of DNS record may hold, and the normal form in which records are compared.
import { isIPv4, isIPv6 } from 'node:net';
import ipaddr from 'ipaddr.js';
import { z } from 'zod';
import { dnsName, DnsName } from '../names.ts';
import { defined, integer, oneOf, type Fields } from './definition.ts';

export const AUTOMATIC_TTL = 1;
export const ADDRESS_TYPES = ['A', 'AAAA', 'CNAME'];

const Uint16 = integer(0, 65_535);
const Text = z.string().min(1).max(4_096);
const Target = DnsName.refine((name) => !isIPv4(name) && !name.startsWith('*'), 'Expected a host name');
const TargetOrNone = z.union([z.literal('.'), Target], 'Expected a host name');
const Service = z.strictObject({ priority: Uint16, target: TargetOrNone, value: z.string().max(4_096) });
const SERVICE_LINE = /^(?<priority>\d+)\s+(?<target>\S+)\s*(?<value>.*)$/;

interface RecordFormat {
  value: z.ZodType<Pick<DnsRecord, 'content' | 'priority' | 'data'>>;
  /** Matches the value as it is written in a zone file. People and models often give `content` in that form. */
  line?: RegExp;
}

const content = (schema: z.ZodType<string>): RecordFormat => ({ value: z.strictObject({ content: schema }) });
const data = (schema: z.ZodType<Fields>, line: RegExp): RecordFormat => ({
  value: z.strictObject({ data: schema }),
  line,
});

const FORMATS = {
  A: content(z.string().trim().refine(isIPv4, 'Expected an IPv4 address')),
  AAAA: content(
    z
      .string()
      .trim()
      .refine((text) => isIPv6(text) && !text.includes('%'), 'Expected an IPv6 address')
      .transform((text) => ipaddr.IPv6.parse(text).toRFC5952String()),
  ),
  CNAME: content(Target),
  NS: content(Target),
  PTR: content(Target),
  TXT: content(Text),
  MX: {
    value: z.strictObject({
      content: TargetOrNone,
      priority: z.number('An MX record needs a priority, such as 10').pipe(z.int().min(0).max(65_535)),
    }),
    line: /^(?<priority>\d+)\s+(?<content>\S+)$/,
  },
  CAA: data(
    z.strictObject({ flags: integer(0, 255).default(0), tag: oneOf(['issue', 'issuewild', 'iodef']), value: Text }),
    /^(?:(?<flags>\d+)\s+)?(?<tag>\w+)\s+"?(?<value>[^"]*)"?$/,
  ),
  SRV: data(
    z.strictObject({ priority: Uint16, weight: Uint16, port: Uint16, target: TargetOrNone }),
    /^(?:(?<priority>\d+)\s+)?(?<weight>\d+)\s+(?<port>\d+)\s+(?<target>\S+)$/,
  ),
  HTTPS: data(Service, SERVICE_LINE),
  SVCB: data(Service, SERVICE_LINE),
} satisfies Record<string, RecordFormat>;

export const RecordType = oneOf(['A', 'AAAA', 'CAA', 'CNAME', 'HTTPS', 'MX', 'NS', 'PTR', 'SRV', 'SVCB', 'TXT']);

export const Ttl = z
  .preprocess((given) => (/^auto(?:matic)?$/i.test(String(given)) ? AUTOMATIC_TTL : given), integer(1, 86_400))
  .refine((ttl) => ttl === AUTOMATIC_TTL || ttl >= 30, 'Expected 1 (automatic), or 30 to 86400 seconds');

export const RecordFields = z.strictObject({
  type: RecordType,
  name: DnsName,
  content: Text.optional(),
  data: z.record(z.string(), z.unknown()).optional(),
  priority: Uint16.optional(),
  ttl: Ttl.optional(),
  proxied: z.boolean().optional(),
  /** Lets a proxied record point at a private address. */
  private_routing: z.boolean().optional(),
  comment: z.string().max(500).nullish(),
  tags: z.array(z.string().max(200)).max(20).optional(),
  settings: z.partialRecord(z.enum(['ipv4_only', 'ipv6_only', 'flatten_cname']), z.boolean()).optional(),
});
type RecordFields = z.infer<typeof RecordFields>;

export type DnsRecord = Omit<RecordFields, 'type' | 'settings'> & { type: string; settings?: Fields | undefined };

/** Validates a complete record, and converts it to the form in which Cloudflare stores it. */
export const NewRecord = RecordFields.transform((fields, context): DnsRecord => {
  const { content: _content, data: _data, priority: _priority, type, name, ...options } = fields;
  const value = FORMATS[type].value.safeParse(valueIn(fields));
  for (const { message, path } of value.error?.issues ?? []) context.addIssue({ code: 'custom', message, path });
  if (options.proxied && !ADDRESS_TYPES.includes(type)) {
    context.addIssue({ code: 'custom', message: `${type} records cannot be proxied`, path: ['proxied'] });
  }
  const { priority: written } = partsIn(fields);
  if (written !== undefined && Number(written) !== (fields.priority ?? Number(written))) {
    context.addIssue({ code: 'custom', message: `The content has the priority ${written}`, path: ['priority'] });
  }
  return compact({ type, name, ...value.data, ...options });
});

/** Splits a record's `content` into named parts, if it is written as in a zone file. */
function partsIn({ type, content: text = '' }: RecordFields): Record<string, string> {
  const { line }: RecordFormat = FORMATS[type];
  return defined({ ...line?.exec(text.trim())?.groups });
}

function valueIn(fields: RecordFields): Fields {
  const { type, content: text, data: parts, priority } = fields;
  const written = partsIn(fields);
  if (type === 'MX') {
    const given = priority ?? (written.priority && Number(written.priority));
    return defined({ content: written.content ?? text, priority: given, data: parts });
  }
  if ('line' in FORMATS[type]) return { data: { ...defined({ priority }), ...(parts ?? written) } };
  return defined({ content: text, data: parts, priority });
}

/** Drops empty and default fields, so that a record that was asked for compares equal to the same one read back. */
export function compact(record: DnsRecord): DnsRecord {
  const { type, name, proxied, tags } = record;
  const settings = Object.entries(record.settings ?? {}).filter(([, isOn]) => isOn);
  return defined({
    type,
    name,
    content: record.data ? undefined : record.content,
    data: record.data,
    priority: record.data ? undefined : record.priority,
    ttl: proxied ? AUTOMATIC_TTL : record.ttl,
    proxied: ADDRESS_TYPES.includes(type) ? proxied : undefined,
    private_routing: record.private_routing || undefined,
    comment: record.comment || undefined,
    tags: tags?.length ? tags.toSorted() : undefined,
    settings: settings.length > 0 ? Object.fromEntries(settings) : undefined,
  });
}

export const isAddress = ({ type }: DnsRecord): boolean => ADDRESS_TYPES.includes(type);

export const isIp = ({ type }: DnsRecord): boolean => type === 'A' || type === 'AAAA';

export const isPrivate = (record: DnsRecord): boolean =>
  isIp(record) && ['private', 'loopback', 'uniqueLocal'].includes(ipaddr.parse(record.content ?? '').range());

/** Whether Cloudflare refuses `record` because of the type of `other`, which has the same name. */
export function excludes(other: DnsRecord, record: DnsRecord, zoneName: string): boolean {
  const { type, name } = record;
  return (
    (isAddress(other) && isAddress(record) && [other.type, type].includes('CNAME')) ||
    (name !== zoneName && other.type !== 'DS' && (other.type === 'NS') !== (type === 'NS'))
  );
}

const PART_ORDER = ['flags', 'tag', 'priority', 'weight', 'port', 'target', 'value'];

/** Returns a record's value in normal form. Cloudflare may quote and split a TXT value without changing its meaning. */
export function recordValue({ type, content: text = '', data: parts }: DnsRecord): string {
  if (!parts) return type === 'TXT' && /^".*"$/s.test(text) ? text.slice(1, -1).replaceAll(/(?<!\\)" *"/g, '') : text;
  const spelt = { ...parts };
  if (typeof parts.target === 'string') spelt.target = dnsName(parts.target) ?? parts.target;
  if (type !== 'CAA' && typeof parts.value === 'string') spelt.value = quoteParameters(parts.value);
  return PART_ORDER.flatMap((part) => spelt[part] ?? [])
    .map(String)
    .join(' ');
}

/** Quotes each parameter's value, as Cloudflare does: it returns `alpn=h2` as `alpn="h2"`. */
function quoteParameters(text: string): string {
  const parameters = text.matchAll(/([^\s=]+)(?:=(?:"([^"]*)"|(\S*)))?/g);
  return [...parameters]
    .map(([whole, key, quoted, bare]) => (whole === key ? key : `${key}="${quoted ?? bare}"`))
    .join(' ');
}
