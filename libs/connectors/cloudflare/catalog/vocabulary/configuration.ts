import type { Vocabulary } from '#libs/matcher';

const SITE = '(zone|domain|site|website)';
const SITES = '(zones|domains|sites|websites)';
const KOREAN_SITE = '(존|도메인|사이트)';
const STRICTNESS = '(flexible|strict|full strict|플렉시블|스트릭트|풀 스트릭트)';

/** Zones, SSL, cache, rules, R2 and the audit log. */
export const configuration: Vocabulary = {
  cloudflare: 'cloudflare, cf, 클라우드플레어, 클라우드 플래어, 클플',
  account: 'account, account wide, 계정, 어카운트',
  named: `{host} (${SITE}|${KOREAN_SITE}), (${SITE}|${KOREAN_SITE}) {host}`,
  site: `${SITE}, ${KOREAN_SITE}, 웹사이트, zone 들`,
  sites: SITES,
  'zones=all': `(all|all our|all my|all the|all of our|all of the|across|across our) ${SITES}, (every|each) ${SITE}, (모든|전체|전) (${KOREAN_SITE}|zone), ${KOREAN_SITE} 전체`,
  names: 'name, names, 이름',
  manage: 'manage, managed, own, hosted, assign, assigned, gave, given',
  status: 'status, state, 상태',
  'site status': `${SITE} status, ${KOREAN_SITE} 상태`,
  zoneState: 'active, activated, pending, activation, 액티브, 활성, 활성화, 활성화 (됐|되었|돼|되어|된), 펜딩',
  nameserver: 'name (server|servers), 네임 서버',
  settings: 'settings, config, configs, configuration, options, how (is|the) {host} (zone|) (is|) (configured|set up), 설정, 세팅, 셋팅, 설정 값, 구성, 옵션',
  'site settings': `${SITE} (settings|setting|config|configuration), ${KOREAN_SITE} (전체|) (설정|세팅|셋팅)`,
  setting: 'setting',
  zoneSetting: `(dev|development|under attack) mode, security level, always (use https|online), brotli, http2, http3, rocket loader, minify, ipv6, hsts, paused,
    (개발|언더 어택|공격) 모드, 보안 (수준|레벨), 일시 (중지|정지)`,
  'access product': 'plan, plans, 플랜',
  product: 'worker, workers, pages (project|projects), load (balancer|balancers), tunnel, tunnels, zero trust, 워커, 로드 밸런서, 터널',

  ssl: 'ssl, tls, ssl / tls, encryption, 암호화, 에스에스엘',
  mode: 'mode, modes, (ssl|tls|encryption) level, 모드',
  'sslLevel value': `${STRICTNESS}, (on|or|it) full, full or, ${STRICTNESS} (로|으로) (돼|되어|설정 (돼|되어))`,
  sslDetail: '(min|minimum) tls, tls version, cipher, ciphers, handshake, universal, issuer, covered, 발급 기관',
  certificate: '(edge|) (cert|certs|certificate|certificates) (pack|packs|), (엣지|에지|) 인증서 (팩|)',
  expiring: `expire, expires, expiring, (run|runs|running) out, lapse, lapsing, 만료, 만료 (되|돼|될|됨|되나), 만기, 끝나 (는|)`,
  expiry: `expiry, expiration, expirations, (expiry|expiration) (date|dates), valid (until|till), validity, 만료 (일|일자|날짜|기간), 유효 기간, 언제까지 (유효|)`,
  'expired measure': 'expired, lapsed, 만료 (된|됐|되었)',

  cache: 'cache, caching, cdn, 캐시, 캐쉬, 캐싱, 케시',
  cacheDetail: `cached, uncached, stale, bypass, bypasses, miss, misses, dynamic, (edge|browser) ttl, hit (rate|ratio), cache (hit|hits|status|key), cf cache status, 적중, 히트, 미스,
    (엣지|브라우저) ttl, 캐시 (된|상태|키)`,
  'saved measure': 'save, saves, saved, saving, savings, offload, offloaded, offloading, 절감, 절약, 세이빙, 오프로드, 아꼈, 아낀, 아끼, 아껴',
  fromCache: '(served|came|comes|coming|delivered) (from|by) (the|) (cache|cloudflare|cf|edge), (캐시|클플|클라우드플레어) (에서|가|로) (나간|처리한|처리된|서빙한|서빙된)',
  againstOrigin: '(instead of|rather than|vs|versus) (the|) origin, 오리진 (대신|대비)',
  thanksTo: 'thanks to, 덕분에, 덕에',

  rule: 'rule, rules, rulez, ruleset, rulesets, 룰, 규칙, 룰셋, 룰즈',
  'rule redirect ruleFamily=redirect': 'redirect, redirects, redirection, (리다이렉트|리디렉션|리디렉트|리다이렉션|리다이랙트)',
  'rule ruleFamily=origin': '(origin|오리진|원본) (rule|rules|룰|규칙)',
  'ruleFamily=transform': 'transform, transforms, transformation, 트랜스폼, 변환',
  rulePart: 'condition, expression, query string, header, headers, 조건, 쿼리 스트링, 헤더',
  prefix: 'prefix, tag, tags, directory, folder, 프리픽스, 접두사, 태그, 폴더, 디렉토리, 디렉터리',

  r2: 'r2, object storage, 알투, 오브젝트 스토리지',
  bucket: 'bucket, 버킷, 버켓, 바킷',
  buckets: 'buckets',
  'bucket name*': 'the {word} (r2|) bucket, {word} (버킷|버켓), (버킷|버켓) {word}, (of|for|in|is) bucket {word}',
  'size measure': `size, big, large, space, storage, storing, stored, store, capacity, footprint, (take|takes|taking) up, gb, tb, gigs, gigabytes, 용량, 크기, 사이즈, 스토리지,
    저장 (량|용량|공간|된|돼|중), 차지, 몇 (기가|테라|gb)`,
  'usage measure': 'usage, 사용량, 썼, 쓰고, 사용',
  objects: 'object, objects, 객체, 오브젝트',
  'operations measure': 'operations, ops, 작업, 오퍼레이션',
  customDomain: 'custom (domain|domains), (커스텀|사용자 지정) 도메인',

  'audit measure': `audit, audit trail, (account|) activity (log|logs), account activity, 감사 (로그|기록|내역|이력), 오딧, 활동 (로그|기록|내역)`,
  'events measure': 'event, events, activity, 이벤트',
  entries: 'entry, entries, items, 항목',
};
