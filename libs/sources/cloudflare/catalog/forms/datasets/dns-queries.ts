import type { ComputedMeasure } from '#libs/sources/kit';
import { storedAddresses } from './addresses.ts';
import {
  average,
  is,
  meaning,
  MICROSECONDS,
  PER_SECOND,
  percentile,
  rate,
  total,
  value,
  type CloudflareDataset,
} from './declaration.ts';
import { hostDimension, zoneDimension } from './request.ts';
import { dataCentreDimension } from './traffic-dimensions.ts';
import { ranked } from './traffic-measures.ts';

/** A bare "response time" is that of HTTP. */
const TIME = { en: 'DNS (response time|latency|processing time)', ko: 'DNS (응답 시간|처리 시간|레이턴시)' };
const PROCESSING = {
  en: "This is Cloudflare's own time to answer, without the network or the resolver.",
  ko: '네트워크와 리졸버를 뺀, Cloudflare가 응답을 만드는 데 걸린 시간입니다.',
};

function time(rank: 50 | 90 | 99): ComputedMeasure {
  return {
    ...ranked(rank, 'responseTime', ['DNS response time', 'DNS 응답 시간'], TIME),
    ...percentile('processingTimeUs', rank),
    ...MICROSECONDS,
    note: PROCESSING,
  };
}

const TYPES = ['AAAA', 'CNAME', 'MX', 'TXT', 'NS', 'SOA', 'SRV', 'CAA', 'PTR', 'HTTPS', 'DNSKEY'];

export const dnsQueries: CloudflareDataset = {
  kind: 'dataset',
  name: 'dnsQueries',
  en: 'DNS queries, DNS query, DNS (lookup|request|traffic|analytics|stats), DNS query (volume|count|stats)',
  ko: 'DNS 질의, DNS (쿼리|요청|트래픽|통계|분석), DNS (쿼리|질의|조회) (수|량|건수|통계)',
  topics: ['dns'],
  table: 'dnsAnalyticsAdaptiveGroups',
  scope: 'zone',
  host: 'name',
  key: 'name',
  measures: {
    queries: {
      en: 'queries, query, query (count|volume), lookups',
      ko: '질의 수, 질의, 쿼리, 쿼리 수',
      ...total('count', 'count'),
    },
    perSecond: { en: 'queries per second, QPS', ko: '초당 질의 수, 초당 (쿼리|질의)', ...PER_SECOND },
    responseTime: {
      en: `average DNS response time, (average|avg|mean|) ${TIME.en}`,
      ko: `평균 DNS 응답 시간, (평균|) ${TIME.ko}, ${TIME.ko} 평균`,
      ...average('processingTimeUs'),
      ...MICROSECONDS,
      note: PROCESSING,
    },
    responseTimeP50: time(50),
    responseTimeP90: time(90),
    responseTimeP99: time(99),
    nxdomainRate: {
      en: 'NXDOMAIN rate, NXDOMAIN ratio',
      ko: 'NXDOMAIN 발생률',
      ...rate('count', is('responseCode', 'NXDOMAIN')),
    },
  },
  fields: {
    zone: zoneDimension,
    name: hostDimension(
      'queryName',
      'query name, name, host, hostname, subdomain, record name',
      '질의 이름, 이름, 호스트, 서브 도메인, 레코드 이름',
    ),
    type: {
      column: 'queryType',
      en: 'record type, type, query type, qtype',
      ko: '레코드 유형, (레코드|쿼리|질의|) (타입|유형|종류)',
      open: true,
      values: { A: value('^A', '^A'), ...Object.fromEntries(TYPES.map((type) => [type, value(type, type)])) },
    },
    responseCode: {
      column: 'responseCode',
      en: 'response code, rcode, result, status',
      ko: '응답 코드, 결과 코드',
      open: true,
      values: Object.fromEntries(
        ['NOERROR', 'NXDOMAIN', 'SERVFAIL', 'REFUSED'].map((code) => [code, value(code, code)]),
      ),
    },
    dataCentre: dataCentreDimension('coloName'),
    protocol: {
      column: 'protocol',
      en: 'protocol, transport',
      ko: '프로토콜',
      open: true,
      values: { UDP: value('UDP', 'UDP'), TCP: value('TCP', 'TCP') },
    },
    resolver: {
      column: 'sourceIP',
      en: 'resolver, (resolver|source) (IP|address), IP, IP address',
      ko: '리졸버, (리졸버|출발지) IP, 아이피',
      literals: ['ip'],
      stored: storedAddresses,
    },
  },
  drillDowns: ['name', 'type', 'responseCode', 'dataCentre'],
  names: [
    { en: 'DNS QPS', ko: 'DNS 초당 (쿼리|질의)', means: { show: ['perSecond'] } },
    { en: 'DNS (response code|rcode)', ko: 'DNS 응답 코드 (별|)', means: { by: ['responseCode'] } },
    meaning(
      'NXDOMAIN (response|query|queries|error), NXDOMAIN',
      'NXDOMAIN (응답|질의|쿼리)',
      is('responseCode', 'NXDOMAIN'),
    ),
    meaning(
      'SERVFAIL (response|query|queries|error), SERVFAIL',
      'SERVFAIL (응답|질의|쿼리)',
      is('responseCode', 'SERVFAIL'),
    ),
    {
      en: 'most (queried|looked up) (DNS|) (name|host|hostname|record|subdomain)',
      ko: '(DNS|) 많이 (질의된|쿼리된) (이름|호스트|레코드), DNS (조회|질의|쿼리) (제일|가장|) 많이 (된|되는|들어온) (이름|호스트|레코드), 많이 조회 (된|되는) DNS 이름, DNS 조회 많은 이름',
      means: { by: ['name'], order: { direction: 'desc' } },
    },
  ],
  filler: {
    en: 'answer~, receive~, get~, got, serve~, return~, queried, volume, DNS',
    ko: '들어오~, 받~, 오~, 나~, 발생, 응답',
  },
  examples: [
    { en: 'DNS queries on example.com this week by record type', ko: 'example.com 이번 주 DNS 질의 레코드 유형별' },
    { en: 'NXDOMAIN responses on example.com by name', ko: 'example.com NXDOMAIN 응답 이름별' },
    { en: 'DNS queries by zone yesterday', ko: '어제 존별 DNS 질의' },
    { en: 'DNS queries on example.com, hourly', ko: 'example.com DNS 질의 1시간 단위' },
  ],
};
