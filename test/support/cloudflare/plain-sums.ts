// What a measure form should give, worked out from the demo's raw rows. It shares nothing with the reader: each field
// and measure is said again here, as plainly as possible.
import ipaddr from 'ipaddr.js';
import {
  dnsQueryRows,
  firewallRows,
  r2OperationRows,
  r2StorageRows,
  trafficRows,
  workerRows,
  type Account,
  type Window,
} from '#demo';
import type { Condition } from '#libs/messages';

// oxlint-disable-next-line typescript/no-explicit-any -- The rows of several datasets, each read by its own fields.
export type Row = Record<string, any>;
type Test = (row: Row) => boolean;
type Figure = (rows: Row[], seconds?: number) => number | null;

const column =
  (name: string, absent: unknown = '') =>
  (row: Row) =>
    row[name] === absent ? '' : String(row[name]);
const named = (name: string, names: Record<string, RegExp>, other?: string) => (row: Row) =>
  Object.keys(names).find((key) => names[key]?.test(row[name])) ?? other ?? String(row[name]);

const sum =
  (name: string, only: Test = () => true) =>
  (rows: Row[]) =>
    rows.filter(only).reduce((all, row) => all + row[name], 0);
const count = (only?: Test) => sum('count', only);
const ratio =
  (of: Figure, per: Figure, scale = 100): Figure =>
  (rows) =>
    per(rows) ? ((of(rows) ?? 0) * scale) / (per(rows) ?? 1) : null;
const mean = (name: string, only: Test = () => true, scale = 1): Figure =>
  ratio((rows) => rows.filter(only).reduce((all, row) => all + row[name] * row.count, 0), count(only), scale);
const perSecond: Figure = (rows, seconds = NaN) => count()(rows) / seconds;
const percentile =
  (name: string, rank: number, only: Test = () => true, scale = 1): Figure =>
  (rows) => {
    const sorted = rows.filter(only).sort((a, b) => a[name] - b[name]);
    let left = (count()(sorted) * rank) / 100;
    const found = sorted.find((row) => (left -= row.count) <= 0);
    return found ? found[name] * scale : null;
  };
const percentiles = (measure: string, name: string, only?: Test, scale?: number, ranks = [50, 95, 99]) =>
  Object.fromEntries(ranks.map((rank) => [`${measure}P${rank}`, percentile(name, rank, only, scale)]));

/** Adds up something of each bucket's measurements, which come oldest first. */
const ofBuckets =
  (amount: (own: Row[]) => number): Figure =>
  (rows) =>
    rows.length === 0
      ? null
      : [...Map.groupBy(rows, (row) => row.bucketName).values()].reduce((all, own) => all + amount(own), 0);
const sizeOf = (row?: Row): number => row?.payloadSize + row?.metadataSize;

const ACTIONS = { solved: /solved$/, challenge: /challenge$/, '': /^unknown$/ };
const AGENTS = ['Googlebot', 'Yeti', 'GPTBot', 'ClaudeBot', 'AhrefsBot', 'curl', 'Bingbot', 'Python', 'KakaoTalk'];
const REQUEST = {
  zone: column('zone'),
  host: column('clientRequestHTTPHost'),
  path: column('clientRequestPath'),
  query: column('clientRequestQuery'),
  method: column('clientRequestHTTPMethodName'),
  status: column('edgeResponseStatus'),
  statusClass: (row: Row) => `${Math.floor(row.edgeResponseStatus / 100)}xx`,
  originStatus: column('originResponseStatus', 0),
  referrer: column('clientRefererHost'),
  httpVersion: column('clientRequestHTTPProtocol'),
  scheme: column('clientRequestScheme'),
  country: column('clientCountryName'),
  ip: column('clientIP'),
  ipVersion: (row: Row) => (row.clientIP.includes(':') ? 'IPv6' : 'IPv4'),
  asn: column('clientAsn'),
  network: column('clientASNDescription'),
  userAgent: column('userAgent'),
  agent: named('userAgent', Object.fromEntries(AGENTS.map((name) => [name, new RegExp(name, 'i')])), ''),
  bot: named('verifiedBotCategory', {
    search: /Engine Crawler/,
    ai: /^AI/,
    seo: /Optimization/,
    monitoring: /Monitoring/,
  }),
  botScore: column('botScore'),
  ja3: column('ja3Hash'),
  ja4: column('ja4'),
  dataCentre: column('coloCode'),
};

const statusIs = (first: string) => (row: Row) => String(row.edgeResponseStatus).startsWith(first);
const cacheIs = (pattern: RegExp) => (row: Row) => pattern.test(row.cacheStatus);
const atOrigin = (row: Row) => row.originResponseStatus !== 0;
const inZones =
  (rowsOf: (zone: Account['zones'][number], window: Window) => readonly Row[]) =>
  (account: Account, zones: string[], window: Window): Row[] =>
    zones.flatMap((zone) => rowsOf(account.zone(zone), window).map((row) => ({ ...row, zone })));

export const PLAIN: Record<
  string,
  {
    rows: (account: Account, zones: string[], window: Window) => readonly Row[];
    fields: Record<string, (row: Row) => string>;
    measures: Record<string, Figure>;
  }
> = {
  traffic: {
    rows: inZones(trafficRows),
    fields: {
      ...REQUEST,
      cacheStatus: column('cacheStatus'),
      contentType: named('edgeResponseContentTypeName', { image: /png|webp/, font: /woff/ }),
      device: column('clientDeviceType'),
      browser: named('userAgentBrowser', { Chrome: /Chrome/, Safari: /Safari/, Samsung: /Samsung/ }),
      os: column('userAgentOS'),
      originIp: column('originIP'),
      tls: (row) => row.clientSSLProtocol.replace(/TLSv|none/, ''),
      action: named('securityAction', ACTIONS),
    },
    measures: {
      requests: count(),
      bytes: sum('edgeResponseBytes'),
      perSecond,
      responseSize: ratio(sum('edgeResponseBytes'), count(), 1),
      savedBytes: sum('edgeResponseBytes', cacheIs(/hit|stale|updating|revalidated/)),
      uploaded: sum('edgeRequestBytes'),
      visits: sum('visits'),
      visitors: (rows) => new Set(rows.map((row) => row.clientIP)).size || null,
      pageViews: count((row) => row.edgeResponseContentTypeName === 'html' && row.edgeResponseStatus === 200),
      errorRate: ratio(count(statusIs('5')), count()),
      clientErrorRate: ratio(count(statusIs('4')), count()),
      successRate: ratio(count(statusIs('2')), count()),
      hitRatio: ratio(count(cacheIs(/hit|stale|updating/)), count()),
      savings: ratio(sum('edgeResponseBytes', cacheIs(/hit|stale|updating|revalidated/)), sum('edgeResponseBytes')),
      blockRate: ratio(
        count((row) => row.securityAction === 'block'),
        count(),
      ),
      originTime: mean('originResponseDurationMs', atOrigin),
      ...percentiles('originTime', 'originResponseDurationMs', atOrigin),
      ttfb: mean('edgeTimeToFirstByteMs'),
      ...percentiles('ttfb', 'edgeTimeToFirstByteMs'),
    },
  },
  firewall: {
    rows: inZones(firewallRows),
    fields: {
      ...REQUEST,
      action: named('action', ACTIONS),
      service: named('source', { custom: /Custom/, managed: /Managed/, rateLimit: /ratelimit/, ddos: /ddos/ }),
      rule: column('description'),
      ruleId: column('ruleId'),
    },
    measures: {
      events: count(),
      solveRate: ratio(
        count((row) => ACTIONS.solved.test(row.action)),
        count((row) => ACTIONS.challenge.test(row.action)),
      ),
    },
  },
  dnsQueries: {
    rows: inZones(dnsQueryRows),
    fields: {
      zone: column('zone'),
      name: column('queryName'),
      type: column('queryType'),
      responseCode: column('responseCode'),
      dataCentre: column('coloName'),
      protocol: column('protocol'),
      resolver: column('sourceIP'),
    },
    measures: {
      queries: count(),
      perSecond,
      responseTime: mean('processingTimeUs', undefined, 0.001),
      ...percentiles('responseTime', 'processingTimeUs', undefined, 0.001, [50, 90, 99]),
      nxdomainRate: ratio(
        count((row) => row.responseCode === 'NXDOMAIN'),
        count(),
      ),
    },
  },
  workerRequests: {
    rows: (account, _, window) => workerRows(account, window),
    fields: { worker: column('scriptName'), outcome: column('status'), dataCentre: column('coloCode') },
    measures: {
      requests: count(),
      errors: sum('errors'),
      errorRate: ratio(sum('errors'), count()),
      successRate: ratio(
        count((row) => row.status === 'success'),
        count(),
      ),
      subrequests: sum('subrequests'),
      cpuTime: mean('cpuTime', undefined, 0.001),
      cpuTotal: (rows) => sum('cpuTimeUs')(rows) / 1000,
      ...percentiles('cpuTime', 'cpuTime', undefined, 0.001, [50, 75, 90, 95, 99]),
      ...percentiles('wallTime', 'wallTime', undefined, 0.001, [50, 75, 90, 95, 99]),
    },
  },
  bucketOperations: {
    rows: (account, _, window) => r2OperationRows(account, window),
    fields: {
      bucket: column('bucketName'),
      storageClass: column('storageClass'),
      operation: column('actionType'),
      priceClass: named('actionType', { A: /Put|List/, B: /Get|Head/ }, ''),
      outcome: column('actionStatus'),
    },
    measures: {
      operations: count(),
      bytes: sum('responseBytes'),
      failureRate: ratio(
        count((row) => row.actionStatus !== 'success'),
        count(),
      ),
    },
  },
  storage: {
    rows: (account, _, window) => r2StorageRows(account, window),
    fields: { bucket: column('bucketName'), storageClass: column('storageClass') },
    measures: {
      size: ofBuckets((own) => sizeOf(own.at(-1))),
      objects: ofBuckets((own) => own.at(-1)?.objectCount),
      growth: ofBuckets((own) => sizeOf(own.at(-1)) - sizeOf(own[0])),
      objectGrowth: ofBuckets((own) => own.at(-1)?.objectCount - own[0]?.objectCount),
    },
  },
};

export function holds(key: string, { field, op, values, not = false }: Condition): boolean {
  const tests = {
    is(value: string) {
      if (/^\dxx$/.test(value)) return key[0] === value[0];
      if (!/^(?:ip|resolver)$/.test(field) || !value.includes('/')) return key === value;
      const [address, range] = [ipaddr.parse(key), ipaddr.parseCIDR(value)];
      return address.kind() === range[0].kind() && address.match(range);
    },
    contains: (value: string) => key.includes(value),
    startsWith: (value: string) => key.startsWith(value),
    endsWith: (value: string) => key.endsWith(value),
    over: (value: string) => key !== '' && Number(key) > Number(value),
    atLeast: (value: string) => key !== '' && Number(key) >= Number(value),
    under: (value: string) => key !== '' && Number(key) < Number(value),
    atMost: (value: string) => key !== '' && Number(key) <= Number(value),
  };
  return (op === 'set' || op === 'within' ? key !== '' : values.map(String).some(tests[op])) !== not;
}
