// What people say of certificates. Origin certificates share the two fields.
import type { Field, Shorthand } from '#libs/forms';

export const HOSTS: Field = {
  en: 'hosts, host (name|), SAN, subject alternative name, covered (hosts|names), hostnames covered',
  ko: '호스트, 호스트 (이름|명|네임), 적용 호스트, 적용 도메인, 커버 범위, (포함된|들어 있는|들어간) (호스트|호스트 네임|도메인)',
  verbs: { en: 'cover~, valid for', ko: '커버하~, 커버되~, 커버' },
};

export const EXPIRY: Field = {
  en: `expiry, (expiry|expiration) (date|time|), expire, expires, expiring, (valid|good) (until|till|through),
        run~ out, due, (valid|good) for how long, end date, up for renewal, due for renewal`,
  ko: `만료일, 만료 (일자|날짜|시각|시점|기한|예정|예정인|), 만료되는, 만료될, 만료돼, 유효 기간, 언제까지, 끝나는,
        만료, 죽는, 만료되나요, 만료되나, 만료돼요, 만료되지, 만료 기간, 유효 기한`,
  type: 'time',
  ahead: true,
};

export const NAMES: Shorthand[] = [
  { en: 'when is (the|our) (cert|certificate) up', ko: '인증서 언제 끝나~', means: { show: ['expires'] } },
  { en: '(which|what) CA (signs|signed|issues|issued|)', ko: '(어느|어떤|무슨) CA', means: { show: ['issuer'] } },
  {
    en: 'next (cert|certificate) to expire',
    ko: '다음에 만료되는 인증서',
    means: { order: { by: 'expires', direction: 'asc' } },
  },
  {
    en: 'universal SSL',
    ko: '(유니버설|유니버셜) SSL',
    means: { where: [{ field: 'type', op: 'is', values: ['universal'] }] },
  },
  {
    en: `SSL expiry, (SSL|TLS) (expiry|expiration) (date|), (SSL|TLS) (expire|expires),
        when does (the|our|) (SSL|TLS)`,
    ko: 'SSL 만료일, SSL 만료, SSL (은|이|) 언제 (만료|만료되~|까지), SSL 유효 기간',
    means: { show: ['expires'] },
  },
];

export const PHRASES: Shorthand[] = [
  {
    en: 'with problems, problem, broken, in trouble',
    ko: '문제 있는, (문제|이상) (가|이|) 있~',
    means: { where: [{ field: 'status', op: 'is', values: ['active', 'backup'], not: true }] },
  },
  {
    en: 'expiring soon, (expire|expires) soon, about to expire, (close to|near|nearing) (expiry|expiration)',
    ko: '곧 만료되는, 곧 (만료|만료될|끝나는), 만료 임박, 만료 (임박한|다가오는)',
    means: { where: [{ field: 'expires', op: 'within', values: ['next 30 days'] }] },
  },
  {
    en: `expiring first, (expire|expires|expiring) (first|next|soonest),
        soonest (expiry|expiration|to expire) (first|), soonest first, soonest expiring, next to expire`,
    ko: '먼저 만료되는, (가장|제일) (먼저|빨리) 만료되는, 만료 (빠른|임박) 순',
    means: { order: { by: 'expires', direction: 'asc' } },
  },
  {
    en: 'pending, not yet issued',
    ko: '대기, 대기 중, 펜딩',
    means: { where: [{ field: 'status', op: 'is', values: ['validating', 'issuing'] }] },
  },
  {
    en: 'renewed by hand, (need~|require~|) manual renewal, (manually renewed|renewed manually)',
    ko: '수동 갱신, (수동|직접) 갱신 (필요한|해야 하는|하는)',
    means: { where: [{ field: 'renews', op: 'is', values: ['off'] }] },
  },
  { en: 'wildcard', ko: '와일드카드', means: { where: [{ field: 'hosts', op: 'startsWith', values: ['*.'] }] } },
];
