// The dimensions that say what was asked for and how it was answered. HTTP traffic and firewall events both have them.
import { OpsError } from '#libs/base';
import type { Shorthand } from '#libs/forms';
import { readableName } from '../../kit/wording.ts';
import { parseHost } from '../../names.ts';
import { is, meaning, value, type Dimension, type Stored } from './declaration.ts';

const sayHost: Dimension['say'] = (name) => ({ en: readableName(name), ko: readableName(name) });

/** Cloudflare answers zone by zone, so the zone is no column of a row. */
export const zoneDimension: Dimension = {
  column: 'zone',
  en: 'zone, domain, site, website',
  ko: '존, 도메인, 사이트, 웹사이트',
  stored: (name) => [parseHost(name)],
  spell: (text) => text.toLowerCase(),
  say: sayHost,
};

export function hostDimension(column: string, en: string, ko: string): Dimension {
  // The name also counts as it is, because a client can send a host that is not in its usual spelling.
  const stored = (name: string): Stored[] => [
    name,
    name.startsWith('*.') ? { like: `%.${parseHost(name)}` } : parseHost(name) || name,
  ];
  return { column, en, ko, stored, spell: (text) => text.toLowerCase() };
}

function storedStatus(status: string): Stored[] {
  if (/^[1-9]\d\d$/.test(status)) return [Number(status)];
  const from = Number(/^([1-5])xx$/i.exec(status)?.[1]) * 100;
  if (from > 0) return [{ from, below: from + 100 }];
  const tens = Number(/^([1-5]\d)x$/i.exec(status)?.[1]) * 10;
  if (tens > 0) return [{ from: tens, below: tens + 10 }];
  throw new OpsError(
    {
      en: `"${status}" is not a status code. Write it like 404 or 5xx.`,
      ko: `"${status}"은(는) 상태 코드가 아닙니다. 404나 5xx처럼 적어 주세요.`,
    },
    { code: 'form_invalid' },
  );
}

/** A browser sends other scripts percent-encoded. */
const percentEncoded = (text: string): string => text.toWellFormed().replace(/[^ -~]+/g, encodeURI);

const STATUS = { stored: storedStatus, absent: 0 };
const method = (name: string): [string, ReturnType<typeof value>] => [
  name,
  value(`^${name}, ^${name}s, ${name} method`, `^${name}, ${name} 메서드`),
];

export const requestDimensions = {
  zone: zoneDimension,
  host: hostDimension(
    'clientRequestHTTPHost',
    'host, hostname, subdomain, vhost',
    '호스트, 호스트 (명|네임), 서브 도메인',
  ),
  path: {
    column: 'clientRequestPath',
    en: 'path, URL, URI, page, endpoint, route, (request|URL|landing) path, landing page, article, ^posts, blog post, file',
    ko: '경로, 패스, 페이지, 엔드포인트, 유알엘, (요청|URL) 경로, 파일, 글, 게시글, 기사, 문서',
    literals: ['path', 'extension'],
    spell: percentEncoded,
  },
  query: {
    column: 'clientRequestQuery',
    en: 'query string, (query|URL) (parameter|param)',
    ko: '쿼리 스트링, 쿼리 (문자열|파라미터), 파라미터',
    literals: ['pair'],
    spell: percentEncoded,
    match: 'contains',
    verbs: { en: 'tagged, tagged with', ko: '붙은, 달린' },
  },
  method: {
    column: 'clientRequestHTTPMethodName',
    en: 'method, (HTTP|request) (method|verb), verb',
    ko: '메서드, 메소드, (HTTP|요청) (메서드|메소드)',
    open: true,
    values: Object.fromEntries(['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS'].map(method)),
  },
  status: {
    ...STATUS,
    column: 'edgeResponseStatus',
    en: 'status, (HTTP|edge|) (status|response|return|error) code, (HTTP|edge|response) status, statuses, HTTP code, code',
    ko: '상태 코드, (HTTP|엣지|) (상태|응답|스테이터스|에러|오류|status) 코드, 응답 상태, HTTP 코드, 코드',
    literals: ['status'],
  },
  statusClass: {
    ...STATUS,
    column: 'edgeResponseStatus',
    en: 'status class, status code class, status (family|group|range), response class',
    ko: '상태 코드 대역, (상태|응답) 코드 (그룹|계열|클래스)',
    keyOf: (status) => `${status.charAt(0)}xx`,
  },
  originStatus: {
    ...STATUS,
    column: 'originResponseStatus',
    en: 'origin status, (origin|upstream|backend) (status|response) code, origin response status',
    ko: '오리진 상태 코드, (오리진|원본) (응답|상태) 코드',
  },
  referrer: {
    ...hostDimension(
      'clientRefererHost',
      'referrer, referer, (referrer|referer|referring) (host|site|domain), referral, traffic source',
      '리퍼러, 레퍼러, 리퍼럴, 유입 (경로|출처|사이트|도메인), 유입처, 어디 (서|에서) (타고|유입|넘어오~)',
    ),
    isOrigin: true,
    verbs: { en: 'referred (by|from), linked from', ko: '타고 (온|들어온), 넘어온' },
  },
  httpVersion: {
    column: 'clientRequestHTTPProtocol',
    en: 'HTTP version, HTTP protocol, protocol, protocol version',
    ko: 'HTTP 버전, 프로토콜, HTTP 프로토콜',
    open: true,
    values: {
      'HTTP/1.0': value('HTTP/1.0, http 1.0', 'HTTP/1.0'),
      'HTTP/1.1': value('HTTP/1.1, http 1.1', 'HTTP/1.1'),
      'HTTP/2': value('HTTP/2, http2, h2', 'HTTP/2'),
      'HTTP/3': value('HTTP/3, http3, h3, QUIC', 'HTTP/3'),
    },
  },
  scheme: {
    column: 'clientRequestScheme',
    en: 'scheme, URL scheme',
    ko: '스킴',
    values: {
      https: value('HTTPS, encrypted', 'HTTPS, 암호화된'),
      http: value(
        'plain HTTP, (over|via) http, non https, unencrypted, plaintext, cleartext',
        '평문 HTTP, HTTP 로, 평문, 비암호화, 암호화 안 된 (HTTP|)',
      ),
    },
  },
} satisfies Record<string, Dimension>;

/** The tags that advertising networks add to a link. */
const LINK_TAGS = 'gclid fbclid msclkid ttclid utm_source utm_medium utm_campaign'.split(' ');

export const requestPhrases: Shorthand[] = [
  ...LINK_TAGS.map((tag) =>
    meaning(`${tag} (in the (URL|query|query string)|)`, `${tag} (붙어서|붙은|달린)`, {
      field: 'query',
      op: 'contains',
      values: [`${tag}=`],
    }),
  ),
  meaning('(OPTIONS|CORS|) preflight (request|)', '프리플라이트', is('method', 'OPTIONS')),
  meaning('GET request', 'GET 요청', is('method', 'GET')),
  meaning('POST request', 'POST 요청', is('method', 'POST')),
  ...['PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS'].map((name) =>
    meaning(`${name} (request|call)`, `${name} 요청`, is('method', name)),
  ),
  meaning('posts (to|against), post call', 'POST 호출', is('method', 'POST')),
  meaning('home page, front page, root path', '메인 페이지, 첫 페이지, 루트 경로', is('path', '/')),
];
