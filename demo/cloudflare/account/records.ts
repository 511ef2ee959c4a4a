import { domainToASCII } from 'node:url';
import { cycle, seededId } from '../../synthetic/random.ts';
import { withMistakes } from './mistakes.ts';
import type { ZoneRole, ZoneFacts } from './zones.ts';

export interface DnsRecord {
  id: string;
  name: string;
  type: string;
  content: string;
  priority?: number;
  data?: Record<string, unknown>;
  proxiable: boolean;
  proxied: boolean;
  private_routing?: boolean;
  ttl: number;
  settings: Record<string, unknown>;
  meta: { read_only?: boolean; r2_bucket?: string };
  comment: string | null;
  tags: string[];
  created_on: string;
  modified_on: string;
}

export const ADDRESS_TYPES = new Set(['A', 'AAAA', 'CNAME']);

export type Line = [host: string, type: string, content: string, rest?: Partial<DnsRecord>];

const PROXIED = { proxied: true };
const DMARC_POLICIES = ['quarantine', 'reject', 'quarantine', 'none', 'reject'];

export function createRecord(id: string, at: string, [name, type, content, rest]: Line): DnsRecord {
  return {
    id,
    name,
    type,
    content,
    proxiable: ADDRESS_TYPES.has(type),
    proxied: false,
    ttl: 1,
    settings: {},
    meta: {},
    comment: null,
    tags: [],
    created_on: at,
    modified_on: at,
    ...rest,
  };
}

/** The record that R2 keeps for a bucket's custom domain. */
export function bucketLine(host: string, bucket: string): Line {
  return [host, 'CNAME', 'public.r2.dev', { proxied: true, meta: { r2_bucket: bucket, read_only: true } }];
}

/** The addresses of a zone's two origin servers. */
export function originAddresses({ index }: ZoneFacts): { web: string; api: string } {
  const last = 10 + (index % 240);
  return { web: `192.0.2.${last}`, api: index % 50 === 0 ? '203.0.113.7' : `198.51.100.${last}` };
}

function basics(zone: ZoneFacts): Line[] {
  const { name, index, role } = zone;
  const { web, api } = originAddresses(zone);
  const lines: Line[] = [
    ['@', 'A', web, PROXIED],
    ['www', 'CNAME', name, PROXIED],
    ['api', 'A', api, PROXIED],
    ['static', 'CNAME', name, PROXIED],
  ];
  if (role === 'ordinary' && index % 3 === 1) return lines;
  const policy = role === 'ordinary' ? cycle(DMARC_POLICIES, index) : 'quarantine';
  return [
    ...lines,
    ['@', 'MX', `mail.${name}`, { priority: 10, ttl: 3600 }],
    ['@', 'TXT', '"v=spf1 mx -all"', { ttl: 3600 }],
    ['mail', 'A', index % 70 === 0 ? '198.51.100.7' : `203.0.113.${100 + (index % 150)}`, { ttl: 3600 }],
    ['_dmarc', 'TXT', `"v=DMARC1; p=${policy}; rua=mailto:dmarc@${name}"`],
  ];
}

function signingKey({ id }: ZoneFacts, selector: number): Line {
  const key = Array.from({ length: 12 }, (_, part) => seededId(id, selector, part)).join('');
  return [`s${selector}._domainkey`, 'TXT', `"v=DKIM1; k=rsa; p=${key.slice(0, 237)}" "${key.slice(237)}"`];
}

const EXTRAS: Partial<Record<ZoneRole, (zone: ZoneFacts) => Line[]>> = {
  com: (zone) => [
    ['@', 'AAAA', '2001:db8::10', PROXIED],
    ['@', 'MX', `mail2.${zone.name}`, { priority: 20, ttl: 3600 }],
    ['@', 'CAA', '0 issue "letsencrypt.org"', { data: { flags: 0, tag: 'issue', value: 'letsencrypt.org' } }],
    ['mail2', 'A', '203.0.113.26', { ttl: 3600 }],
    ['origin', 'A', '192.0.2.10', { ttl: 300, comment: 'Direct to the origin', tags: ['team:platform'] }],
    ['app', 'CNAME', `origin.${zone.name}`, PROXIED],
    ['admin', 'CNAME', `origin.${zone.name}`, { proxied: true, tags: ['team:platform', 'internal'] }],
    ['a.b', 'A', '192.0.2.12', PROXIED],
    ['*.preview', 'A', '192.0.2.13', PROXIED],
    ['lab', 'NS', 'ns1.dns-host.example', { ttl: 86_400 }],
    ['svc', 'HTTPS', '1 . alpn="h2"', { data: { priority: 1, target: '.', value: 'alpn="h2"' } }],
    [
      '_sip._tcp',
      'SRV',
      `5 5060 mail.${zone.name}`,
      { priority: 10, data: { priority: 10, weight: 5, port: 5060, target: `mail.${zone.name}` } },
    ],
    bucketLine('media', 'media-assets'),
    ...Array.from({ length: 12 }, (_, selector) => signingKey(zone, selector + 1)),
  ],
  org: () => [
    ['@', 'AAAA', '2001:db8::20', PROXIED],
    ['shop', 'CNAME', 'stores.shop-host.example', { ttl: 300 }],
    ['beta', 'A', '203.0.113.7', { ttl: 120, comment: 'Staging' }],
    ['_old-verify', 'TXT', '"site-verification=4f1c9a"'],
  ],
  net: ({ name }) => [
    ['cdn', 'CNAME', `static.${name}`, PROXIED],
    ['vpn', 'A', '203.0.113.7', { ttl: 300, comment: 'Office VPN' }],
    ['lb2', 'A', '198.51.100.7', PROXIED],
    ['pages', 'CNAME', 'sites.page-host.example', PROXIED],
    ['demo', 'A', '192.0.2.31', PROXIED],
    ['delete-me', 'A', '192.0.2.32'],
    bucketLine('files', 'public-docs'),
  ],
  large: (zone) =>
    Array.from({ length: 600 - basics(zone).length }, (_, number): Line => {
      const host = `host-${String(number + 1).padStart(3, '0')}`;
      if (number % 10 === 9) return [host, 'TXT', `"asset=${number + 1}"`];
      if (number % 5 === 3) return [host, 'AAAA', `2001:db8:1::${number.toString(16)}`];
      return [host, 'A', `198.51.100.${10 + (number % 240)}`, { proxied: number % 2 === 0 }];
    }),
};

export function seedRecords(zone: ZoneFacts): DnsRecord[] {
  if (zone.role === 'new') return [];
  return [...withMistakes(basics(zone), zone), ...(EXTRAS[zone.role]?.(zone) ?? [])].map(([host, ...rest], index) =>
    createRecord(seededId(zone.id, 'record', index), zone.createdOn, [
      host === '@' ? zone.name : `${host}.${zone.name}`,
      ...rest,
    ]),
  );
}

/** Normalizes a host name to lower case and punycode, with no final dot. Returns undefined for an invalid name. */
export function hostName(text: string): string | undefined {
  // `domainToASCII` reads its input as a URL's host, so it would cut off a path and decode escapes.
  if (/[\s/?#%\\]/.test(text)) return undefined;
  const name = domainToASCII(text.replace(/\.$/, ''));
  return name.length <= 253 && /^(\*\.)?[\w-]{1,63}(\.[\w-]{1,63})*$/.test(name) ? name : undefined;
}

export function isWithin(host: string, zoneName: string): boolean {
  return host === zoneName || host.endsWith(`.${zoneName}`);
}
