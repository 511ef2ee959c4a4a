import { storedAddresses } from './addresses.ts';
import { is, meaning, rate, total, value, type CloudflareDataset } from './declaration.ts';
import { hostDimension, zoneDimension } from './request.ts';
import { dataCentreDimension } from './traffic-dimensions.ts';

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
    queries: { en: 'queries, query, query (count|volume), lookups', ko: '질의 수, 질의, 쿼리, 쿼리 수', ...total('count', 'count') },
    nxdomainRate: { en: 'NXDOMAIN rate, NXDOMAIN ratio', ko: 'NXDOMAIN 발생률', ...rate('count', is('responseCode', 'NXDOMAIN')) },
  },
  fields: {
    zone: zoneDimension,
    name: hostDimension('queryName', 'query name, name, host, hostname, subdomain, record name', '질의 이름, 이름, 호스트, 서브 도메인, 레코드 이름'),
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
      values: Object.fromEntries(['NOERROR', 'NXDOMAIN', 'SERVFAIL', 'REFUSED'].map((code) => [code, value(code, code)])),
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
    meaning('NXDOMAIN (response|query|queries|error), NXDOMAIN', 'NXDOMAIN (응답|질의|쿼리)', is('responseCode', 'NXDOMAIN')),
    meaning('SERVFAIL (response|query|queries|error), SERVFAIL', 'SERVFAIL (응답|질의|쿼리)', is('responseCode', 'SERVFAIL')),
    { en: 'most (queried|looked up) (name|host|hostname|record|subdomain)', ko: '많이 (질의된|쿼리된) (이름|호스트|레코드)', means: { by: ['name'], order: { direction: 'desc' } } },
  ],
  filler: { en: 'answer~, receive~, get~, got, serve~, return~, queried, volume, DNS', ko: '들어오~, 받~, 오~, 나~, 발생, 응답' },
  examples: [
    { en: 'DNS queries on example.com this week by record type', ko: 'example.com 이번 주 DNS 질의 레코드 유형별' },
    { en: 'NXDOMAIN responses on example.com by name', ko: 'example.com NXDOMAIN 응답 이름별' },
    { en: 'DNS queries by zone yesterday', ko: '어제 존별 DNS 질의' },
    { en: 'DNS queries on example.com, hourly', ko: 'example.com DNS 질의 1시간 단위' },
  ],
};
