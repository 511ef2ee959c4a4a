import { isFeatured, type Zone } from '../account/zones.ts';
import { pick, weighted } from '../../synthetic/random.ts';
import { timeline, type Sample, type Window } from './timeline.ts';
import { VISITORS } from './visitors.ts';

export interface DnsQueryRow extends Sample {
  queryName: string;
  queryType: string;
  responseCode: string;
  responseCached: number;
  coloName: string;
  protocol: string;
  ipVersion: number;
  sourceIP: string;
  /** For a single query. */
  processingTimeUs: number;
}

const HOSTS = weighted([8, 'www.'], [6, ''], [5, 'api.'], [4, 'static.'], [1, 'wpad.'], [1, 'old.']);
const TYPES = weighted([11, 'A'], [5, 'AAAA'], [2, 'HTTPS'], [1, 'MX'], [1, 'TXT']);

const read = timeline<DnsQueryRow>('dns', ({ time, count }, random, { name: zoneName }) => {
  const host = pick(random, HOSTS);
  const { ip, colo } = pick(random, VISITORS);
  return {
    time,
    count,
    queryName: host + zoneName,
    queryType: pick(random, TYPES),
    responseCode: host === 'wpad.' || host === 'old.' ? 'NXDOMAIN' : 'NOERROR',
    responseCached: Number(random() < 0.7),
    coloName: colo,
    protocol: random() < 0.95 ? 'UDP' : 'TCP',
    ipVersion: ip.includes(':') ? 6 : 4,
    sourceIP: ip,
    processingTimeUs: 200 + (time % 1_699),
  };
});

export function dnsQueryRows(zone: Zone, window: Window): Readonly<DnsQueryRow>[] {
  const { id, name, requestsPerHour } = zone;
  return read({ id, name, eventsPerHour: requestsPerHour / 8, samplesPerHour: isFeatured(zone) ? 60 : 12 }, window);
}
