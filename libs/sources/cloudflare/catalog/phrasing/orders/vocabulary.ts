// The words of Cloudflare's changes. Countries, crawlers, plans and settings are called what the forms call them.
import type { Words } from '#libs/forms';
import type { OrderVocabulary } from '#libs/understanding';
import { clientDimensions } from '../../forms/datasets/client.ts';
import { deliverySettings } from '../../forms/resources/delivery-settings.ts';
import { securitySettings } from '../../forms/resources/security-settings.ts';
import { zones } from '../../forms/resources/zones.ts';

/** The fields of a zone that `zone.set` can change, with their settings. */
export const SETTING_OF_FIELD: Record<string, string> = {
  sslMode: 'ssl',
  minTls: 'min_tls_version',
  tls13: 'tls_1_3',
  alwaysHttps: 'always_use_https',
  httpsRewrites: 'automatic_https_rewrites',
  http3: 'http3',
};

/** The crawlers whose name is also in their user agent, exactly so. */
const AGENTS = Object.values(clientDimensions.agent.values).flatMap((words): [string, Words][] => {
  const [pattern, ...others] = words.stored ?? [];
  return typeof pattern === 'object' && 'like' in pattern && others.length === 0
    ? [[pattern.like.replaceAll('%', ''), words]]
    : [];
});

const phrases = ({ en, ko }: Words): string => `${en},${ko}`;
const valued = (concept: string, values: [string, Words][]): OrderVocabulary =>
  Object.fromEntries(values.map(([value, words]) => [`${concept}=${value}`, phrases(words)]));

const { fields } = zones;
const settingFields = Object.entries(fields).filter(
  ([name, { type }]) => name in securitySettings || name in deliverySettings || type === 'flag',
);

/** The meaning of a zone's field in an order. */
export function meaningOfField(field: string): string {
  if (['underAttack', 'developmentMode', 'securityLevel'].includes(field)) return field;
  return field in SETTING_OF_FIELD ? `setting=${SETTING_OF_FIELD[field]}` : `otherSetting=${field}`;
}

const declaredByForms: OrderVocabulary = {
  ...valued(
    'country',
    Object.entries(clientDimensions.country.values ?? {}).filter(([code]) => code !== 'XX'),
  ),
  ...valued('agent', AGENTS),
  ...valued('plan', Object.entries(fields.plan?.values ?? {})),
  ...valued(
    'sslMode',
    Object.entries(securitySettings.sslMode?.values ?? {}).filter(([mode]) => mode !== 'off'),
  ),
  ...Object.fromEntries(settingFields.map(([name, words]) => [meaningOfField(name), phrases(words)])),
};

const SITE = '(zone|domain|site|website)';
const KOREAN_SITE = '(존|도메인|사이트)';
const TLS = '(tls|tls v)';
const floors = (version: string): string =>
  `(require|enforce|force) (at least|) ${TLS} ${version} (+|or (higher|above|newer)|minimum|),
    ${TLS} ${version} (+|(or|and) (higher|above|newer|up)|minimum|min|이상 (만|) (허용|받게|))`;

const own: OrderVocabulary = {
  zone: `${SITE}, ${SITE} wide, ${KOREAN_SITE}`,
  zones: `zones, domains, sites, ${KOREAN_SITE} 들`,
  'all zones': `everywhere, (account|fleet) wide, globally, (the|our) (whole|entire|) fleet, (the|our) (whole|entire) account,
    across the board, (every|each|any) ${SITE}, (모든|전체|전) ${KOREAN_SITE}, 계정 전체, 전 계정, ${KOREAN_SITE} (전부|모두)`,
  cloudflare: 'cloudflare, cf, account, 클라우드플레어, 클플, 계정',
  hostNoun: 'host, hostname, subdomain, 호스트, 서브도메인',
  pathNoun: 'path, paths, endpoint, route, 경로, 엔드포인트',
  page: 'url, urls, page, pages, file, files, link, image, asset, assets, 파일, 페이지, 링크, 이미지',
  'path=/robots.txt': 'robots.txt',
  'path=/sitemap.xml': 'sitemap.xml',
  'path=/favicon.ico': 'favicon.ico',
  homePage: 'home page, front page, 홈페이지, 홈, 메인, 메인 페이지, 첫 페이지',
  rule: 'rule, 룰, 규칙',
  firewall: 'waf, firewall, at the edge, 방화벽',

  traffic: `traffic, request, requests, visitors, users, people, anyone, everyone, access, connections,
    트래픽, 요청, 접속, 접근, 유입, 방문자, 애들, 놈들`,
  address: 'ip, ips, (ip|) (address|addresses|range|ranges), subnet, cidr, client, 아이피, 주소, 대역',
  culprit: `attacker, attackers, scraper, scanner, spammer, crawler, bot, (attacking|abusive|offending|malicious|bad|source),
    공격자, (공격|악성|의심|문제|스팸) (ip|아이피|대역), 스캐너, 크롤러, 봇, 스크래퍼`,
  crawling: 'crawling, scraping, 수집, 크롤링',
  asnNoun: 'asn, asns, ^AS, as number, network',
  countryNoun: 'country, countries, geo, 국가, 나라, 지역',
  agentNoun: 'user agent, user agents, ua, (user agent|ua) string, 유저 에이전트, 에이전트',
  'country=IR': '이란',
  'country=US': 'the us, ^US, usa, america, united states, 미국',
  perAddress: '(per|/|for each|each|by) (ip|client|visitor|user|source ip|client ip|address), (ip|아이피) (당|별|기준)',
  excess:
    'exceeding, (anyone|anything|everyone) (over|above), beyond that, over that, above that, if exceeded, when exceeded, (넘으면|넘는|초과하는|초과 시|초과하면|초과분|넘는 건)',
  atMost: 'max, maximum, at most, no more than, 최대, 이하',
  underAttack: `(im|i am|) under attack (mode|), uam, iuam, (언더|under) (어택|attack) (모드|), 공격 (방어|대응|) 모드`,
  modeNoun: 'mode, setting, option, 모드, 설정, 옵션, 기능',

  'switch=on': '온, true',
  'switch=off': 'off, off of, out of, false, 오프',
  tls: `${TLS}, tls version, tls 버전`,
  'setting=always_use_https': `(redirect|send|upgrade) (all|) http (traffic|requests|) to https,
    http (로|) (오면|들어오면|접속하면|요청은|는|를|) (무조건|전부|다|항상|) https (로|) (가게|넘어가게|리다이렉트|리다이렉트 되게)`,
  below: 'below, lower than, less than, older than, still below, (미만|보다 낮은) (인|), 안 되는',
  lacking: `(where|that have) (it is|its|it) (still|) (off|disabled|not on|not enabled|missing), (without|missing|lacking) it,
    (that|which) (dont|do not|doesnt|does not) (have it|) (on|yet|already|), (that|which) (lacks|lack) it,
    (꺼진|꺼져 있는|안 켜진|안 켜져 있는|미적용|미적용된|비활성화된)`,
  whose: `still, (that|which) (are|is|has|have|uses|use) (still|), thats, where it is, where its, 아직, -인`,
  planNoun: 'plan, tier, 플랜, 요금제',

  record: 'record, rec, entry, dns, 레코드, 디엔에스',
  records: 'records, entries, 레코드들',
  ...Object.fromEntries(
    ['AAAA', 'CAA', 'MX', 'NS', 'SRV', 'TXT'].map((type) => [`type=${type}`, `${type}, ^IN ${type}`]),
  ),
  'type=A': '^A, ^IN A, type a, (an|the) a, a 레코드, 에이 레코드, a 타입',
  'type=CNAME': 'cname, cnames, ^IN CNAME, 씨네임, 시네임',
  'type=CNAME before=target': 'alias (of|for|to)',
  wildcard: 'wildcard, 와일드카드',
  'type=TXT mail': 'spf, dmarc, dkim',
  server: 'server, origin, box, lb, backend, old, 서버, 오리진, 원본, 옛날, 예전, 구',
  typeNoun: 'type, 타입, 유형',
  apex: '@, apex, root, naked domain, bare domain, 루트',
  ttl: 'ttl, ttls, 티티엘',
  automatic: 'auto, automatic, 자동, 오토',
  priority: 'priority, prio, pref, preference, 우선 순위',
  weight: 'weight, 가중치',
  port: 'port, 포트',
  'authority=letsencrypt.org': 'letsencrypt, lets encrypt, 렛츠 인크립트',
  'authority=digicert.com': 'digicert, 디지서트',
  'authority=sectigo.com': 'sectigo',
  'authority=pki.goog': 'google trust services',
  allowing: 'allowing, authorizing, permitting',
  proxy: 'proxying, 구름, (cloudflare|cf) proxy, the proxy, 프록시, 프락시',
  'proxied=on':
    'proxied, orange, orange clouded, behind (the proxy|cloudflare), (주황|주황색|오렌지) 구름, 구름 (주황|주황색)',
  'proxied=off': `unproxied, (grey|gray) (clouded|), dns only, not proxied, (no|without|without the) proxy, dont proxy (it|),
    회색 구름, 구름 회색, 프록시 (는|) 없이, dns 전용`,
  missing: '(it|) (doesnt|does not) exist yet',

  'setting=http3': 'h3',
  redirect: 'vanity (url|link), short (url|link), 단축 (url|링크|주소)',
  'status=301': 'permanent redirect',
  keepsQuery:
    '(keep|keeping|preserve|preserving) (the|) (query (string|params|)|utm params|params), 쿼리 (스트링|) (은|는|) 유지 (하고|해서|)',
  keepsPath:
    '(keep|keeping|preserve|preserving) (the|) (path|paths) (and (the|) query (string|)|), (경로|패스) (는|를|) (유지|그대로) (하고|해서|하면서|)',
  arrives: '(who|that) (visits|opens|hits), (들어오면|오면|접속하면|들어가면|들어오는|오는|접속 시)',
  cache: 'cache, caches, cached, cdn, edge, cached (copy|copies|version), 캐시, 캐쉬, 엣지, 캐시된',
  by: 'by',
  tag: 'tag, tags, tagged, cache (tag|tags), surrogate (key|keys), 태그',
  prefix: 'prefix, prefixes, folder, directory, dir, 프리픽스, 접두사, 폴더, 디렉토리, 디렉터리',
  bucket: 'bucket, 버킷, 버켓',
  r2: 'r2, object storage, 알투, 오브젝트 스토리지',
  nameServers: `(and|then|) (tell|give|send|show) (me|us) (the|its) (name servers|ns),
    (네임 서버|ns) (도|) (알려|회신)`,

  alert: 'alert, alerts, alarm, silence, 알람, 알림, 사일런스, 경보',
  worker: `worker, workers, pages project, ^Pages, deployment, cron, cron trigger, preview to (prod|production), 페이지스, ^KV, ^D1, binding, secret,
    워커, 배포, 크론, 라우트`,
  earlier: '(previous|last|prior) (version|deploy|deployment|release|one), (one|a) version, (직전|이전|전) (버전|배포)',
  member:
    '2 fa, mfa, sso, 2 단계 인증, member, members, admin, administrator, read only, seat, 멤버, 관리자, 읽기 전용, 권한',
  token: 'token, tokens, api key, 토큰, api 키',
  listNoun: 'list, allow list, white list, block list, 리스트, 목록, 화이트 리스트',
  mailRoute: 'mail, email, emails, 메일, 이메일',
  storageOption: `cors, lifecycle, (allowed|) origins, allowed origin, r2.dev, public, public access, private, objects, retention,
    라이프사이클, 수명 주기, 공개, 비공개, 퍼블릭, 자동 삭제`,
  product: `certificate, cert, certs, auto renew, auto renewal, registrar, (transfer|domain) lock, load balancer, pool, health check, tunnel,
    page rule, (transform|origin|configuration|config) rule, rewrite, waiting room, turnstile, logpush, custom hostname, zaraz, argo,
    ^Access, access (app|application|policy), zero trust, ciphers, cipher suites, (response|request|security|) (header|headers),
    managed (rules|ruleset), owasp, (maintenance|error) page, origin port, image resizing, spectrum, web analytics,
    auto renewing, (http|) ddos (sensitivity|protection|override), session affinity, steering, catch all,
    5 xx page, 이전 잠금, 웹 애널리틱스, 캐치올, 세션 (고정|어피니티), 풀 (에서|에), 룰셋,
    인증서, 자동 갱신, 로드 밸런서, 헬스 체크, 터널, 페이지 룰, 대기실, 대기열, 턴스타일, 로그 푸시, 커스텀 호스트네임, 헤더,
    관리형 (waf|) (룰|룰셋|규칙), 점검 페이지, 오리진 포트`,
  'otherSetting=browserTtl': 'browser cache, 브라우저 캐시',
  store: `stream, consumer, consumer group, dlq, queue, pid, db, database, redis, pod, pods, replica, pg, postgres, vacuum, vacuum analyze, 인덱스,
    스트림, 컨슈머, 큐, 디비, 레디스, 파드, 세션`,
  otherLevel: 'essentially off, low, medium, high, lossless, lossy, 낮음, 중간, 높음',
};

export const words = [declaredByForms, own];

export const verbs: OrderVocabulary = {
  'mode=block': `block, ban, deny, blacklist, blocklist, geo block, null route, blackhole, shut out, lock out, reject, refuse, cut off, kick, kick out, boot, yeet, firewall off, keep out, in timeout,
    차단, 거부, 드랍, 드롭, 블랙 리스트 (에|) (등록|추가|넣어|올려), (접속|접근) 안 되게, 막아, 막아 봐, 막자, 밴, 블락, 블록, 블럭, 막죠, 컷, 쳐내, 튕겨, 튕겨 내, (못 들어오게|접근 못 하게|접속 못 하게), 차단 목록에 (추가|넣어)`,
  'mode=challenge':
    '(managed|js|) challenge, captcha, behind a (captcha|challenge|managed challenge), (serve|show|present) a (captcha|challenge|managed challenge) to, (매니지드|관리형|) (챌린지|첼린지), 캡차, 캡챠',
  keep: 'keep',
  limit: `rate limit, rate limiting, limit, throttle, cap, (레이트|rate) (리밋|리미트|limit), (속도|요청|) 제한, 리밋, -까지만 (허용|), 쓰로틀, 스로틀, 스로틀링`,
  point: 'point, repoint, resolve, aim, map, (가리키게|바라보게|보게|가리키도록|바라보도록|향하게)',
  'delegate type=NS': 'delegate, 위임',
  attach: '연결, 붙여, 물려',
  'proxied=on': 'orange cloud, proxy, 프록시 (를|) 타게',
  'proxied=off': '(grey|gray) cloud, unproxy, stop proxying, bypass the proxy, 프록시 (를|) 안 타게',
  'redirect urge': '(should|must|needs to|has to) (redirect|forward), needs a redirect',
  'redirect before=to':
    '(should|must|needs to|) go to, (take|send) (people|visitors|users) to, land on, (going|that goes) to, (should|must) be sent to',
  redirect: `redirect, forward, send, bounce,
    리다이렉트, 리디렉션, 리디렉트, 리다이렉션, 포워딩, 보내, 넘겨, 가게, 넘어가게, (자동|) 이동 (하게|되게|), 가도록`,
  purge: `purge, flush, clear, invalidate, evict, bust, cache bust, uncache, (hard|force) purge, 강제 퍼지, 퍼지 (한 번|좀|) 돌려, 퍼지, 퍼징, 무효화, 초기화, 플러시, 클리어, 비워, 비우자, 털어`,
  'purge all': 'full purge',
  refresh: 'refresh, force refresh, forget, reset, 리셋, 깨, 갱신, 새로 고침',
  onboard: 'onboard, enrol, enroll, 온보딩',
  'set switch=on setting=always_use_https': `(force|enforce|require) (https|ssl), redirect (all|) http (traffic|requests|) to https,
    (http (접속|요청|) (을|를|은|는|)|) https 로 강제, https 만 (쓰게|되게|받게)`,
  'set setting=always_use_https': 'https (강제|강제 적용|강제 전환) (해|시켜|하자|부탁)',
  'set setting=min_tls_version number=1.2': `${floors('1.2')},
    (disable|turn off|drop|block|kill|disallow|no more|stop (accepting|allowing|supporting)) ${TLS} 1.0 (and|/|&) (tls|) 1.1,
    (block|reject|refuse|disallow|disable) (anything|everything) (below|under|older than) ${TLS} 1.2, ${TLS} 1.2 미만 (은|) (차단|막아|거부|안 받게),
    ${TLS} 1.0 (이랑|과|/|) (tls|) 1.1 (은|을|) (꺼|끄자|비활성화|차단|막아|안 받게)`,
  'set setting=min_tls_version number=1.3': floors('1.3'),

  silence: 'silence, unsilence, mute, unmute, snooze, 뮤트, 음소거, 스누즈, 조용히, 사일런스 (해|걸어|처리)',
  allow: 'allow, allowlist, whitelist, exempt, 허용, 예외 처리, 화이트 리스트 (해|처리)',
  rollBack: 'roll back, revert, undo, lift, unblock, 원복, 원래 (대로|값으로) (돌려|되돌려), go back, redeploy, 롤백',
  invite: 'invite, 초대',
  'set product':
    'pause cloudflare, (order|reissue|renew) (a|an|the|) (new|advanced|) (cert|certificate), 일시 (정지|중지)',
  rename: 'rename',
  expire: 'expire, 지워지게, 지우게',
  route: 'route, 전달 (되게|)',
};
