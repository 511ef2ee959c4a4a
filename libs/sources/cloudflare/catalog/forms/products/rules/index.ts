// The rules of a zone, of every family but Page Rules.
import { defineResource } from '#libs/sources/kit';
import type { CloudflareApi } from '../../../api.ts';
import { countryDimension } from '../../datasets/countries.ts';
import { has, is, meaning } from '../../datasets/declaration.ts';
import { zoneField } from '../../resources/zone-field.ts';
import { ENABLED, MODIFIED } from '../fields.ts';
import { FAMILIES, FAMILY_RULES, inFamilies } from './families.ts';
import { fetchRules, type ListedRule } from './fetch.ts';
import { HOST, PATH, spansAddress } from '../mentions.ts';
import { ACTIONS, redirectOf, sayRule } from './say.ts';

export const rules = defineResource<CloudflareApi, ListedRule>({
  name: 'rules',
  en: 'rules, rule, cloudflare rule, zone rule',
  ko: '규칙, 룰',
  topics: ['rules', 'waf'],
  scope: 'zone',
  key: 'description',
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
      literals: ['name'],
      match: 'contains',
      read: ({ ruleset, description }) => (ruleset ? `${ruleset} › ${description ?? ''}` : description),
    },
    sentence: {
      en: 'effect',
      ko: '내용',
      read: (rule) => sayRule(rule, 'en'),
      say: sayRule,
    },
    action: { en: 'action', ko: '동작, 액션, 조치', values: ACTIONS, open: true, read: ({ action }) => action },
    enabled: ENABLED,
    expression: {
      en: 'expression, condition, filter expression',
      ko: '표현식, 조건, 조건식',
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
      en: 'redirect target, destination, target URL',
      ko: '리다이렉트 대상, 목적지, 도착 URL',
      match: 'contains',
      verbs: { en: 'redirect~ to', ko: '보내는' },
      read: (rule) => redirectOf(rule)?.url ?? null,
    },
    status: {
      en: 'redirect status, status code',
      ko: '리다이렉트 코드, 상태 코드',
      literals: ['status'],
      read: (rule) => redirectOf(rule)?.status_code?.toString() ?? null,
    },
    position: { en: 'position, priority', ko: '순번, 우선순위', type: 'number', read: ({ position }) => position },
    modified: MODIFIED,
    id: { en: 'rule ID', ko: '규칙 ID, 룰 ID', literals: ['id'], read: ({ id }) => id },
  },
  columns: ['zone', 'family', 'description', 'sentence', 'enabled'],
  drillDowns: ['family', 'action', 'zone'],
  names: [
    ...FAMILY_RULES,
    meaning(
      'single redirects, redirect (setup|config|configuration), (configured|existing) redirects, redirects (do we have|we have|are set up|are configured)',
      '리다이렉트 (목록|설정|현황|리스트), 리디렉션 (목록|설정), 걸려 있는 리다이렉트, 리다이렉트 (뭐|뭐뭐|뭐가) 걸려 있~',
      inFamilies('redirect'),
    ),
    meaning(
      'rate limits, rate limit (setting|config|configuration|threshold)',
      '(레이트 리밋|속도 제한) (설정|목록|임계값)',
      inFamilies('rateLimit'),
    ),
    meaning(
      'IP (block|deny|black) list, IP bans',
      'IP (차단 규칙|차단 룰|블랙리스트)',
      is('action', 'block'),
      has('address'),
    ),
    meaning(
      'IP (allow|white) list, (allowlisted|whitelisted) IP',
      'IP (허용 목록|화이트리스트), 화이트리스트 IP',
      is('action', 'allow', 'skip'),
      has('address'),
    ),
    meaning(
      '(geo|country) (block|blocking) rule, geo blocking, countries (do we|we) block',
      '(국가|지역|해외) 차단 (규칙|룰|설정)',
      is('action', 'block'),
      has('country'),
    ),
    meaning('allowlisted, whitelisted', '화이트리스트에 (있~|등록된)', is('action', 'allow', 'skip')),
  ],
  phrases: [
    meaning(
      'challenge, challenging, captcha',
      '챌린지, 캡차',
      is('action', 'managed_challenge', 'js_challenge', 'challenge'),
    ),
    meaning(
      'allow, allowing, whitelist, exception',
      '허용, 화이트리스트, 예외, 예외 처리',
      is('action', 'allow', 'skip'),
    ),
    meaning('inactive, paused', '비활성, 비활성화된', is('enabled', 'off')),
  ],
  filler: {
    en: 'configured, set up, defined, deployed, in place, in order, in (evaluation|execution) order, apply~ to, current, existing',
    ko: '걸려 있~, 걸린, 설정된, 설정돼 있~, 등록된, 적용된, 적용되~, 순서대로, 현재',
  },
  examples: [
    { en: 'disabled cache rules on example.com', ko: 'example.com 꺼진 캐시 규칙' },
    { en: 'WAF rules for /login on example.com', ko: 'example.com /login WAF 규칙' },
    { en: 'rate limits on api.example.com', ko: 'api.example.com 레이트리밋 룰' },
    { en: 'firewall rules for 203.0.113.7 on example.com', ko: 'example.com 203.0.113.7 방화벽 규칙' },
    { en: 'rules by family on example.com', ko: 'example.com 종류별 규칙' },
  ],
  fetch: fetchRules,
});
