import type { Shorthand } from '#libs/forms';
import { botPhrases, clientDimensions, clientPhrases } from './client.ts';
import { has, is, isNot, meaning, type CloudflareDataset } from './declaration.ts';
import { referrerPhrases } from './referrers.ts';
import { requestDimensions, requestPhrases } from './request.ts';
import { trafficDimensions } from './traffic-dimensions.ts';
import { CACHE_HIT, trafficMeasures, UNCACHED } from './traffic-measures.ts';

const most = (by?: string): Shorthand['means'] => ({ order: { ...(by && { by }), direction: 'desc' } });
const least: Shorthand['means'] = { order: { direction: 'asc' } };

const names: Shorthand[] = [
  meaning(
    'error, (server|server side|HTTP) error, failed request, errored',
    '에러, 오류, 서버 (에러|오류), 500 (번대|대)',
    is('status', '5xx'),
  ),
  meaning('client error', '클라이언트 (에러|오류), 400 (번대|대)', is('status', '4xx')),
  meaning('not found, not found error, (broken|dead) link', '깨진 링크, 없는 페이지', is('status', '404')),
  meaning('gateway error', '게이트웨이 (에러|오류)', is('status', '502', '504')),
  meaning('origin (5xx|error), 5xx from (the|) origin', '오리진 (5xx|에러|오류)', is('originStatus', '5xx')),
  meaning('origin 4xx, 4xx from (the|) origin', '오리진 4xx', is('originStatus', '4xx')),
  {
    en: '(edge|cloudflare) vs origin errors',
    ko: '엣지 (vs|대) 오리진 에러',
    means: { by: ['status', 'originStatus'], where: [is('status', '5xx')] },
  },
  {
    en: 'edge (vs|and) origin (status|status code)',
    ko: '엣지 (vs|대) 오리진 상태 코드',
    means: { by: ['status', 'originStatus'] },
  },
  {
    en: '(most viewed|most visited|most read|most popular|popular) (page|article|content)',
    ko: '인기 (페이지|글|콘텐츠), (제일|가장|) 많이 (본|보는|조회된|방문한) 페이지',
    means: { show: ['pageViews'], by: ['path'], ...most() },
  },
  {
    en: '(busiest|peak) (hour|time|time of day), rush hour, traffic peak',
    ko: '피크 (시간|시간대|타임), 트래픽 (피크|최고점), (제일|가장|젤|) (붐비는|붐빈|바쁜|바빴던) (시간|시간대), (제일|가장|젤) 몰리는 시간, (몇 시에|언제) (제일|가장|젤) (붐비~|바빠|바빠요)',
    means: { grain: '1h', ...most() },
  },
  {
    en: '(quietest|least busy) (hour|time)',
    ko: '(한산한|한가한|조용한) (시간|시간대)',
    means: { grain: '1h', ...least },
  },
  {
    en: '(peak|max|highest) (RPS|requests per second|req/s)',
    ko: '(피크|최대|최고) (RPS|초당 요청|초당 요청 수)',
    means: { show: ['perSecond'], grain: '1m', top: 1, ...most() },
  },
  { en: '(busiest|peak|biggest) day', ko: '(붐빈|붐비는|바쁜|바빴던) 날', means: { grain: '1d', ...most() } },
  { en: '(quietest|least busy) day', ko: '(한산한|한가한|조용한) 날', means: { grain: '1d', ...least } },
  {
    en: 'latency percentiles, response time percentiles',
    ko: '응답 시간 (백분위|퍼센타일)',
    means: { show: ['originTimeP50', 'originTimeP95', 'originTimeP99'] },
  },
];

/** The kinds of file that people name without the dot. */
const EXTENSIONS = 'png jpg jpeg gif webp avif svg mp4 webm mp3 zip exe dmg apk woff2 php'.split(' ');

const phrases: Shorthand[] = [
  ...requestPhrases,
  ...clientPhrases,
  ...botPhrases,
  ...referrerPhrases,
  meaning('successful, succeeded, succeed', '성공한, 정상 응답', is('status', '2xx')),
  meaning(
    'redirected, redirect response, redirects (did|does|has|were|served)',
    '리다이렉트 응답, 리다이렉트 (된|응답)',
    is('status', '301', '302', '303', '307', '308'),
  ),
  meaning('cached, from (the|) cache', '캐시됨, 캐시 (된|에서 나간), 캐싱된', CACHE_HIT),
  meaning('uncached', '캐시 안 됨, 캐시 (안 된|안 되는|안 타는|안 탄|못 탄), 미캐시', UNCACHED),
  meaning(
    'sent to the origin, (reach~|hit~|go~ to|went to|sent to|to) (the|our|) origin, origin bound, origin (traffic|load|request), not (the|) edge (ones|)',
    '오리진 도달, 오리진 (트래픽|요청), 엣지 (말고|아니고), (오리진|원본) (까지|으로|에|에서) (간|가는|나간|도달한|들어간|넘어간)',
    has('originStatus'),
  ),
  meaning('(real|actual|HTML) page', '(실제|HTML) 페이지', is('contentType', 'html')),
  meaning(
    'static files, static (file|content|resource)',
    '정적 파일, 정적 (파일|자원|리소스|콘텐츠)',
    is('contentType', 'js', 'css', 'image', 'font'),
  ),
  meaning('not blocked, (got|get|let) through', '차단 (안 되~|되지 않~), 안 막히~', isNot('action', 'block')),
  meaning('(empty|blank) (user agent|UA)', '빈 (UA|유저 에이전트)', { ...has('userAgent'), not: true }),
  meaning('(empty|blank) (referrer|referer)', '빈 (리퍼러|레퍼러)', { ...has('referrer'), not: true }),
  meaning('direct traffic, direct (visit|visitor)', '직접 유입', { ...has('referrer'), not: true }),
  { en: 'slowest', ko: '(제일|가장|젤|) 느린, 오래 걸리는', means: { show: ['originTime', 'requests'], ...most() } },
  { en: 'origin (egress|bandwidth)', ko: '오리진 (전송량|대역폭)', means: { show: ['bytes'], where: [UNCACHED] } },
  {
    en: '(biggest|largest) (file|asset|download|response|object)',
    ko: '(제일|가장|젤|) (용량|) 큰 (파일|응답)',
    means: { show: ['responseSize', 'bytes'], by: ['path'], ...most() },
  },
  {
    en: '(which|what) (site|sites|websites) (are|) (sent|send~|bring~|brought|refer~) (us|) (people|visitors|users|traffic) (to|)',
    ko: '(어느|어떤) 사이트 (에서|타고|통해) (들어오~|넘어오~|왔~)',
    means: { by: ['referrer'] },
  },
  { en: 'who (is|are|) (links|linking|hotlinking) (to|)', ko: '누가 링크 (걸었~|했~)', means: { by: ['referrer'] } },
  {
    en: '(eat~|eat~ up|burn~|chew~ through) the most traffic',
    ko: '트래픽 (을|) (제일|가장|젤|) 많이 (먹~|잡아먹~)',
    means: { show: ['bytes'], ...most() },
  },
  { en: 'lowest cache hit', ko: '캐시 히트 (제일|가장|) 낮은', means: { show: ['hitRatio'], ...least } },
  meaning('erroring', '에러 내는', is('status', '5xx')),
  meaning('old TLS, (old|legacy|outdated) TLS (usage|version|)', '구형 TLS, (구버전|오래된) TLS', {
    field: 'tls',
    op: 'under',
    values: [1.2],
  }),
  {
    en: 'cache (misses vs hits|hits vs misses), (cache|) hit/miss (/dynamic|/bypass|), (being|getting) cached, cached (vs|versus|and|or) (uncached|not cached)',
    ko: '캐시 히트 대 미스, 캐시 (잘|제대로|) (되고|타고) 있~',
    means: { by: ['cacheStatus'] },
  },
  {
    en: 'where in the world (are|is|do|does), what part of the world',
    ko: '어느 나라 사람',
    means: { by: ['country'] },
  },
  ...EXTENSIONS.map((ending) =>
    meaning(ending, `${ending} 파일`, { field: 'path', op: 'endsWith', values: [`.${ending}`] }),
  ),
  { en: 'per API', ko: 'API 별', means: { by: ['path'] } },
  { en: 'heaviest', ko: '무거운', means: { show: ['bytes'], ...most() } },
  {
    en: 'mobile (and|/) desktop, desktop (and|/) mobile',
    ko: '모바일 (/|대|vs|) PC, PC (/|대|vs|) 모바일',
    means: { by: ['device'] },
  },
  ...[50, 95, 99].map((rank) => ({
    en: `origin p${rank}`,
    ko: `오리진 p${rank}`,
    means: { show: [`originTimeP${rank}`] },
  })),
  ...[1, 1.1, 1.2, 1.3].map((version) =>
    meaning(`(TLS|TLSv) ${version.toFixed(1)}`, `TLS ${version.toFixed(1)} 버전`, is('tls', version)),
  ),
];

export const traffic: CloudflareDataset = {
  kind: 'dataset',
  name: 'traffic',
  en: 'traffic, (HTTP|web|site) traffic, traffic (volume|stats|numbers), (HTTP|web|traffic) analytics, how busy',
  ko: '트래픽, 트레픽, 트래픽 (량|양|통계|현황), (웹|HTTP) 트래픽',
  topics: ['analytics', 'cache'],
  table: 'httpRequestsAdaptiveGroups',
  // As in the dashboard, Workers' subrequests, health checks and purges are left out.
  always: { requestSource: 'eyeball' },
  implied: true,
  scope: 'zone',
  host: 'host',
  key: 'path',
  measures: trafficMeasures,
  usual: ['requests', 'bytes'],
  fields: { ...requestDimensions, ...clientDimensions, ...trafficDimensions },
  drillDowns: ['path', 'country', 'status', 'host', 'ip', 'userAgent', 'cacheStatus'],
  names,
  phrases,
  filler: {
    en: `serve~, taken, hit~, hammer~, handle~, receive~, return~, throw~, threw, thrown, attempt, looked at, (any|some) love, bring~, brought, been up to, send~, sent, come~, came, come~ in, get~, got, see~,
      saw, seen, crawl~, pull~, scrape~, requested by, requested, requesting, called, calling, fetched, fetches, fetching, viewed, loading, browsing, connecting, (end~|result~) (in|with), access~, generate~, produce~, respond~ with, use~, incoming,
      eat~, do~, doing, visited, visiting, opened, go~ to, went through, land~, inbound, pattern, reach~, target~, go~ for, probe~, poll~, scan~, matter~, (QR|) scans, QR code, HTTP, edge, at the edge, user, (visitors|users|people) use, people, ppl, folks, volume`,
    ko: `들어오~, 나오~, 나가~, 나~, 오~, 발생, 발생하~, 받~, 찍히~, 뜨~, 터지~, 몰리~, 보내~, 처리하~, 때리~, 찌르~, 긁어가~, 가져가~, 긁~,
      붙~, 쓰~, 치~, 타~, 가~, 먹~, 잡아먹~, 열리~, 넘어오~, 방문하~, 접속하~, 호출하~, 호출되~, 불리~, 요청하~, 요청되~, 조회되~, 두드리~, 들어간, 본, 보는, 떨어지는, 뱉~, 응답하~, 접근, 유입, 응답, 크롤링, 시도, 스캔, 스캔하~, 접근하~, 처리되~, 읽히~, 퍼가~, 빠지는, 유저, 사용자, 사람, 사람들, 고객, 손님, 애들, 엣지, 사용량, 접속 (시|할 때), 도달`,
  },
  // The asker's own device is no filter, and an address that is in use is a record's.
  unanswered: {
    en: 'returning (visitors|users), my (phone|mobile|laptop|desktop|browser), used anywhere, (people|users) (in|on) (the|our) (Cloudflare|CF|) account',
    ko: '(내|제) (폰|핸드폰|휴대폰|노트북|PC|브라우저), 어디 (에|서) (쓰이~|쓰고 있~|사용되~), 계정 (에|의|) (사람|인원|사용자)',
  },
  examples: [
    { en: 'example.com traffic yesterday', ko: 'example.com 어제 트래픽' },
    { en: '404s on www.example.com by path since Monday', ko: 'www.example.com 월요일부터 404 경로별' },
    { en: 'error rate on api.example.com today vs yesterday', ko: 'api.example.com 오늘 에러율 어제 대비' },
    { en: 'top 5 countries on example.com except Korea', ko: 'example.com 한국 제외 국가별 상위 5개' },
    { en: 'p95 origin response time on example.com, hourly', ko: 'example.com 오리진 응답 시간 p95 1시간 단위' },
    { en: 'share of HTTP/3 on example.com', ko: 'example.com HTTP/3 비율' },
    { en: 'cache hit ratio by zone last week', ko: '지난주 존별 캐시 적중률' },
  ],
};
