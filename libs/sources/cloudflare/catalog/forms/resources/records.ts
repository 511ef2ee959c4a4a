// DNS records.
import { defineResource } from '#libs/sources/kit';
import { AUTOMATIC_TTL } from '../../actions/record.ts';
import type { CloudflareApi } from '../../api.ts';
import { readableName } from '../../kit/wording.ts';
import { dnsName } from '../../names.ts';
import { displayValue, plainContent, RECORD_TYPES, recordName } from './fetch/records.ts';
import { fetchRecords, type ZoneRecord } from './record-search.ts';
import { HOSTING, NAMES, PHRASES, TYPE_WORDS } from './record-words.ts';
import { zoneField } from './zone-field.ts';

/** What Cloudflare's automatic TTL comes to. */
const AUTOMATIC_SECONDS = 300;

/** Whether a record leads to a host, or to any host under `*.example.com`. An SRV record's target comes last. */
function pointsAt({ type, content }: ZoneRecord, wanted: string): boolean {
  const target = ['CNAME', 'MX', 'NS', 'PTR', 'SRV'].includes(type) && dnsName(content.split(' ').at(-1) ?? '');
  const host = dnsName(wanted);
  if (!target || !host) return false;
  if (HOSTING.includes(host)) return `.${target}`.endsWith(`.${host}`);
  return host.startsWith('*.') ? target.endsWith(host.slice(1)) : target === host;
}

export const records = defineResource<CloudflareApi, ZoneRecord>({
  name: 'records',
  en: 'DNS records, (DNS|) record, DNS (entry|entries|config|configuration|settings|), (DNS|) recs, zone file',
  ko: 'DNS 레코드, 레코드, DNS (설정|항목|), 디엔에스 (레코드|), 존 파일',
  topics: ['dns'],
  implied: true,
  holdsHosts: true,
  scope: 'zone',
  key: 'name',
  text: 'text',
  fields: {
    zone: zoneField,
    name: {
      en: 'name, (record|host) name',
      ko: '이름, 레코드 (이름|명), 호스트 (이름|명), 호스트네임',
      verbs: { en: 'named, called', ko: '이라는, 라는' },
      read: recordName,
      // As in a zone file, a name may be relative to its zone, and `@` is the zone itself.
      alsoIs: (record, wanted) =>
        recordName(record) === dnsName(wanted === '@' ? record.zone : `${wanted}.${record.zone}`),
      format: (name) => readableName(String(name)),
    },
    type: {
      en: 'type, record type, kind',
      ko: '유형, 타입, 종류, 레코드 (유형|타입|종류)',
      values: Object.fromEntries(RECORD_TYPES.map((type) => [type, TYPE_WORDS[type] ?? { en: type, ko: type }])),
      read: ({ type }) => type,
      format: String,
    },
    content: {
      en: 'content, value, target, destination, IP, IP address, origin (IP|address|IP address)',
      ko: '값, 내용, 대상, 타겟, 목적지, 아이피, IP 주소, (오리진|원본) (IP|아이피|주소)',
      literals: ['ip'],
      verbs: {
        en: `point~ (at|to|), resolve~ (to|), (go|goes|going) to, use~, using, target~, map~ to, alias~ to,
          pointed (at|to), CNAME~ to, hosted (at|on)`,
        ko: `어디 (에|서) (쓰이~|쓰고 있~|사용되~), 가리키~, 바라보~, 향하~, 쓰~, 사용하~, 연결되~, 물려 있~, 물린, 보고 있~, 매핑되~, 붙어 있~, 향해 있~,
          어디로 (잡혀 있~|돼 있~|되어 있~), 가는`,
      },
      read: plainContent,
      alsoIs: pointsAt,
      say: displayValue,
    },
    text: {
      en: 'name or content',
      ko: '이름이나 값',
      match: 'contains',
      read: (record) => [recordName(record), plainContent(record)],
    },
    proxied: {
      en: `proxy, proxy (status|state), proxying, Cloudflare proxy, orange or (grey|gray), (grey|gray) or orange,
        proxied or (not|DNS only), cloud (colour|color)`,
      ko: '프록시, 프록시 (상태|여부|설정), 프락시, 구름 (색|색깔)',
      type: 'flag',
      read: ({ proxied }) => proxied,
    },
    ttl: {
      en: 'TTL, time to live',
      ko: 'TTL, 티티엘',
      type: 'number',
      unit: 'seconds',
      read: ({ ttl }) => (ttl === AUTOMATIC_TTL ? AUTOMATIC_SECONDS : ttl),
      say: ({ ttl }, language) => (ttl === AUTOMATIC_TTL ? { en: 'auto', ko: '자동' }[language] : undefined),
    },
    automaticTtl: {
      en: 'automatic TTL, auto TTL, TTL auto',
      ko: '자동 TTL, TTL 자동',
      type: 'flag',
      read: ({ ttl }) => ttl === AUTOMATIC_TTL,
    },
    priority: { en: 'priority, preference', ko: '우선순위', type: 'number', read: ({ priority }) => priority },
    comment: {
      en: 'comment, note, description',
      ko: '메모, 코멘트, 주석, 설명',
      match: 'contains',
      read: ({ comment }) => comment,
    },
    modified: {
      en: 'last change, (last|) (modified|updated|edited), (modification|modified) (date|time)',
      ko: '마지막 수정, (최종|마지막) (수정|변경) (일|시각|날짜), 수정일, 수정되~, 업데이트되~',
      type: 'time',
      read: ({ modified_on }) => modified_on,
    },
  },
  tellsApart: ['type', 'content'],
  columns: ['zone', 'name', 'type', 'content', 'proxied', 'ttl'],
  optionalColumns: ['comment'],
  drillDowns: ['type', 'proxied', 'zone'],
  names: NAMES,
  phrases: PHRASES,
  filler: {
    en: 'configured, set up, exist~, defined, still, directly, dump, look up, lookup, export, published',
    ko: '등록 여부, 등록되~, 설정되~, 들어가 있~, 걸려 있~, 잡혀 있~, 아직, 직접, 존재하~, 남아 있~',
  },
  // With an object, these words are an order.
  unanswered: {
    en: '(orange|grey|gray) cloud (it|them|both|those|these|all|everything)',
    ko: '둘 다 (주황|회색) 구름으로',
  },
  examples: [
    { en: 'unproxied A records in example.com', ko: 'example.com 프록시 안 타는 A 레코드' },
    { en: 'records pointing at 203.0.113.0/24', ko: '203.0.113.0/24 가리키는 레코드' },
    { en: 'TTL of mail.example.com', ko: 'mail.example.com TTL' },
    { en: 'which zones have no MX record?', ko: 'MX 레코드 없는 존' },
    { en: 'example.com records by type', ko: 'example.com 유형별 레코드' },
    { en: 'TXT records containing "verification"', ko: '"verification" 포함 TXT 레코드' },
  ],
  fetch: fetchRecords,
});
