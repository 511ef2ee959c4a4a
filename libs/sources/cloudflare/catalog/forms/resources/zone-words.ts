// The words that stand for several of a zone's fields at once, or for a condition on one.
import type { Shorthand } from '#libs/forms';
import { securityPhrases } from './security-settings.ts';
import { dmarcPhrases } from './zone-dns.ts';

const ENCRYPTION = ['sslMode', 'minTls', 'tls13', 'alwaysHttps', 'httpsRewrites', 'hsts'];
const PROTECTION = ['securityLevel', 'browserCheck'];
const USUAL_SETTINGS = [...ENCRYPTION, ...PROTECTION, 'developmentMode', 'cacheLevel', 'browserTtl', 'http3'];

export const NAMES: Shorthand[] = [
  { en: 'who is still (on|using)', ko: '아직 쓰는 존', means: {} },
  {
    en: `name server change (go|gone|went) through, name server change (done|complete|status),
        name servers (propagated|verified), name servers (should|do) (I|we) (use|set|need), name servers to (use|set),
        (NS|name servers) (do|should) (I|we) give (to|) the registrar`,
    ko: `네임서버 (변경|이전|) (반영|적용|전파|완료) (됐~|되었~|여부|확인),
        네임서버 (뭐로|뭘로|어디로) (넣어야|바꿔야|설정해야|변경해야) (해|해요|하나요|돼|돼요|되나요),
      네임서버 (뭐로|뭘로|어디로) (넣으면|바꾸면|설정하면|변경하면) (돼|돼요|되나요|될까요), NS (가|는|) (뭐|뭐야|뭐임|뭐지|뭐예요)`,
    means: { show: ['status', 'nameServers'] },
  },
  {
    en: 'HSTS (config|configuration|details)',
    ko: 'HSTS (상세|세부 설정)',
    means: { show: ['hsts', 'hstsMaxAge', 'hstsSubdomains', 'hstsPreload'] },
  },
  {
    en: 'TLS settings, (SSL/TLS|HTTPS|encryption) settings',
    ko: 'TLS 설정, (SSL/TLS|HTTPS|암호화) 설정',
    means: { show: ENCRYPTION },
  },
  { en: 'security settings', ko: '보안 설정', means: { show: [...ENCRYPTION, ...PROTECTION] } },
  {
    en: `all settings, (all|every) (the|of the|) (zone|) setting, (zone|site|domain) (settings|config|configuration),
        settings (overview|summary|dump), (full|entire|whole) (config|configuration), (all|) the settings (for|of|on),
        (dump|show|list|export) settings`,
    ko: '전체 설정, 모든 설정, (설정|세팅) (값|) (전체|전부|다|싹|요약), (존|도메인|사이트) (설정|세팅)',
    means: { show: USUAL_SETTINGS },
  },
  {
    en: 'cache settings, caching (settings|config|configuration), cache (config|configuration)',
    ko: '캐시 설정, (캐시|캐싱) (관련|) (설정|설정값)',
    means: { show: ['cacheLevel', 'browserTtl', 'developmentMode', 'alwaysOnline', 'queryStringSort'] },
  },
  {
    en: 'speed settings, (performance|optimization) settings',
    ko: '속도 설정, (성능|최적화) 설정',
    means: { show: ['brotli', 'earlyHints', 'rocketLoader', 'polish', 'http2', 'http3', 'zeroRtt'] },
  },
  {
    en: 'in Cloudflare, on Cloudflare, (on|in) (our|the) (Cloudflare|CF|) account',
    ko: '(클라우드플레어|클플|계정) 에 (있~|등록돼 있~|등록되어 있~|등록된|올라가 있~|추가돼 있~|붙어 있~)',
    means: {},
  },
  {
    en: 'mail authentication, (email|mail) (authentication|auth) (records|setup|settings|)',
    ko: '메일 인증 설정, (이메일|메일) 인증 (레코드|설정)',
    means: { show: ['spf', 'dkim', 'dmarc'] },
  },
];

export const PHRASES: Shorthand[] = [
  ...securityPhrases,
  ...dmarcPhrases,
  {
    en: 'paid, paying, Pro (and up|and above|or above|or higher)',
    ko: '유료, (Pro|프로) (플랜|) 이상',
    means: { where: [{ field: 'plan', op: 'is', values: ['pro', 'business', 'enterprise'] }] },
  },
  {
    en: 'inactive',
    ko: '비활성 상태, 미활성',
    means: { where: [{ field: 'status', op: 'is', values: ['active'], not: true }] },
  },
  {
    en: 'newest, (most|) recently (added|created|onboarded)',
    ko: '최신, (가장|제일|) 최근 (에|) (추가한|추가된|등록한|등록된|만든)',
    means: { order: { by: 'created', direction: 'desc' } },
  },
  { en: 'oldest', ko: '가장 오래된, 제일 오래된', means: { order: { by: 'created', direction: 'asc' } } },
];
