// The families of rules: what people call each, and where Cloudflare keeps it.
import type { Shorthand, Words } from '#libs/forms';
import type { Condition } from '#libs/messages';

interface Family extends Words {
  /** The phase of the family's ruleset. IP access rules are older than rulesets, and have none. */
  phase?: string;
  /** Set if all the family's rules have this one action. */
  action?: string;
}

export const FAMILIES = {
  custom: {
    phase: 'http_request_firewall_custom',
    en: 'WAF custom, custom, custom (WAF|firewall), firewall custom',
    ko: 'WAF 사용자 지정, (WAF|방화벽|) 커스텀, 사용자 (지정|정의)',
  },
  managed: {
    phase: 'http_request_firewall_managed',
    en: 'WAF managed, managed, managed WAF',
    ko: 'WAF 관리형, 관리형, (WAF|) 매니지드',
  },
  rateLimit: {
    phase: 'http_ratelimit',
    en: 'rate limiting, rate limit, throttling',
    ko: '속도 제한, 레이트 리밋, 레이트 리미트, 레이트 리미팅, 요청 제한',
  },
  ipAccess: { en: 'IP access', ko: 'IP 액세스, IP 접근, IP 엑세스, IP 접근 제어' },
  redirect: {
    phase: 'http_request_dynamic_redirect',
    action: 'redirect',
    en: 'redirect, redirection, single redirect, dynamic redirect',
    ko: '리다이렉트, 리디렉션, 리다이렉션, 리디렉트',
  },
  cache: {
    phase: 'http_request_cache_settings',
    action: 'set_cache_settings',
    en: 'cache, caching',
    ko: '캐시, 캐싱, 캐쉬',
  },
  rewrite: {
    phase: 'http_request_transform',
    action: 'rewrite',
    en: 'URL rewrite, rewrite',
    ko: 'URL 재작성, 재작성, (URL|) 리라이트',
  },
  requestHeader: {
    phase: 'http_request_late_transform',
    action: 'rewrite',
    en: 'request header, request header (transform|modification)',
    ko: '요청 헤더, 요청 헤더 (변환|수정)',
  },
  responseHeader: {
    phase: 'http_response_headers_transform',
    action: 'rewrite',
    en: 'response header, response header (transform|modification)',
    ko: '응답 헤더, 응답 헤더 (변환|수정)',
  },
  origin: { phase: 'http_request_origin', action: 'route', en: 'origin', ko: '오리진, 원본' },
  configuration: {
    phase: 'http_config_settings',
    action: 'set_config',
    en: 'configuration, config',
    ko: '구성, 컨피그',
  },
  other: { en: 'another phase', ko: '그 밖의 단계' },
} satisfies Record<string, Family>;

export type FamilyName = keyof typeof FAMILIES;

export const FAMILY_NAMES = Object.keys(FAMILIES).filter((name): name is FamilyName => name in FAMILIES);
export const WAF: FamilyName[] = ['custom', 'managed'];
export const SECURITY: FamilyName[] = [...WAF, 'rateLimit', 'ipAccess'];
export const TRANSFORM: FamilyName[] = ['rewrite', 'requestHeader', 'responseHeader'];

export function phaseOf(name: FamilyName): string | undefined {
  const family: Family = FAMILIES[name];
  return family.phase;
}

export function familyOf(phase: string): FamilyName {
  return FAMILY_NAMES.find((name) => phaseOf(name) === phase) ?? 'other';
}

/** Whether a phase can hold a rule with one of these actions. */
export function mayHold(phase: string, actions: string[] | undefined): boolean {
  const { action }: Family = FAMILIES[familyOf(phase)];
  return action === undefined || actions === undefined || actions.includes(action);
}

export function inFamilies(...values: FamilyName[]): Condition {
  return { field: 'family', op: 'is', values };
}

/** Makes "cache rules" and "캐시 룰" from the words for a kind of rule. */
function rulesOf({ en, ko }: Words, ...families: FamilyName[]): Shorthand {
  const before = (words: string, noun: string): string =>
    words
      .split(', ')
      .map((kind) => `${kind} ${noun}`)
      .join(', ');
  return {
    en: `${before(en, 'rule')}, ${before(en, 'ruleset')}`,
    ko: `${before(ko, '규칙')}, ${before(ko, '(룰|룰셋|규칙 세트|정책)')}`,
    means: { where: [inFamilies(...families)] },
  };
}

/** The names of rules of one family, or of a few that people think of as one. */
export const FAMILY_RULES: Shorthand[] = [
  ...FAMILY_NAMES.flatMap((name) => (name === 'other' ? [] : rulesOf(FAMILIES[name], name))),
  rulesOf({ en: 'WAF', ko: 'WAF, 웹 방화벽, 와프' }, ...WAF),
  rulesOf({ en: 'firewall, security', ko: '방화벽, 보안' }, ...SECURITY),
  rulesOf({ en: 'transform', ko: '변환, 트랜스폼' }, ...TRANSFORM),
  rulesOf(
    { en: 'header, header (transform|modification)', ko: '헤더, 헤더 (변환|수정)' },
    'requestHeader',
    'responseHeader',
  ),
];
