// The rules of a zone, of every family but Page Rules.
import { defineResource } from '#libs/sources/kit';
import type { CloudflareApi } from '../../../api.ts';
import { countryDimension } from '../../datasets/countries.ts';
import { zoneField } from '../../resources/zone-field.ts';
import { ENABLED, MODIFIED } from '../fields.ts';
import { FAMILIES } from './families.ts';
import { fetchRules, type ListedRule } from './fetch.ts';
import { HOST, PATH, spansAddress } from '../mentions.ts';
import { ACTIONS, redirectOf, sayRule } from './say.ts';
import { FILLER, NAMES, PHRASES, UNANSWERED } from './words.ts';

export const rules = defineResource<CloudflareApi, ListedRule>({
  name: 'rules',
  en: 'rules, rule, cloudflare rule, zone rule, ruleset',
  ko: '규칙, 룰, 룰셋, 규칙 세트',
  topics: ['rules', 'waf'],
  scope: 'zone',
  key: 'description',
  text: 'text',
  fields: {
    zone: zoneField,
    family: {
      en: 'family, type, kind, category',
      ko: '종류, 유형, 타입',
      values: FAMILIES,
      read: ({ family }) => family,
    },
    description: {
      en: 'description, name, named, called',
      ko: '설명, 이름',
      match: 'contains',
      read: ({ ruleset, description }) => (ruleset ? `${ruleset} › ${description ?? ''}` : description),
    },
    text: {
      en: 'name or expression',
      ko: '이름이나 표현식',
      literals: ['name'],
      match: 'contains',
      verbs: { en: 'about, related to', ko: '관련된' },
      read: (rule) => [rule.description ?? '', rule.expression ?? '', sayRule(rule, 'en')],
    },
    sentence: {
      en: 'effect, threshold, definition, edge (cache|) TTL',
      ko: '내용, 임계값, 임계치, 엣지 (캐시|) TTL',
      read: (rule) => sayRule(rule, 'en'),
      say: sayRule,
    },
    action: { en: 'action', ko: '동작, 액션, 조치', values: ACTIONS, open: true, read: ({ action }) => action },
    enabled: ENABLED,
    expression: {
      en: 'expression, condition, filter expression, criteria, logic',
      ko: '표현식, 조건, 조건식, 수식, 익스프레션',
      match: 'contains',
      verbs: { en: 'touch~, mention~, referenc~, referring to', ko: '언급하~, 참조하~' },
      read: ({ expression }) => expression,
    },
    path: PATH,
    host: HOST,
    address: {
      en: 'named address, IP, IP address, IP range',
      ko: '대상 IP, IP, IP 주소, 아이피, IP 대역',
      literals: ['ip'],
      calls: true,
      read: (rule) => rule.addresses(),
      alsoIs: spansAddress,
      say: ({ mentions }) => mentions.address.join(', '),
    },
    country: {
      en: 'named country, country, countries',
      ko: '대상 국가, 국가, 나라',
      values: countryDimension.values ?? {},
      open: true,
      read: ({ mentions }) => mentions.country,
    },
    asn: {
      en: 'named ASN, ASN, AS number',
      ko: '대상 ASN, AS 번호',
      literals: ['asn'],
      read: ({ mentions }) => mentions.asn,
    },
    target: {
      en: 'redirect target, destination, target URL, target',
      ko: '리다이렉트 대상, 목적지, 도착 URL',
      match: 'contains',
      verbs: {
        en: 'redirect~ to, (go|goes|going|send~) to',
        ko: '보내는, 보내~, 넘어가~, 넘기~, 이동하~, 가~',
      },
      read: (rule) => redirectOf(rule)?.url ?? null,
    },
    status: {
      en: 'redirect status, status code',
      ko: '리다이렉트 코드, 상태 코드',
      values: Object.fromEntries(['301', '302', '303', '307', '308'].map((code) => [code, { en: code, ko: code }])),
      read: (rule) => redirectOf(rule)?.status_code?.toString() ?? null,
    },
    position: {
      en: 'position, priority, (rule|execution|evaluation) order, in (what|which) order',
      ko: '순번, 우선순위, 순서',
      type: 'number',
      read: ({ position }) => position,
    },
    modified: MODIFIED,
    id: { en: 'rule ID', ko: '규칙 ID, 룰 ID', literals: ['id'], read: ({ id }) => id },
  },
  columns: ['zone', 'family', 'description', 'sentence', 'enabled'],
  drillDowns: ['family', 'action', 'zone'],
  names: NAMES,
  phrases: PHRASES,
  filler: FILLER,
  unanswered: UNANSWERED,
  examples: [
    { en: 'disabled cache rules on example.com', ko: 'example.com 꺼진 캐시 규칙' },
    { en: 'WAF rules for /login on example.com', ko: 'example.com /login WAF 규칙' },
    { en: 'rate limits on api.example.com', ko: 'api.example.com 레이트리밋 룰' },
    { en: 'firewall rules for 203.0.113.7 on example.com', ko: 'example.com 203.0.113.7 방화벽 규칙' },
    { en: 'rules by family on example.com', ko: 'example.com 종류별 규칙' },
  ],
  fetch: fetchRules,
});
