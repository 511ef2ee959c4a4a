// The datasets of Cloudflare's GraphQL API that the demo serves.
import type { Account } from '../account/account.ts';
import type { Plan, Zone } from '../account/zones.ts';
import { dnsQueryRows } from '../analytics/dns-queries.ts';
import { firewallRows } from '../analytics/firewall.ts';
import { gatewayRows } from '../analytics/gateway.ts';
import { r2OperationRows, r2StorageRows } from '../analytics/r2.ts';
import { trafficRows } from '../analytics/traffic.ts';
import { workerRows } from '../analytics/workers.ts';
import { HOUR } from '../../synthetic/time.ts';
import { COARSE_TIMES, TIMES, cell, columns, timeColumn, type Dataset, type Dimension, type Row } from './dataset.ts';
import { breakdown, distinct, max, mean, quantiles, sampleInterval, share, sum, sumOfEach } from './metrics.ts';

function byPlan(free: number, pro = free, business = pro, enterprise = business): Record<Plan, number> {
  return { free, pro, business, enterprise };
}

const statusClass = (first: number) => (row: Row) =>
  Math.floor(Number(cell(row, 'edgeResponseStatus')) / 100) === first;
const CACHED = new Set<unknown>(['hit', 'stale', 'updating', 'revalidated']);
const isCached = (row: Row): boolean => CACHED.has(cell(row, 'cacheStatus'));
/** A revalidated response has its body from the cache, but is a request to the origin. */
const isHit = (row: Row): boolean => isCached(row) && cell(row, 'cacheStatus') !== 'revalidated';
const isEncrypted = (row: Row): boolean => cell(row, 'clientRequestScheme') === 'https';
const isThreat = (row: Row): boolean => cell(row, 'edgeResponseStatus') === 403;

const REQUEST: Record<string, Dimension> = {
  ...TIMES,
  ...columns(
    'string',
    `clientASNDescription clientAsn clientCountryName clientIP clientRefererHost clientRequestHTTPHost
     clientRequestHTTPMethodName clientRequestHTTPProtocol clientRequestPath clientRequestQuery clientRequestScheme
     ja3Hash ja4 userAgent verifiedBotCategory`,
  ),
  ...columns('uint16', 'edgeResponseStatus originResponseStatus'),
  ...columns('uint8', 'botScore'),
  sampleInterval: { type: 'uint32', read: (row) => cell(row, 'count') },
};

const FIREWALL = {
  dimensions: {
    ...REQUEST,
    ...columns('string', 'action description edgeColoName kind rayName ruleId rulesetId source'),
  },
  retentionDays: 31,
  rows: firewallRows,
};

const requests = sum('count');
const bytes = sum('edgeResponseBytes');
const threats = sum('count', isThreat);

const ROLLUP = {
  shape: 'groups',
  metrics: {
    sum: {
      requests,
      bytes,
      threats,
      edgeRequestBytes: sum('edgeRequestBytes'),
      cachedRequests: sum('count', isHit),
      cachedBytes: sum('edgeResponseBytes', isCached),
      encryptedRequests: sum('count', isEncrypted),
      encryptedBytes: sum('edgeResponseBytes', isEncrypted),
      pageViews: sum('visits'),
      countryMap: breakdown('CountryMapElem', ['clientCountryName', 'string'], { requests, bytes, threats }),
      responseStatusMap: breakdown('ResponseStatusMapElem', ['edgeResponseStatus', 'uint64'], { requests }),
      contentTypeMap: breakdown('ContentTypeMapElem', ['edgeResponseContentTypeName', 'string'], { requests, bytes }),
      clientHTTPVersionMap: breakdown(
        'ClientHTTPVersionMapElem',
        ['clientHTTPProtocol', 'string', 'clientRequestHTTPProtocol'],
        { requests },
      ),
      clientSSLMap: breakdown('ClientSSLMapElem', ['clientSSLProtocol', 'string'], { requests }),
    },
    uniq: { uniques: distinct('clientIP') },
  },
  rows: trafficRows,
} as const;

export const ZONE_DATASETS: Dataset<Zone>[] = [
  {
    name: 'httpRequestsAdaptiveGroups',
    shape: 'counted',
    dimensions: {
      ...REQUEST,
      ...columns(
        'string',
        `cacheStatus clientDeviceType clientSSLProtocol coloCode edgeResponseContentTypeName originIP
         requestSource securityAction securitySource userAgentBrowser userAgentOS`,
      ),
    },
    metrics: {
      sum: {
        edgeResponseBytes: bytes,
        edgeRequestBytes: sum('edgeRequestBytes'),
        visits: sum('visits'),
        originResponseDurationMs: sumOfEach('originResponseDurationMs'),
      },
      avg: {
        sampleInterval,
        edgeTimeToFirstByteMs: mean('edgeTimeToFirstByteMs'),
        originResponseDurationMs: mean(
          'originResponseDurationMs',
          (row) => cell(row, 'originResponseDurationMs') !== 0,
        ),
      },
      ratio: { status4xx: share(statusClass(4)), status5xx: share(statusClass(5)) },
      quantiles: {
        ...quantiles('edgeTimeToFirstByteMs', 'float64', [50, 95, 99]),
        ...quantiles('originResponseDurationMs', 'float64', [50, 95, 99]),
      },
    },
    maxDays: byPlan(30, 30, 30, 31),
    retentionDays: 31,
    rows: trafficRows,
  },
  {
    ...ROLLUP,
    name: 'httpRequests1hGroups',
    dimensions: { date: TIMES.date, datetime: timeColumn(HOUR) },
    maxDays: byPlan(3, 7, 31),
    retentionDays: 31,
  },
  { ...ROLLUP, name: 'httpRequests1dGroups', dimensions: { date: TIMES.date }, maxDays: byPlan(93), retentionDays: 93 },
  { ...FIREWALL, name: 'firewallEventsAdaptive', shape: 'events', metrics: {}, maxDays: byPlan(30, 30, 30, 31) },
  {
    ...FIREWALL,
    name: 'firewallEventsAdaptiveGroups',
    shape: 'counted',
    metrics: { avg: { sampleInterval } },
    maxDays: byPlan(0, 30, 30, 31),
  },
  {
    name: 'dnsAnalyticsAdaptiveGroups',
    shape: 'counted',
    dimensions: {
      ...TIMES,
      ...columns('string', 'coloName protocol queryName queryType responseCode sourceIP'),
      ...columns('uint8', 'ipVersion responseCached'),
    },
    metrics: {
      avg: { sampleInterval, processingTimeUs: mean('processingTimeUs') },
      quantiles: quantiles('processingTimeUs', 'float64', [50, 90, 99]),
    },
    maxDays: byPlan(30, 31),
    retentionDays: 31,
    rows: dnsQueryRows,
  },
];

const ACCOUNT_WIDE = { shape: 'groups', maxDays: byPlan(31), retentionDays: 31 } as const;

export const ACCOUNT_DATASETS: Dataset<Account>[] = [
  {
    ...ACCOUNT_WIDE,
    name: 'r2StorageAdaptiveGroups',
    dimensions: { ...COARSE_TIMES, ...columns('string', 'bucketName storageClass') },
    metrics: {
      max: Object.fromEntries(
        ['payloadSize', 'metadataSize', 'objectCount', 'uploadCount'].map((name) => [name, max(name)]),
      ),
    },
    rows: r2StorageRows,
  },
  {
    ...ACCOUNT_WIDE,
    name: 'r2OperationsAdaptiveGroups',
    dimensions: {
      ...COARSE_TIMES,
      ...columns('string', 'actionStatus actionType bucketName storageClass'),
      ...columns('uint16', 'responseStatusCode'),
    },
    metrics: { sum: { requests, responseBytes: sum('responseBytes'), responseObjectSize: sum('responseObjectSize') } },
    rows: r2OperationRows,
  },
  {
    ...ACCOUNT_WIDE,
    name: 'workersInvocationsAdaptive',
    dimensions: { ...TIMES, ...columns('string', 'coloCode scriptName status') },
    metrics: {
      sum: { requests, errors: sum('errors'), subrequests: sum('subrequests'), cpuTimeUs: sum('cpuTimeUs') },
      quantiles: {
        ...quantiles('cpuTime', 'float32', [50, 75, 90, 95, 99]),
        ...quantiles('wallTime', 'float32', [50, 75, 90, 95, 99]),
      },
    },
    rows: workerRows,
  },
  {
    name: 'gatewayL7RequestsAdaptiveGroups',
    shape: 'counted',
    dimensions: {
      datetime: TIMES.datetime,
      datetimeHour: TIMES.datetimeHour,
      ...columns('string', 'action email httpHost url'),
    },
    metrics: {},
    maxDays: byPlan(7),
    retentionDays: 31,
    rows: gatewayRows,
  },
];
