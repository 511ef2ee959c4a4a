// What people call DNS records.
import type { Shorthand, Words } from '#libs/forms';
import type { Condition } from '#libs/messages';
import { is, meaning } from '../datasets/declaration.ts';

/** The types with other names, and those whose bare name is also an everyday word. */
export const TYPE_WORDS: Record<string, Words> = {
  A: { en: '^A', ko: '^A' },
  AAAA: { en: 'AAAA, quad A', ko: 'AAAA, 쿼드 A' },
  CNAME: { en: 'CNAME, alias', ko: 'CNAME, 씨네임, 시네임' },
  MX: { en: 'MX, mail (exchanger|exchange|server)', ko: 'MX, 메일 서버, 엠엑스' },
  TXT: { en: 'TXT', ko: 'TXT, 텍스트 레코드' },
  // The DS record that a registrar asks for is the zone's, and is not among its records.
  DS: { en: 'child DS', ko: '하위 존 DS' },
  CERT: { en: 'CERT record', ko: 'CERT 레코드' },
  HTTPS: { en: 'HTTPS record', ko: 'HTTPS 레코드' },
  URI: { en: 'URI record', ko: 'URI 레코드' },
  LOC: { en: 'LOC record', ko: 'LOC 레코드' },
};

/** The services that have a domain's owner publish a TXT record, and how that record begins. */
const VERIFICATIONS = [
  ['(Google|Search Console)', '(구글|서치 콘솔)', 'google-site-verification'],
  ['Naver', '네이버 (서치 어드바이저|)', 'naver-site-verification'],
  ['(Facebook|Meta)', '(페이스북|메타)', 'facebook-domain-verification'],
] as const;

/** Hosting services give out hosts below these domains, so "pointing at herokuapp.com" means any such host. */
export const HOSTING =
  `amazonaws.com azurewebsites.net cloudfront.net github.io herokuapp.com herokudns.com myshopify.com
  netlify.app pages.dev vercel.app vercel-dns.com workers.dev zendesk.com`.split(/\s+/);

const only = (field: string, value: string, op: Condition['op'] = 'is'): Shorthand['means'] => ({
  where: [{ field, op, values: [value] }],
});

export const NAMES: Shorthand[] = [
  {
    en: 'the IP (address|) of',
    ko: `(IP|아이피) (주소|) (가|는|) (뭐야|뭐예요|뭐에요|뭐임|뭐지|뭔가요),
      연결 어디로 (돼 있~|되어 있~), (어느|어떤) 서버 (로|에|를|) (연결돼 있~|가리키~|붙어 있~|바라보~), (어느|어떤|무슨) 서버 (인지|야|예요|인가요)`,
    means: { show: ['content'] },
  },
  { en: '(apex|root) record', ko: '(루트|에이펙스) 레코드', means: only('name', '@') },
  // In English, "a record" is any record.
  { en: '^A record', ko: 'A 레코드', means: only('type', 'A') },
  {
    en: 'subdomains, subdomain',
    ko: '서브도메인, 하위 도메인',
    means: {
      where: [
        { field: 'type', op: 'is', values: ['A', 'AAAA', 'CNAME', 'NS'] },
        { field: 'name', op: 'is', values: ['@'], not: true },
      ],
      by: ['name'],
      having: [{ field: 'count', op: 'is', values: [0], not: true }],
    },
  },
  ...['AAAA', 'CAA', 'CNAME', 'MX', 'SRV', 'TXT'].map((type) => ({
    en: `is there (a|an) ${type}`,
    ko: `${type} (전부|전체|목록)`,
    means: only('type', type),
  })),
  {
    en: 'who (handles|hosts|receives) (the|our|) (mail|email), mail provider, where (does|is) (the|) (mail|email)',
    ko: '메일 (호스팅|업체|수신 서버)',
    means: only('type', 'MX'),
  },
  ...['MTA-STS', 'BIMI'].map((name) => ({
    en: `${name} (record|TXT|)`,
    ko: `${name} 레코드`,
    means: only('name', name.toLowerCase(), 'contains'),
  })),
  { en: 'ACME challenge (record|)', ko: 'ACME 챌린지 (레코드|)', means: only('name', '_acme-challenge', 'startsWith') },
  ...VERIFICATIONS.map(([en, ko, text]) => ({
    en: `${en} (site|domain|) verification (record|TXT|)`,
    ko: `${ko} (사이트|도메인|) (소유 확인|소유권 확인|소유권 인증|소유 인증|인증) (용|)`,
    means: only('content', text, 'contains'),
  })),
  {
    en: 'verification records, (domain|site|ownership) verification (record|TXT)',
    ko: '(소유|소유권) (확인|인증) (용|) (레코드|TXT)',
    means: only('type', 'TXT'),
  },
  {
    en: 'delegations, (NS|DNS|subdomain) delegation, delegated (subdomains|out|away|), we delegate (any|) subdomains',
    ko: 'NS 위임, (NS|) 위임 (된|한|해 둔) (서브도메인|하위 도메인)',
    means: only('type', 'NS'),
  },
  {
    en: 'already taken, (free|available) to use, taken, already (in use|used)',
    ko: `이미 쓰고 있는 이름, (주소|) 이미 (누가|) (쓰고 있~|사용 중|사용 중이~|사용하고 있~), 누가 이미 (쓰고 있~|사용 중)`,
    means: { show: ['type', 'content'] },
  },
];

export const PHRASES: Shorthand[] = [
  {
    en: `proxied, orange cloud~, behind (the proxy|Cloudflare),
        (go|goes|going|routed) through (the proxy|Cloudflare), proxied (through|by) Cloudflare`,
    ko: `프록시 타는, 프록시 타~, 프록시되~, (주황|오렌지) (색|) 구름, (프록시|클플|클라우드플레어) (거치~|경유하~),
        클플 타~, 구름 (켜진|켠|켜져 있는)`,
    means: only('proxied', 'on'),
  },
  {
    en: `unproxied, DNS only, non proxied, (grey|gray) cloud~, bypass~ (the proxy|Cloudflare),
        expose~ (the|our|) origin (IP|)`,
    ko: `프록시 안 타는, 프록시 안 (타~|거치~|되~|걸린), 회색 구름, DNS 전용, (클플|클라우드플레어) 안 (타~|거치~),
        회색, DNS 온리, 구름 (꺼진|끈|꺼져 있는)`,
    means: only('proxied', 'off'),
  },
  // A zone with no CAA record allows every authority, so the records are shown whatever they name.
  meaning(
    '(allow~|permit~) (letsencrypt|digicert|sectigo)',
    '(letsencrypt|digicert|sectigo) (가|는|) 허용 (돼 있~|되어 있~|되~)',
    is('type', 'CAA'),
  ),
  { en: 'wildcard', ko: '와일드카드', means: only('name', '*.', 'startsWith') },
  {
    en: 'apex, root, naked domain, zone apex, root domain, bare domain',
    ko: '루트, 루트 도메인, 에이펙스, 네이키드 도메인',
    means: only('name', '@'),
  },
];
