// What people say when they ask which rules there are.
import type { Shorthand, Words } from '#libs/forms';
import { has, is, meaning } from '../../datasets/declaration.ts';
import { FAMILY_RULES, inFamilies, SECURITY, WAF } from './families.ts';

const BLOCKS = is('action', 'block');
const ALLOWS = is('action', 'allow', 'skip');
const REDIRECT_KO = '(리다이렉트|리디렉션|리다이렉션|리디렉트)';
const IN_PLACE_KO = '(걸려 있~|걸어 둔|걸어 놓은|돼 있~|되어 있~|잡혀 있~|설정돼 있~|설정된)';
const RATE_LIMIT_KO = '(레이트 리밋|레이트 리미트|속도 제한|요청 제한|rate limit)';

export const NAMES: Shorthand[] = [
  ...FAMILY_RULES,
  meaning(
    'single redirects, ^redirects, ^Redirects, redirect (setup|config|configuration|setting|set up), (a|any) redirect',
    `리다이렉트 설정, ${REDIRECT_KO} (목록|설정|현황|리스트|), ${REDIRECT_KO} (뭐|뭐뭐|뭐가|) ${IN_PLACE_KO}`,
    inFamilies('redirect'),
  ),
  {
    en: 'redirect destination',
    ko: `어디로 (${REDIRECT_KO} (되~|하~|)|넘어가~|넘어가게|넘기~|이동하~|이동되~|이동하게|튕기~)`,
    means: { where: [inFamilies('redirect')], show: ['target'] },
  },
  meaning(
    `rate limits, rate limit (setting|config|configuration|threshold|value|policy), ratelimits,
      rate limiting (setting|config|configuration|set up|configured|enabled|in place)`,
    `레이트 리밋 설정, ${RATE_LIMIT_KO} (설정|목록|임계값|임계치|기준|값|있긴 했~|이 있긴 했~|있어|있어요|있나|있나요|있는지|${IN_PLACE_KO}), ${RATE_LIMIT_KO} (분당|초당|) (몇|얼마)`,
    inFamilies('rateLimit'),
  ),
  meaning(
    'WAF (setting|config|configuration|setup), WAF (on for|enabled|turned on|active)',
    '(WAF|웹 방화벽|와프) (설정|켜져 있~|적용돼 있~|활성화돼 있~)',
    inFamilies(...WAF),
  ),
  meaning('login rate limit (rule|)', `로그인 ${RATE_LIMIT_KO} (룰|규칙|)`, inFamilies('rateLimit'), {
    field: 'text',
    op: 'contains',
    values: ['login'],
  }),
  meaning('firewall (setting|config|configuration|setup)', '방화벽 설정', inFamilies(...SECURITY)),
  meaning(
    'IP (block|deny|black|ban) list, IP bans, (blacklisted|blocklisted|banned) IP',
    'IP (차단 규칙|차단 목록|차단 리스트|차단 룰|차단 설정|블랙리스트), (차단해|막아) (둔|놓은) (IP|아이피)',
    BLOCKS,
    has('address'),
  ),
  meaning(
    'IP (allow|white) list, (allowlisted|whitelisted|allowed) IP, IP allow rule',
    'IP (허용 목록|허용 규칙|허용 룰|화이트리스트), (화이트리스트|허용) IP (목록|리스트|), (허용해|열어) (둔|놓은) (IP|아이피)',
    ALLOWS,
    has('address'),
  ),
  meaning(
    `(geo|country) (block|blocking) rule, geo (blocking|blocked), ^geoblocks, geo (fencing|restriction),
      countries (do we|we) block, (do|are) we (geo|) block~ (any|) countries`,
    `(국가|지역|해외) 차단 (규칙|룰|정책|설정|걸린|${IN_PLACE_KO}), (차단해|막아) (둔|놓은) (국가|나라), 지오 (블록|블로킹|블락)`,
    BLOCKS,
    has('country'),
  ),
  meaning(
    `allowlisted, whitelisted, (on|in) (the|our|an|any|a) (allow|white) list,
      (WAF|firewall) (exception|exemption|bypass)`,
    `(화이트리스트|허용 목록) (에|) (있~|등록된|등록돼 있~|들어 있~|들어가 있~),
      (허용|예외 처리|화이트리스트) (돼 있~|되어 있~), (예외 처리|화이트리스트) (된|돼 있~|되어 있~), (WAF|방화벽) 예외 (규칙|룰|목록|설정|)`,
    ALLOWS,
  ),
  meaning(
    'blocklisted, blacklisted, banned, (on|in) (a|any|the|our) (block|deny|black) list, (still|currently) blocked, (do|are) we (still|currently|) block~',
    `(차단|블락|블록|밴) (돼|되어|걸려) 있~, 막혀 있~, (막아|차단해) (놨~|뒀~), 차단 설정,
      (블랙리스트|차단 목록) 에 (있~|등록된|들어 있~)`,
    BLOCKS,
  ),
  meaning(
    'block rule, (blocking|deny) rule, rule (that|which|) (blocks|blocking), rules (that|which) block~, rules blocking',
    '(차단|블락|블록|차단하는|막는) (규칙|룰)',
    BLOCKS,
  ),
  meaning(
    `(rule|rules) (that|which|) (skip~|bypass~) (the|) (WAF|firewall|security),
      rules (skipping|bypassing) (the|) (WAF|firewall)`,
    '(WAF|방화벽) (스킵|우회) (하는|) (규칙|룰)',
    is('action', 'skip'),
  ),
  meaning(
    `(response|security) headers (are we|do we|we) (add~|set~|send~|inject~), custom response headers,
      response header transforms`,
    `응답 헤더 (추가하는|붙이는|넣는|바꾸는) (규칙|룰), (추가하는|붙이는|넣는|넣어 주는) 응답 헤더,
      응답 헤더 (설정|추가 설정)`,
    inFamilies('responseHeader'),
  ),
  {
    en: 'blocked anywhere',
    ko: '(어디든|어디에라도|어딘가에) (차단돼|막혀) 있~',
    means: { scope: 'all', where: [BLOCKS] },
  },
  meaning(
    'cache bypass rule, bypass cache rule, no cache rule, rules (that|which) bypass~ (the|) cache, cache rules (that|which) bypass~',
    '캐시 (bypass|바이패스|우회|제외|예외) (규칙|룰|설정), 캐시 안 (하는|타는|타게 하는) (규칙|룰), 캐시 (규칙|룰) (중|중에) (bypass|바이패스)',
    inFamilies('cache'),
    { field: 'text', op: 'contains', values: ['bypass'] },
  ),
  meaning(
    'header changing rule',
    '헤더 (바꾸는|수정하는|추가하는) (트랜스폼|변환|) (규칙|룰)',
    inFamilies('requestHeader', 'responseHeader'),
  ),
  meaning('skip rule, (WAF|firewall) skip rule', '(WAF|방화벽|) (스킵|skip) (규칙|룰)', is('action', 'skip')),
  {
    en: 'countries blocked by (a|our|) rule',
    ko: '(국가|해외) 차단 (은|) (어느|어떤|무슨) (나라|국가)',
    means: { where: [BLOCKS, has('country')] },
  },
  meaning('(URL|path) rewrites', '(URL|경로) (재작성|리라이트) (설정|목록|)', inFamilies('rewrite')),
  meaning('OWASP (core|) (ruleset|rule)', 'OWASP (룰셋|룰|규칙)', inFamilies('managed'), {
    field: 'text',
    op: 'contains',
    values: ['OWASP'],
  }),
];

export const PHRASES: Shorthand[] = [
  meaning('country (condition|based), by geography', '국가 (조건|기반|기준) (들어간|있는|걸린|)', has('country')),
  // Of a host alone, these ask for its DNS record. A path makes them ask for a redirect.
  { en: 'send~ (people|users|visitors) (to|)', ko: '어디로 보내~', means: { show: ['target'] } },
  { en: 'lead~ to', ko: '어디로 (연결|연결되~|연결돼 있~|가~|가게)', means: { show: ['target'] } },
  meaning(
    'action (is|=|set to|) log',
    '(action|액션|동작) (이|가|) (log|로그), 로그만 (찍는|남기는)',
    is('action', 'log'),
  ),
  meaning(
    'challenge, challenging, captcha',
    '챌린지, 캡차, 캡챠, 챌린지 (거는|하는)',
    is('action', 'managed_challenge', 'js_challenge', 'challenge'),
  ),
  meaning('allow, allowing, allowed, whitelist, exception', '허용, 허용하는, 화이트리스트, 예외, 예외 처리', ALLOWS),
  meaning('(are|is|still) live', '살아 있는 (룰|규칙)', is('enabled', 'on')),
  meaning('inactive, paused', '비활성, 비활성화된', is('enabled', 'off')),
];

export const FILLER: Words = {
  en: `configured, set up, defined, deployed, in place, in order, in (evaluation|execution) order, apply~ to, current,
    existing, entries, $, affect~, cover~, protect~`,
  ko: '걸려 있~, 걸린, 설정된, 설정돼 있~, 등록된, 적용된, 적용되~, 배포되~, 순서대로, 현재, 누르면, 만들어 (둔|놓은)',
};

/** A zone that never deployed a ruleset has it off too, and has no disabled rule to show for it. */
export const UNANSWERED: Words = {
  en: 'managed (ruleset|rule) (is|are|) (off|disabled|turned off|not enabled), (off|disabled) (zone|domain|site)',
  ko: `(꺼진|꺼져 있는|비활성화된|안 켜진|안 켠) (존|도메인|사이트|곳), 리다이렉트 (몇 건|건수|횟수),
    리다이렉트 리스트 (에|안에), (룰|규칙) 에 (걸린|걸렸~|막힌|막혔~), 걸린 (내역|기록|이력|요청|건수|횟수),
    (마지막|최종|) (수정자|변경자)`,
};
