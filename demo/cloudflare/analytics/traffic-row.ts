import { between, pick, seededId, weighted, type Random } from '../../synthetic/random.ts';
import { SECOND } from '../../synthetic/time.ts';
import type { Resource } from './resources.ts';
import type { Sample } from './timeline.ts';
import type { Address, Software } from './visitors.ts';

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
  /** The origin's address, or empty when the origin was not asked. */
  originIP: string;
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
  ja3Hash: string;
  ja4: string;
  verifiedBotCategory: string;
  securityAction: string;
  securitySource: string;
  /** Set when the request was stopped by a rule or a mode that was set through the API. */
  stoppedBy?: { id: string; description: string };
}

/** A request and how it was answered. */
export interface Exchange {
  host: string;
  resource: Resource;
  address: Address;
  software: Software;
  /** The origin that serves the resource, whether or not this request reached it. */
  originIp: string;
  cacheStatus: string;
  status: number;
  /** How long the origin took, if it was asked for the body. */
  originMs: number;
  security: Resource['security'];
}

export const FROM_ORIGIN = new Set(['dynamic', 'bypass', 'miss', 'expired']);
const SOURCES = weighted([46, 'eyeball'], [3, 'edgeWorkerFetch'], [1, 'healthcheck']);
const PROTOCOLS = weighted([6, 'HTTP/2'], [3, 'HTTP/3'], [1, 'HTTP/1.1']);
const REFERERS = weighted([6, ''], [3, 'search.example'], [1, 'social.example']);
const QUERIES = weighted([8, ''], [1, '?v=3'], [1, '?utm_source=newsletter']);

/** Only old clients still speak HTTP/1.1. A few of them use an old TLS, or none. */
function tlsVersion(protocol: string, second: number): string {
  return protocol === 'HTTP/1.1' ? (['none', 'TLSv1', 'TLSv1.1'][second % 16] ?? 'TLSv1.2') : 'TLSv1.3';
}

type Fingerprints = Pick<TrafficRow, 'ja3Hash' | 'ja4'>;
const NO_FINGERPRINTS: Fingerprints = { ja3Hash: '', ja4: '' };
const fingerprints = new WeakMap<Software, Fingerprints>();

/** Each program has its own way to open a TLS connection. */
function fingerprintsOf(software: Software): Fingerprints {
  const known = fingerprints.get(software);
  if (known) return known;
  const hash = seededId(software.agent, 'tls');
  const made = { ja3Hash: hash, ja4: `t13d1516h2_${hash.slice(0, 12)}_${hash.slice(12, 24)}` };
  fingerprints.set(software, made);
  return made;
}

/** Makes the row of an exchange, and draws the details that nothing else depends on. */
export function trafficRow({ time, count, arrivesAt }: Sample, exchange: Exchange, random: Random): TrafficRow {
  const { resource, address, software, cacheStatus, status, security } = exchange;
  const second = Math.floor(time / SECOND);
  const fromOrigin = FROM_ORIGIN.has(cacheStatus);
  // From 520 up, the edge got no answer from the origin, so there is no origin status.
  const unanswered = status >= 520;
  const fetchedStatus = fromOrigin && !unanswered ? status : 0;
  const revalidationMs = cacheStatus === 'revalidated' ? 20 + (second % 40) : 0;
  const originMs = fromOrigin ? exchange.originMs : revalidationMs;
  const protocol = pick(random, PROTOCOLS);
  const tls = tlsVersion(protocol, second);
  return {
    time,
    count,
    arrivesAt,
    edgeResponseBytes: count * Math.round((status === 200 ? resource.bytes : 1500) * (0.8 + 0.4 * random())),
    edgeRequestBytes: count * between(random, 400, 1400),
    visits: resource.type === 'html' && status === 200 ? count : 0,
    requestSource: security ? 'eyeball' : pick(random, SOURCES),
    cacheStatus,
    edgeResponseStatus: status,
    originResponseStatus: cacheStatus === 'revalidated' ? 304 : fetchedStatus,
    originIP: fromOrigin || cacheStatus === 'revalidated' ? exchange.originIp : '',
    edgeTimeToFirstByteMs: originMs + between(random, 4, 30),
    originResponseDurationMs: unanswered ? 0 : originMs,
    edgeResponseContentTypeName: resource.type,
    clientRequestHTTPHost: exchange.host,
    clientRequestPath: resource.path,
    clientRequestQuery: pick(random, QUERIES),
    clientRequestHTTPMethodName: pick(random, resource.methods),
    clientRequestHTTPProtocol: protocol,
    clientRequestScheme: tls === 'none' ? 'http' : 'https',
    clientSSLProtocol: tls,
    clientRefererHost: pick(random, REFERERS),
    clientIP: address.ip,
    clientCountryName: address.country,
    clientAsn: address.asn,
    clientASNDescription: `EXAMPLE-NET-${address.asn}`,
    clientDeviceType: software.device,
    coloCode: address.colo,
    userAgent: software.agent,
    userAgentBrowser: software.browser,
    userAgentOS: software.os,
    botScore: software.botScore,
    ...(tls === 'none' ? NO_FINGERPRINTS : fingerprintsOf(software)),
    verifiedBotCategory: software.botCategory,
    securityAction: security?.action ?? 'unknown',
    securitySource: security?.source ?? 'unknown',
  };
}
