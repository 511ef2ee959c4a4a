import { isFeatured, type Zone } from '../account/zones.ts';
import { between, pick, weighted, type Random } from '../../synthetic/random.ts';
import { SECOND } from '../../synthetic/time.ts';
import { timeline, type Sample, type Window } from './timeline.ts';
import { SCANNERS, VISITORS } from './visitors.ts';

/** A sample of HTTP requests. Its fields are named as in the `httpRequestsAdaptiveGroups` dataset. */
export interface TrafficRow extends Sample {
  edgeResponseBytes: number;
  edgeRequestBytes: number;
  visits: number;
  requestSource: string;
  cacheStatus: string;
  edgeResponseStatus: number;
  /** The origin's HTTP status, or zero when the origin was not asked. */
  originResponseStatus: number;
  /** This duration and the next are for a single request. They are not summed over the row's `count`. */
  edgeTimeToFirstByteMs: number;
  originResponseDurationMs: number;
  edgeResponseContentTypeName: string;
  clientRequestHTTPHost: string;
  clientRequestPath: string;
  clientRequestQuery: string;
  clientRequestHTTPMethodName: string;
  clientRequestHTTPProtocol: string;
  clientRequestScheme: string;
  clientSSLProtocol: string;
  clientRefererHost: string;
  clientIP: string;
  clientCountryName: string;
  clientAsn: string;
  clientASNDescription: string;
  clientDeviceType: string;
  coloCode: string;
  userAgent: string;
  userAgentBrowser: string;
  userAgentOS: string;
  botScore: number;
  verifiedBotCategory: string;
  securityAction: string;
  securitySource: string;
}

interface Resource {
  host: string;
  path: string;
  type: string;
  bytes: number;
  cacheStatuses: string[];
  methods: string[];
  /** The HTTP status, set only when Cloudflare's edge answers without asking the origin. */
  status?: number;
  security?: { action: string; source: string };
}

const CACHEABLE = weighted([28, 'hit'], [5, 'miss'], [3, 'expired'], [2, 'revalidated'], [1, 'stale'], [1, 'updating']);
const GET = ['GET'];

function asset(path: string, type: string, bytes: number): Resource {
  return { host: 'static.', path, type, bytes, cacheStatuses: CACHEABLE, methods: GET };
}

function webPage(host: string, path: string): Resource {
  const cacheStatuses = ['dynamic', 'dynamic', 'hit', 'bypass'];
  return { host, path, type: 'html', bytes: 42_000, cacheStatuses, methods: weighted([19, 'GET'], [1, 'HEAD']) };
}

function endpoint(path: string, ...methods: string[]): Resource {
  return { host: 'api.', path, type: 'json', bytes: 6000, cacheStatuses: ['dynamic', 'dynamic', 'bypass'], methods };
}

function atEdge(path: string, status: number, security?: Resource['security']): Resource {
  return { host: '', path, type: 'html', bytes: 3000, cacheStatuses: ['none'], methods: GET, status, security };
}

const RESOURCES = weighted<Resource>(
  [16, webPage('www.', '/')],
  [5, webPage('', '/pricing')],
  [3, webPage('www.', '/news')],
  [2, webPage('', '/sale')],
  [13, asset('/js/app.js', 'js', 180_000)],
  [9, asset('/css/site.css', 'css', 36_000)],
  [11, asset('/img/banner.png', 'png', 320_000)],
  [6, asset('/img/logo.webp', 'webp', 14_000)],
  [4, asset('/fonts/body.woff2', 'woff2', 48_000)],
  [1, asset('/downloads/guide.pdf', 'pdf', 1_400_000)],
  [2, { ...asset('/robots.txt', 'txt', 400), host: '' }],
  [8, endpoint('/api/products', 'GET')],
  [7, endpoint('/api/cart', 'GET', 'POST', 'POST', 'PUT', 'DELETE')],
  [3, endpoint('/api/checkout', 'POST', 'POST', 'OPTIONS')],
  [2, atEdge('/blog', 301)],
  [3, atEdge('/wp-login.php', 403, { action: 'block', source: 'firewallCustom' })],
  [1, atEdge('/.env', 403, { action: 'block', source: 'firewallCustom' })],
  [2, atEdge('/login', 403, { action: 'managed_challenge', source: 'firewallCustom' })],
  [1, atEdge('/index.php', 403, { action: 'block', source: 'firewallManaged' })],
  [1, { ...endpoint('/api/search', 'GET'), security: { action: 'log', source: 'firewallManaged' } }],
);

const FROM_ORIGIN = new Set(['dynamic', 'bypass', 'miss', 'expired']);
const STATUSES = weighted(
  [78, 200],
  [3, 302],
  [2, 400],
  [2, 401],
  [7, 404],
  [1, 429],
  [3, 500],
  [2, 502],
  [1, 503],
  [1, 522],
);
const SOURCES = weighted([46, 'eyeball'], [3, 'edgeWorkerFetch'], [1, 'healthcheck']);
const PROTOCOLS = weighted([6, 'HTTP/2'], [3, 'HTTP/3'], [1, 'HTTP/1.1']);
const REFERERS = weighted([6, ''], [3, 'search.example'], [1, 'social.example']);
const QUERIES = weighted([8, ''], [1, '?v=3'], [1, '?utm_source=newsletter']);

/** Now and then a rate limit or DDoS protection stops a request before the rule that would have. */
function stoppedEarlier(resource: Resource, second: number): Resource {
  if (second % 5 !== 0) return resource;
  if (resource.path === '/login')
    return { ...resource, status: 429, security: { action: 'block', source: 'ratelimit' } };
  return resource.path === '/index.php' ? { ...resource, security: { action: 'block', source: 'l7ddos' } } : resource;
}

/** Only old clients still speak HTTP/1.1. A few of them use an old TLS, or none. */
function tlsVersion(protocol: string, second: number): string {
  return protocol === 'HTTP/1.1' ? (['none', 'TLSv1', 'TLSv1.1'][second % 16] ?? 'TLSv1.2') : 'TLSv1.3';
}

function describe({ time, count }: Sample, random: Random, zoneName: string): TrafficRow {
  const second = time / SECOND;
  const resource = stoppedEarlier(pick(random, RESOURCES), second);
  const visitor = pick(random, resource.security ? SCANNERS : VISITORS);
  const cacheStatus = pick(random, resource.cacheStatuses);
  const fromOrigin = FROM_ORIGIN.has(cacheStatus);
  const status = resource.status ?? (fromOrigin ? pick(random, STATUSES) : 200);
  // A 522 means that the edge could not connect to the origin, so there is no origin status.
  const fetchedStatus = fromOrigin && status !== 522 ? status : 0;
  const revalidationMs = cacheStatus === 'revalidated' ? 20 + (second % 40) : 0;
  const originMs = fromOrigin ? between(random, 40, 600) : revalidationMs;
  const protocol = pick(random, PROTOCOLS);
  const tls = tlsVersion(protocol, second);
  return {
    time,
    count,
    edgeResponseBytes: count * Math.round((status === 200 ? resource.bytes : 1500) * (0.8 + 0.4 * random())),
    edgeRequestBytes: count * between(random, 400, 1400),
    visits: resource.type === 'html' && status === 200 ? count : 0,
    requestSource: resource.security ? 'eyeball' : pick(random, SOURCES),
    cacheStatus,
    edgeResponseStatus: status,
    originResponseStatus: cacheStatus === 'revalidated' ? 304 : fetchedStatus,
    edgeTimeToFirstByteMs: originMs + between(random, 4, 30),
    originResponseDurationMs: status === 522 ? 0 : originMs,
    edgeResponseContentTypeName: resource.type,
    clientRequestHTTPHost: resource.host + zoneName,
    clientRequestPath: resource.path,
    clientRequestQuery: pick(random, QUERIES),
    clientRequestHTTPMethodName: pick(random, resource.methods),
    clientRequestHTTPProtocol: protocol,
    clientRequestScheme: tls === 'none' ? 'http' : 'https',
    clientSSLProtocol: tls,
    clientRefererHost: pick(random, REFERERS),
    clientIP: visitor.ip,
    clientCountryName: visitor.country,
    clientAsn: visitor.asn,
    clientASNDescription: `EXAMPLE-NET-${visitor.asn}`,
    clientDeviceType: visitor.device,
    coloCode: visitor.colo,
    userAgent: visitor.agent,
    userAgentBrowser: visitor.browser,
    userAgentOS: visitor.os,
    botScore: visitor.botScore,
    verifiedBotCategory: visitor.botCategory,
    securityAction: resource.security?.action ?? 'unknown',
    securitySource: resource.security?.source ?? 'unknown',
  };
}

const read = timeline('traffic', describe);

/** Returns a zone's sampled requests, oldest first. Visitors' requests have the `requestSource` `eyeball`. */
export function trafficRows(zone: Zone, window: Window): Readonly<TrafficRow>[] {
  const { id, name, requestsPerHour } = zone;
  return read({ id, name, eventsPerHour: requestsPerHour, samplesPerHour: isFeatured(zone) ? 120 : 12 }, window);
}
