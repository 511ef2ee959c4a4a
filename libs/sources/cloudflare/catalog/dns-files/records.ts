// Turns a file's entries into the records of a zone, with full names and valid values.
import { parse } from 'tldts';
import { defined } from '../actions/definition.ts';
import { AUTOMATIC_TTL, NewRecord, RecordType, type DnsRecord } from '../actions/record.ts';
import type { Zone } from '../api.ts';
import { MASK } from '../mask.ts';
import { dnsName, isWithin } from '../names.ts';
import { badLine, readEach, type Entry, type Fault } from './entry.ts';
import type { Adjustment, Reason } from './notes.ts';
import { PROXIED_TAG, SETTING_TAGS } from './tags.ts';

const MAX_TTL = 86_400;

/** One record of a file. It has either a `record` that can be created, or the reason why it is `skipped`. */
export interface Item {
  line: number;
  type: string;
  name: string;
  record?: DnsRecord;
  skipped?: Reason;
  adjustments: Adjustment[];
}

/** Which word of a value is a host name. */
const TARGET_AT: Record<string, number> = { CNAME: 0, NS: 0, PTR: 0, MX: 1, SRV: 3, HTTPS: 1, SVCB: 1 };

const EXAMPLES: Record<string, string> = {
  A: '192.0.2.1',
  AAAA: '2001:db8::1',
  MX: '10 mail.example.com.',
  SRV: '10 5 5060 sip.example.com.',
  CAA: '0 issue "letsencrypt.org"',
  HTTPS: '1 . alpn="h2"',
  SVCB: '1 . alpn="h2"',
  TXT: '"v=spf1 -all"',
};

/** What a registrar's export has in place of the address of its own parking page or site builder. */
const PLACEHOLDER = /^(?:parked|websitebuilder site)$/i;

/** Whether a name with no final dot looks like a full one all the same, as `ghs.google.com` does. */
function looksFull(name: string): boolean {
  const { isIcann, domain } = parse(name, { validateHostname: false });
  return Boolean(isIcann && domain) || name.endsWith('.example');
}

export function toItems(entries: Entry[], zone: Pick<Zone, 'name' | 'plan'>): { values: Item[]; faults: Fault[] } {
  const owners = new Set(entries.map((entry) => ownerOf(entry, zone.name)));
  return readEach(entries, (entry): Item => {
    const { line, type } = entry;
    const name = ownerOf(entry, zone.name);
    if (name === undefined) throw badLine('The name is not a DNS name.', '이름이 올바른 DNS 이름이 아닙니다.');
    const skipped = whySkipped(entry, name, zone.name);
    if (skipped) return { line, type, name, skipped, adjustments: [] };

    const { adjustments, ...options } = optionsOf(entry, zone.plan);
    const content = withFullTarget(entry, entry.origin ?? zone.name, owners);
    const parsed = NewRecord.safeParse(defined({ type, name, content, ...options }));
    if (!parsed.success) throw invalid(type, parsed.error.issues[0]?.path[0]);
    return { line, type, name, record: parsed.data, adjustments };
  });
}

/**
 * Gives a name in full. People and Cloudflare's export often leave out the final dot, so a name that ends in its origin
 * is taken to be full. Returns undefined for text that is no name.
 */
function underOrigin(written: string, origin: string): string | undefined {
  if (written === '@') return origin || undefined;
  // GoDaddy writes the name of a service as `_sip._tcp.@`.
  const name = dnsName(written.replace(/\.@$/, ''));
  if (name === undefined || written.endsWith('.') || origin === '' || isWithin(name, origin)) return name;
  return dnsName(`${name}.${origin}`);
}

/** A list with no origin has full names as often as relative ones, and a full one may be of another zone. */
function ownerOf({ name, origin, isStrict }: Entry, zoneName: string): string | undefined {
  return !isStrict && origin === undefined && looksFull(name) ? dnsName(name) : underOrigin(name, origin ?? zoneName);
}

function withFullTarget({ type, value, ...entry }: Entry, origin: string, owners: Set<string | undefined>): string {
  const at = TARGET_AT[type];
  const words = value.split(/\s+/);
  const written = at === undefined ? undefined : words[at];
  if (at === undefined || written === undefined || written === '.') return value;
  // An address is left as it is, to be refused as a target.
  const relative = /^[\d.]+$/.test(written) ? written : (underOrigin(written, origin) ?? written);
  const mayBeFull = entry.isStrict ? looksFull(written) : written.includes('.');
  if (!mayBeFull || relative === dnsName(written) || owners.has(relative)) return words.with(at, relative).join(' ');
  if (!entry.isStrict) return value;
  throw badLine(
    'The target looks like a full name, but has no final dot. Add the dot, or write the name in full with its zone.',
    '대상이 전체 이름처럼 보이지만 끝에 점이 없습니다. 점을 붙이거나 존 이름까지 모두 적어 주세요.',
  );
}

function whySkipped({ type, value }: Entry, name: string, zoneName: string): Reason | undefined {
  if (!isWithin(name, zoneName)) return 'outside';
  if (type === 'SOA' || (type === 'NS' && name === zoneName)) return 'authority';
  if (type === 'A' && PLACEHOLDER.test(value)) return 'placeholder';
  const isOtherCaa = type === 'CAA' && /^\d+\s+(?:issuemail|issuevmc|contactemail|contactphone)\s/i.test(value);
  return isOtherCaa || !RecordType.safeParse(type).success ? 'unsupported' : undefined;
}

/** The record's options, fitted to what Cloudflare takes on the zone's plan. */
function optionsOf(entry: Entry, plan: string): Partial<DnsRecord> & Pick<Item, 'adjustments'> {
  const { ttl: asked = AUTOMATIC_TTL, comment = '' } = entry;
  const proxiedTag = entry.tags.find((tag) => tag.toLowerCase().startsWith(PROXIED_TAG))?.slice(PROXIED_TAG.length);
  if (proxiedTag !== undefined && !/^(?:true|false)$/i.test(proxiedTag)) throw invalid(entry.type, 'proxied');
  const proxied = proxiedTag === undefined ? entry.proxied : proxiedTag.toLowerCase() === 'true';
  const tags = entry.tags.filter((tag) => !/^cf-/i.test(tag));

  const minTtl = plan === 'enterprise' ? 30 : 60;
  const ttl = proxied || asked === AUTOMATIC_TTL ? AUTOMATIC_TTL : Math.min(Math.max(asked, minTtl), MAX_TTL);
  const adjusted: Record<Adjustment, boolean> = {
    ttl: !proxied && ttl !== asked,
    secret: comment.includes(MASK),
    longComment: comment.length > (plan === 'free' ? 100 : 500),
    tags: plan === 'free' && tags.length > 0,
  };
  return {
    ttl,
    proxied,
    comment: adjusted.secret || adjusted.longComment ? undefined : comment,
    tags: adjusted.tags ? undefined : tags,
    settings: { flatten_cname: entry.tags.includes(SETTING_TAGS.flatten_cname) },
    adjustments: (Object.keys(adjusted) as Adjustment[]).filter((kind) => adjusted[kind]),
  };
}

function invalid(type: string, field: PropertyKey | undefined): Error {
  if (field === 'proxied') {
    return badLine(
      'Only an A, AAAA or CNAME record can be proxied, and its proxy status is true or false.',
      '프록시는 A, AAAA, CNAME 레코드에만 쓸 수 있고, 값은 true 또는 false입니다.',
    );
  }
  if (field === 'tags') {
    return badLine('A record takes 20 tags of 200 characters.', '태그는 200자 이하로 20개까지 붙일 수 있습니다.');
  }
  const example = EXAMPLES[type] ?? 'host.example.com.';
  return badLine(
    `The value is not valid for the type ${type}. Expected one such as ${example}`,
    `${type} 레코드에 쓸 수 없는 값입니다. 올바른 예: ${example}`,
  );
}
