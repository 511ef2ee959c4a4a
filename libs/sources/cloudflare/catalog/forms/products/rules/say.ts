// Says a rule as a sentence: which requests, an arrow, and what is done.
// A parameter that has no words is shown as it is.
import { z } from 'zod';
import type { Language, Phrase } from '#libs/base';
import { label, type Words } from '#libs/forms';
import { formatCount } from '#libs/messages';
import { sayExpression } from '../../../expressions/say.ts';
import { flatten } from '../../../kit/wording.ts';
import { sayLength } from '../wording.ts';
import type { Rule } from './read.ts';

export const ACTIONS: Record<string, Words> = {
  block: {
    en: 'block, blocking, deny, denies',
    ko: '차단, 차단하는, 막는, 막고 있~, 차단하고 있~, 차단 중인, 블락',
  },
  managed_challenge: { en: 'managed challenge', ko: '관리형 챌린지, 매니지드 챌린지' },
  js_challenge: { en: 'JavaScript challenge, JS challenge', ko: '자바스크립트 챌린지, JS 챌린지' },
  challenge: { en: 'interactive challenge', ko: '대화형 챌린지' },
  skip: { en: 'skip, skipping', ko: '건너뛰기, 스킵, 스킵하는, 건너뛰는' },
  allow: { en: 'always allow', ko: '항상 허용' },
  log: { en: 'log only, log mode, log only mode, logging only', ko: '로그만, 로그 전용, 로그 모드, log 모드' },
  execute: { en: 'run a ruleset, execute', ko: '규칙 세트 실행' },
  redirect: { en: 'send a redirect', ko: '리다이렉트 응답' },
  rewrite: { en: 'modify', ko: '고쳐 쓰기' },
  route: { en: 'choose the origin', ko: '오리진 지정' },
  set_cache_settings: { en: 'set caching', ko: '캐시 지정' },
  set_config: { en: 'override settings', ko: '설정 덮어쓰기' },
};

/** The actions whose parameters say all that there is to say. */
const SAID_BY_PARAMETERS = new Set<unknown>(['redirect', 'rewrite', 'route', 'set_cache_settings']);

const MANAGED_RULESETS = new Map([
  ['efb7b8c949ac4650a09736fc376e9aee', 'Cloudflare Managed Ruleset'],
  ['4814384a9e5d4991b9815dcfc25d2f1f', 'OWASP Core Ruleset'],
  ['77454fe2d30c4220b5701f6fdfb893ba', 'Cloudflare Free Managed Ruleset'],
]);

const same = (text: string): Phrase => ({ en: text, ko: text });
const join = (parts: Phrase[]): Phrase => ({
  en: parts.map(({ en }) => en).join(', '),
  ko: parts.map(({ ko }) => ko).join(', '),
});

/** A fixed text, or an expression that computes one. */
const Target = z.union([
  z.strictObject({ value: z.string() }).transform(({ value }) => value || '“”'),
  z.strictObject({ expression: z.string() }).transform(({ expression }) => expression),
]);

function ttl(place: Phrase): z.ZodType<Phrase> {
  const Fixed = z.strictObject({ mode: z.literal('override_origin'), default: z.number() });
  const AsOrigin = z.strictObject({ mode: z.literal('respect_origin') });
  return z
    .union([
      Fixed.transform((fixed) => sayLength(fixed.default)),
      AsOrigin.transform(() => ({ en: 'as the origin says', ko: '오리진 설정대로' })),
    ])
    .transform(({ en, ko }) => ({ en: `${place.en} TTL ${en}`, ko: `${place.ko} TTL ${ko}` }));
}

const Header = z.union([
  z.strictObject({ operation: z.literal('remove') }).transform(() => ({ en: 'remove', ko: '제거', value: '' })),
  z
    .strictObject({
      operation: z.enum(['set', 'add']),
      value: z.string().optional(),
      expression: z.string().optional(),
    })
    .transform(({ operation, value, expression }) => ({
      en: operation,
      ko: { set: '설정', add: '추가' }[operation],
      value: `: ${value ?? expression}`,
    })),
]);

const RateLimit = z
  .object({
    characteristics: z.array(z.string()),
    period: z.number(),
    requests_per_period: z.number(),
    mitigation_timeout: z.number().optional(),
  })
  .transform(({ characteristics, period, requests_per_period, mitigation_timeout }) => {
    // Every rule counts in each data centre apart, so that characteristic goes unsaid.
    const keys = characteristics.filter((key) => key !== 'cf.colo.id').map((key) => (key === 'ip.src' ? 'IP' : key));
    const [per, count, length] = [keys.join(' + '), formatCount(requests_per_period), sayLength(period)];
    const hold = mitigation_timeout ? sayLength(mitigation_timeout) : undefined;
    return {
      en: `over ${count} requests in ${length.en}${per && ` per ${per}`}${hold ? `, for ${hold.en}` : ''}`,
      ko: `${per && `${per}당 `}${length.ko}에 ${count}건 초과 시${hold ? `, ${hold.ko} 동안` : ''}`,
    };
  });

/** How each parameter is said. The schemas are strict, so that a part which they do not know is never dropped. */
const PARAMETERS: Record<string, z.ZodType<Phrase>> = {
  from_value: z
    .strictObject({
      target_url: Target,
      status_code: z.number().optional(),
      preserve_query_string: z.boolean().optional(),
    })
    .transform(({ target_url, status_code, preserve_query_string }) => {
      const target = same(status_code ? `${target_url} (${status_code})` : target_url);
      return preserve_query_string ? join([target, { en: 'keeping the query', ko: '쿼리 유지' }]) : target;
    }),
  forwarding_url: z
    .strictObject({ url: z.string(), status_code: z.number() })
    .transform(({ url, status_code }) => same(`${url} (${status_code})`)),
  cache: z
    .boolean()
    .transform((isOn) => (isOn ? { en: 'cache', ko: '캐시' } : { en: 'bypass the cache', ko: '캐시 우회' })),
  cache_level: z.literal('cache_everything').transform(() => ({ en: 'cache everything', ko: '모두 캐시' })),
  edge_ttl: ttl({ en: 'edge', ko: '엣지' }),
  browser_ttl: ttl({ en: 'browser', ko: '브라우저' }),
  uri: z
    .strictObject({ path: Target.optional(), query: Target.optional() })
    .transform(({ path, query }) =>
      join([
        ...(path ? [{ en: `rewrite the path to ${path}`, ko: `경로 재작성 ${path}` }] : []),
        ...(query ? [{ en: `rewrite the query to ${query}`, ko: `쿼리 재작성 ${query}` }] : []),
      ]),
    ),
  headers: z.record(z.string(), Header).transform((headers) =>
    join(
      Object.entries(headers).map(([name, { en, ko, value }]) => ({
        en: `${en} the header ${name}${value}`,
        ko: `헤더 ${ko} ${name}${value}`,
      })),
    ),
  ),
  origin: z
    .strictObject({ host: z.string().optional(), port: z.number().optional() })
    .transform(({ host, port }) =>
      join([
        ...(host ? [{ en: `origin ${host}`, ko: `오리진 ${host}` }] : []),
        ...(port ? [{ en: `origin port ${port}`, ko: `오리진 포트 ${port}` }] : []),
      ]),
    ),
  host_header: z.string().transform((host) => ({ en: `Host header ${host}`, ko: `Host 헤더 ${host}` })),
  serve_stale: z
    .strictObject({ disable_stale_while_updating: z.boolean() })
    .transform(({ disable_stale_while_updating: isOff }) =>
      isOff
        ? { en: 'no stale content while updating', ko: '갱신 중 이전 콘텐츠 미제공' }
        : { en: 'stale content while updating', ko: '갱신 중 이전 콘텐츠 제공' },
    ),
  id: z.string().transform((id) => same(MANAGED_RULESETS.get(id) ?? id)),
  ruleset: z.literal('current').transform(() => ({ en: 'the remaining rules', ko: '남은 규칙' })),
};

export type SaidRule = Pick<Rule, 'expression' | 'action' | 'parameters'>;

export function sayRule(rule: SaidRule, language: Language): string {
  return `${sayExpression(rule.expression ?? '', language)} → ${sayEffect(rule, language)}`;
}

function sayEffect({ action, parameters }: SaidRule, language: Language): string {
  const details = sayParameters(parameters, language);
  if (details && SAID_BY_PARAMETERS.has(action)) return details;
  const words = action !== null && Object.hasOwn(ACTIONS, action) ? ACTIONS[action] : undefined;
  return [words ? label(words, language) : action, details].filter(Boolean).join(': ');
}

export function sayParameters(parameters: Record<string, unknown>, language: Language): string {
  const limit = RateLimit.safeParse(parameters).data;
  const others = Object.entries(parameters).filter(([name]) => !limit || !Object.hasOwn(RateLimit.in.shape, name));
  const parts = others.map(([name, value]) => {
    const said = Object.hasOwn(PARAMETERS, name) ? PARAMETERS[name]?.safeParse(value).data : undefined;
    return said?.[language] ?? flatten(value, [name]);
  });
  return [limit?.[language], ...parts].filter(Boolean).join(', ');
}

const Redirect = z.union([
  z
    .object({ from_value: z.object({ target_url: Target, status_code: z.number().optional() }) })
    .transform(({ from_value }) => ({ url: from_value.target_url, status_code: from_value.status_code })),
  z
    .object({ forwarding_url: z.object({ url: z.string(), status_code: z.number().optional() }) })
    .transform(({ forwarding_url }) => forwarding_url),
]);

/** Where a redirect rule or a forwarding Page Rule sends visitors. */
export function redirectOf({ parameters }: Pick<Rule, 'parameters'>): z.infer<typeof Redirect> | undefined {
  return Redirect.safeParse(parameters).data;
}
