// The zone settings for caching, protocols and speed.
import { z } from 'zod';
import { setting, toggle } from './setting.ts';
import type { SiteField } from './site.ts';

const RESPECTS_HEADERS = { en: 'as the origin says', ko: '오리진 헤더 따름' };

export const deliverySettings: Record<string, SiteField> = {
  developmentMode: toggle(
    'development_mode',
    { en: 'development mode, (dev|developer) mode', ko: '개발 모드, (개발자|데브|디벨롭|디벨롭먼트|dev) 모드' },
    'on',
  ),
  cacheLevel: setting('cache_level', z.string(), {
    en: 'cache level, caching level',
    ko: '캐시 수준, (캐시|캐싱) (수준|레벨)',
    values: {
      basic: { en: 'no query string, basic', ko: '쿼리 문자열 없음, 베이직' },
      simplified: { en: 'ignore query string, simplified', ko: '쿼리 문자열 무시, 쿼리 스트링 무시' },
      aggressive: { en: 'standard, aggressive', ko: '표준, 스탠다드' },
    },
    valuesNeedName: true,
  }),
  // Zero is no length of time: it leaves the origin's headers as they are.
  browserTtl: setting(
    'browser_cache_ttl',
    z.number().transform((seconds) => seconds || null),
    {
      en: 'browser cache TTL, browser TTL, browser cache (time|expiry|expiration|lifetime)',
      ko: '브라우저 캐시 TTL, 브라우저 TTL, 브라우저 캐시 (시간|기간|유효 기간|만료 시간)',
      type: 'number',
      unit: 'seconds',
      format: (seconds, language) => (seconds === null ? RESPECTS_HEADERS[language] : undefined),
    },
  ),
  alwaysOnline: toggle('always_online', { en: 'Always Online', ko: '항상 온라인, 올웨이즈 온라인' }),
  queryStringSort: toggle('sort_query_string_for_cache', {
    en: 'query string sort, query string sorting',
    ko: '쿼리 문자열 정렬, 쿼리 스트링 정렬',
  }),
  http2: toggle('http2', { en: 'HTTP/2 support, HTTP/2, HTTP2', ko: 'HTTP/2 지원' }, 'off'),
  http3: toggle('http3', { en: 'HTTP/3 support, HTTP/3, HTTP3, QUIC', ko: 'HTTP/3 지원, 퀵 프로토콜' }, 'off'),
  zeroRtt: toggle('0rtt', { en: '0-RTT, zero RTT, 0-RTT (connection|) resumption', ko: '0-RTT, 제로 RTT' }),
  ipv6: toggle('ipv6', { en: 'IPv6 support, IPv6, IPv6 compatibility', ko: 'IPv6 지원, IPv6 호환성' }, 'off'),
  websockets: toggle(
    'websockets',
    { en: 'WebSockets, WebSocket (support|)', ko: '웹소켓, 웹소켓 지원, 웹 소켓 (허용|연결)' },
    'off',
  ),
  brotli: toggle('brotli', { en: 'Brotli, Brotli compression', ko: 'Brotli, (브로틀리|Brotli) 압축, 브로틀리' }),
  earlyHints: toggle('early_hints', { en: 'Early Hints', ko: 'Early Hints, 얼리 힌트' }),
  rocketLoader: toggle('rocket_loader', { en: 'Rocket Loader', ko: '로켓 로더' }),
  polish: setting('polish', z.string(), {
    en: 'Polish, Polish image (optimization|compression), image (optimization|compression)',
    ko: 'Polish, 폴리시, 이미지 (최적화|압축)',
    values: {
      off: { en: 'off', ko: '꺼짐' },
      lossless: { en: 'lossless', ko: '무손실' },
      lossy: { en: 'lossy', ko: '손실' },
    },
    valuesNeedName: true,
  }),
  geolocation: toggle('ip_geolocation', {
    en: 'IP geolocation, (IP|) geolocation header',
    ko: 'IP 지리적 위치, IP 지오로케이션, 지오로케이션',
  }),
  maxUpload: setting(
    'max_upload',
    z.number().transform((megabytes) => megabytes * 1_000_000),
    {
      en: `maximum upload size, max upload (size|), upload (size|) limit, (max|maximum) (request|) body size,
        (max|maximum) file size, body size limit`,
      ko: `최대 업로드 크기, 최대 업로드 (용량|사이즈), 업로드 (용량|크기|) (제한|한도),
        업로드 (최대|가능) (용량|크기|사이즈)`,
      type: 'number',
      unit: 'bytes',
    },
  ),
};
