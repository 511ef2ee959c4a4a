// Checks the body of a DNS write as Cloudflare does, with its error codes.
import { isIPv4, isIPv6 } from 'node:net';
import ipaddr from 'ipaddr.js';
import { z } from 'zod';
import { ADDRESS_TYPES, createRecord, hostName, isWithin, type DnsRecord } from '../account/records.ts';
import type { Zone } from '../account/zones.ts';
import { parseInput, ApiError } from '../http/reply.ts';

const INVALID = 1004;
const uint16 = z.int().min(0).max(65_535);

const Body = z.object({
  type: z.enum(['A', 'AAAA', 'CAA', 'CNAME', 'HTTPS', 'MX', 'NS', 'PTR', 'SRV', 'SVCB', 'TXT']),
  name: z.string(),
  content: z.string().default(''),
  data: z.unknown().optional(),
  priority: uint16.optional(),
  ttl: z.int().default(1),
  proxied: z.boolean().default(false),
  private_routing: z.boolean().optional(),
  comment: z.string().nullish(),
  tags: z.array(z.string()).default([]),
  settings: z.record(z.string(), z.boolean()).default({}),
});
type Body = z.infer<typeof Body>;

const Caa = z.object({
  flags: z.int().min(0).max(255),
  tag: z.enum(['issue', 'issuewild', 'iodef']),
  value: z.string(),
});
const Srv = z.object({ priority: uint16, weight: uint16, port: uint16, target: z.string().min(1) });
const Svcb = z.object({ priority: uint16, target: z.string().min(1), value: z.string() });

function refuse(code: number, message: string): never {
  throw new ApiError(400, code, message);
}

/** Returns a record's full name. A name outside the zone is taken as relative, so the zone's name is appended. */
function fullName(text: string, zone: Zone): string {
  if (text === '@') return zone.name;
  const name = hostName(text);
  if (name !== undefined && isWithin(name, zone.name)) return name;
  return hostName(`${text.replace(/\.$/, '')}.${zone.name}`) ?? refuse(9000, 'DNS name is invalid.');
}

function parseTarget({ type, content }: Body, zone: Zone): string {
  if (content === '@') return zone.name;
  if (content === '.' && type === 'MX') return content;
  const target = isIPv4(content) ? undefined : hostName(content);
  return target ?? refuse(9007, `Content for ${type} record is invalid.`);
}

function parseValue(body: Body, zone: Zone): Pick<DnsRecord, 'content' | 'data' | 'priority'> {
  const { content } = body;
  switch (body.type) {
    case 'A':
      return isIPv4(content) ? { content } : refuse(9005, 'Content for A record must be a valid IPv4 address.');
    case 'AAAA':
      if (!isIPv6(content)) refuse(9006, 'Content for AAAA record must be a valid IPv6 address.');
      return { content: ipaddr.IPv6.parse(content).toRFC5952String() };
    case 'TXT':
      return content && content.length <= 4096 ? { content } : refuse(9009, 'Content for TXT record is invalid.');
    case 'MX':
      return {
        content: parseTarget(body, zone),
        priority: body.priority ?? refuse(9100, 'priority is a required field.'),
      };
    case 'CAA': {
      const data = parseInput(Caa, body.data, INVALID);
      return { data, content: `${data.flags} ${data.tag} "${data.value}"` };
    }
    case 'SRV': {
      const data = parseInput(Srv, body.data, INVALID);
      return { data, priority: data.priority, content: `${data.weight} ${data.port} ${data.target}` };
    }
    case 'HTTPS':
    case 'SVCB': {
      const sent = parseInput(Svcb, body.data, INVALID);
      // Cloudflare returns the value of every parameter in quotes.
      const data = { ...sent, value: sent.value.replaceAll(/=(?:"([^"]*)"|(\S+))/g, '="$1$2"') };
      return { data, content: `${data.priority} ${data.target} ${data.value}` };
    }
    default:
      return { content: parseTarget(body, zone) };
  }
}

function checkOptions({ type, ttl, proxied, comment, tags }: Body, { plan }: Zone): void {
  const minTtl = plan === 'enterprise' ? 30 : 60;
  const [maxComment, maxTags] = plan === 'free' ? [100, 0] : [500, 20];
  if (ttl !== 1 && (ttl < minTtl || ttl > 86_400)) {
    refuse(9021, `TTL must be between ${minTtl} and 86400 seconds, or 1 for Automatic.`);
  }
  if (proxied && !ADDRESS_TYPES.has(type)) refuse(9004, 'This record type cannot be proxied.');
  if (comment && comment.length > maxComment) {
    refuse(9313, `DNS record comment exceeds the maximum length of ${maxComment} characters.`);
  }
  if (tags.length > maxTags) refuse(9300, `DNS record has ${tags.length} tags, exceeding the quota of ${maxTags}.`);
}

function checkOrigin({ type, content, proxied, private_routing }: DnsRecord): void {
  if (!proxied || private_routing || type === 'CNAME') return;
  if (['private', 'loopback', 'uniqueLocal'].includes(ipaddr.parse(content).range())) {
    refuse(9003, `Target ${content} is not allowed for a proxied record.`);
  }
}

function checkNeighbours({ id, name, type, content }: DnsRecord, zone: Zone): void {
  const unquoted = (text: string): string => text.replace(/^"(.*)"$/, '$1');
  const others = zone.records.filter((other) => other.name === name && other.id !== id);
  const has = (test: (type: string) => boolean): boolean => others.some((other) => test(other.type));

  if (others.some((other) => other.type === type && unquoted(other.content) === unquoted(content))) {
    refuse(81_058, 'An identical record already exists.');
  }
  if (type === 'CNAME' && content === name) refuse(9039, 'CNAME content cannot reference itself.');
  if (type === 'CNAME' && has((other) => ADDRESS_TYPES.has(other))) {
    refuse(81_053, 'An A, AAAA, or CNAME record with that host already exists.');
  }
  if (ADDRESS_TYPES.has(type) && has((other) => other === 'CNAME')) {
    refuse(81_054, 'A CNAME record with that host already exists.');
  }
  if (name !== zone.name && has((other) => (other === 'NS') !== (type === 'NS'))) {
    refuse(81_056, 'NS records cannot share a host with records of another type.');
  }
}

/** The record that a body describes, normalized as Cloudflare stores it. */
export function validRecord(input: unknown, zone: Zone, id: string, at: string): DnsRecord {
  const body = parseInput(Body, input, INVALID);
  checkOptions(body, zone);
  const { content, ...value } = parseValue(body, zone);
  const { proxied, private_routing, tags, settings } = body;
  const options = { proxied, ...(private_routing && { private_routing }), tags, settings };
  const rest = { ...value, ...options, ttl: proxied ? 1 : body.ttl, comment: body.comment || null };
  const record = createRecord(id, at, [fullName(body.name, zone), body.type, content, rest]);
  checkOrigin(record);
  checkNeighbours(record, zone);
  return record;
}
