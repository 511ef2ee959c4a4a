// The zone settings for encryption and protection.
import { z } from 'zod';
import type { Shorthand } from '#libs/forms';
import { setting, toggle } from './setting.ts';
import type { SiteField } from './site.ts';

/** The dashboard's name for each SSL mode, weakest first. */
export const SSL_MODES = new Map([
  ['off', 'Off'],
  ['flexible', 'Flexible'],
  ['full', 'Full'],
  ['strict', 'Full (strict)'],
  ['origin_pull', 'Strict (SSL-only origin pull)'],
]);

const TLS_VERSIONS = ['1.0', '1.1', '1.2', '1.3'];

const Hsts = z
  .object({
    strict_transport_security: z.object({
      enabled: z.boolean(),
      max_age: z.number().catch(0),
      include_subdomains: z.boolean().catch(false),
      preload: z.boolean().catch(false),
    }),
  })
  .transform((value) => value.strict_transport_security);

export const securitySettings: Record<string, SiteField> = {
  sslMode: setting('ssl', z.string(), {
    en: `SSL mode, SSL, (SSL/TLS|SSL TLS|TLS|encryption|SSL encryption|SSL/TLS encryption) mode, SSL (setting|level),
      SSL/TLS, (SSL|encryption) type`,
    ko: 'SSL 모드, (SSL/TLS|TLS|암호화|SSL 암호화|SSL/TLS 암호화) 모드, SSL 설정, 암호화 (방식|수준), SSL (타입|방식)',
    values: {
      off: { en: 'off, disabled', ko: '꺼짐, 끔, 오프' },
      flexible: { en: 'flexible, flex', ko: 'flexible, 플렉시블, 플렉서블, 가변' },
      full: { en: 'full', ko: 'full, 풀' },
      strict: { en: 'full strict, strict', ko: 'full strict, (풀|) 스트릭트, (전체|) 엄격' },
      origin_pull: { en: 'SSL-only origin pull', ko: 'SSL 전용 오리진 풀' },
    },
    valuesNeedName: true,
    format: (mode) => SSL_MODES.get(String(mode)),
    isException: (mode) => mode === 'off' || mode === 'flexible',
  }),
  minTls: setting('min_tls_version', z.string().transform(Number).pipe(z.number()), {
    en: `minimum TLS version, (minimum|min|lowest) (TLS|SSL) (version|ver|), TLS (min|minimum|floor) (version|),
      TLS version setting, (oldest|minimum|min|lowest) (allowed|supported|accepted) TLS (version|)`,
    ko: `최소 TLS 버전, (최소|최저|미니멈) TLS (버전|), TLS (최소|최저) (버전|), TLS (최소|최저) 허용 버전, TLS 하한,
      TLS 버전 설정`,
    type: 'number',
    format: (version) => Number(version).toFixed(1),
    isException: (version) => Number(version) < 1.2,
  }),
  tls13: toggle('tls_1_3', { en: 'TLS 1.3 support, TLS 1.3, TLSv1.3', ko: 'TLS 1.3 지원' }, 'off'),
  alwaysHttps: toggle(
    'always_use_https',
    {
      en: `Always Use HTTPS, always HTTPS, (force~|enforce~) (HTTPS|SSL), HTTPS (enforcement|enforced|forced),
        HTTP to HTTPS (redirect|redirection), HTTPS (redirect|only)`,
      ko: `항상 HTTPS 사용, 항상 HTTPS, HTTPS (항상 사용|강제|강제 적용|강제 전환), 강제 HTTPS, 올웨이즈 (유즈|) HTTPS,
        HTTPS (자동|강제|) (리다이렉트|리디렉션), HTTPS 자동 전환,
        HTTP 로 (들어가면|들어오면|접속하면) HTTPS 로 (자동으로|) (바뀌게|넘어가게|바뀌~|넘어가~)`,
    },
    'off',
  ),
  httpsRewrites: toggle('automatic_https_rewrites', {
    en: 'Automatic HTTPS Rewrites, (auto|) HTTPS rewrites',
    ko: '자동 HTTPS 재작성, (자동|) HTTPS (재작성|리라이트|다시 쓰기)',
  }),
  hsts: setting(
    'security_header',
    Hsts.transform(({ enabled, max_age }) => enabled && max_age > 0),
    {
      en: 'HSTS, (HTTP|) strict transport security',
      ko: 'HSTS',
      type: 'flag',
    },
  ),
  hstsMaxAge: setting(
    'security_header',
    Hsts.transform(({ enabled, max_age }) => (enabled ? max_age : null)),
    {
      en: 'HSTS max age, HSTS (duration|lifetime), HSTS TTL',
      ko: 'HSTS 유효 기간, HSTS 기간',
      type: 'number',
      unit: 'seconds',
    },
  ),
  hstsSubdomains: setting(
    'security_header',
    Hsts.transform((hsts) => hsts.enabled && hsts.include_subdomains),
    {
      en: 'HSTS for subdomains, (HSTS|) includeSubDomains',
      ko: 'HSTS 서브도메인 적용, HSTS 하위 도메인 적용',
      type: 'flag',
    },
  ),
  hstsPreload: setting(
    'security_header',
    Hsts.transform(({ enabled, preload }) => enabled && preload),
    {
      en: 'HSTS preload',
      ko: 'HSTS 프리로드, HSTS 사전 로드',
      type: 'flag',
    },
  ),
  opportunisticEncryption: toggle('opportunistic_encryption', { en: 'Opportunistic Encryption', ko: '편의적 암호화' }),
  originPulls: toggle('tls_client_auth', {
    en: 'Authenticated Origin Pulls, origin pull authentication, ^AOP, origin mTLS',
    ko: '인증된 원본 끌어오기, 오리진 풀 인증',
  }),
  securityLevel: setting('security_level', z.string(), {
    en: 'security level, sec level',
    ko: '보안 수준, 보안 (레벨|등급|단계), 시큐리티 레벨',
    values: {
      off: { en: 'off', ko: '꺼짐' },
      essentially_off: { en: 'essentially off', ko: '사실상 꺼짐' },
      low: { en: 'low', ko: '낮음, 로우' },
      medium: { en: 'medium', ko: '중간, 보통, 미디엄' },
      high: { en: 'high', ko: '높음, 하이' },
      under_attack: { en: 'under attack', ko: '공격 받는 중' },
    },
    valuesNeedName: true,
    isException: (level) => ['off', 'essentially_off', 'under_attack'].includes(String(level)),
  }),
  // "Is example.com under attack?" asks about its traffic, so the words without "mode" are not listed.
  underAttack: setting(
    'security_level',
    z.string().transform((level) => level === 'under_attack'),
    {
      en: "Under Attack mode, (I'm|I am|Im) under attack (mode|), attack mode, ^UAM, ^IUAM",
      ko: '언더어택 모드, 언더어택, (under attack|공격 방어|공격 대응) 모드, 언더 어택 (모드|)',
      type: 'flag',
      isException: (isOn) => isOn === true,
    },
  ),
  browserCheck: toggle('browser_check', {
    en: 'Browser Integrity Check, browser check, ^BIC',
    ko: '브라우저 무결성 검사, 브라우저 무결성 (체크|확인)',
  }),
  challengePassage: setting('challenge_ttl', z.number(), {
    en: 'challenge passage, challenge passage time, challenge TTL',
    ko: '챌린지 유효 시간, 챌린지 (통과 시간|TTL)',
    type: 'number',
    unit: 'seconds',
  }),
  emailObfuscation: toggle('email_obfuscation', {
    en: 'email obfuscation, email address obfuscation',
    ko: '이메일 난독화, 이메일 주소 난독화',
  }),
  hotlinkProtection: toggle('hotlink_protection', {
    en: 'hotlink protection, hotlinking protection, hotlink (blocking|prevention)',
    ko: '핫링크 보호, 핫링크 방지, 핫링크 (차단|프로텍션)',
  }),
};

/** A zone accepts a version of TLS if its minimum is that version or an older one. */
const acceptedVersions = TLS_VERSIONS.flatMap((version): Shorthand[] => {
  const where = (op: 'atMost' | 'under'): Shorthand['means'] => ({
    where: [{ field: 'minTls', op, values: [Number(version)] }],
  });
  const older = {
    en: `allowing TLS below ${version}, (allow~|accept~|permit~|support~) TLS (versions|) (below|under|older than|lower than) ${version}`,
    ko: `TLS ${version} 미만 허용, TLS ${version} (미만|아래) (허용하~|허용되~|지원하~|받~)`,
    means: where('under'),
  };
  const same = {
    en: `allowing TLS ${version}, (allow~|accept~|permit~|support~) TLS ${version}, TLS ${version} (still|) (allowed|accepted|supported)`,
    ko: `TLS ${version} 허용, TLS ${version} (아직|) (허용하~|허용되~|지원하~|받~|열려 있~|열린)`,
    means: where('atMost'),
  };
  // TLS 1.3 has a switch of its own, and nothing is older than 1.0.
  return [...(version === '1.3' ? [] : [same]), ...(version === '1.0' ? [] : [older])];
});

export const securityPhrases: Shorthand[] = [
  ...acceptedVersions,
  {
    en: 'under attack still on, under attack (is|) (still|) (enabled|turned on|switched on)',
    ko: 'under attack (아직|) (켜져 있~|켜진|켜놓은)',
    means: { where: [{ field: 'underAttack', op: 'is', values: ['on'] }] },
  },
  {
    en: 'old TLS, (legacy|weak|outdated|deprecated|insecure) TLS (versions|)',
    ko: '구버전 TLS, (낮은|오래된|취약한|구형) TLS (버전|)',
    means: { where: [{ field: 'minTls', op: 'under', values: [1.2] }] },
  },
  {
    en: 'flexible, flexible mode',
    ko: '플렉시블, (플렉시블|플렉서블|flexible) 모드',
    means: { where: [{ field: 'sslMode', op: 'is', values: ['flexible'] }] },
  },
  {
    en: 'not on strict',
    ko: '(스트릭트|strict) (가|) 아닌',
    means: { where: [{ field: 'sslMode', op: 'is', values: ['strict'], not: true }] },
  },
  {
    en: 'full strict, (full|) strict (mode|SSL)',
    ko: '풀 스트릭트, (스트릭트|strict) 모드',
    means: { where: [{ field: 'sslMode', op: 'is', values: ['strict'] }] },
  },
];
