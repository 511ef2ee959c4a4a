import type { Measure, Words } from '#libs/forms';
import type { ComputedMeasure } from '#libs/sources/kit';
import { average, COUNT, has, is, isNot, PER_SECOND, percentile, rate, total } from './declaration.ts';

export const BYTES = 'sum.edgeResponseBytes';
export const UNIQUES = 'uniq.uniques';
/** Only the totals count threats. */
export const THREATS = 'sum.threats';

/** A revalidated response has its body from the cache, but still costs the origin a request. */
export const CACHE_HIT = is('cacheStatus', 'hit', 'stale', 'updating');
export const CACHED_BODY = is('cacheStatus', 'hit', 'stale', 'updating', 'revalidated');
export const UNCACHED = is('cacheStatus', 'miss', 'expired', 'bypass', 'dynamic');
export const PAGE_VIEW = [is('contentType', 'html'), is('status', '200')];

const ORIGIN = {
  en: '((origin|backend|upstream|server) (response time|latency|response duration)|origin time|response time|latency)',
  ko: '((오리진|원본|서버|백엔드|) (응답 시간|응답 속도|레이턴시|지연 시간)|(오리진|원본) 응답)',
};
const EDGE = {
  en: '(TTFB|edge TTFB|time to first byte|edge (latency|response time))',
  ko: '(TTFB|첫 바이트 시간|엣지 (응답 시간|응답 속도|레이턴시|지연 시간))',
};
const RANKS = {
  50: ['(p50|median)', '(p50|중앙값|중간값)'],
  75: ['(p75|75th percentile)', 'p75'],
  90: ['(p90|90th percentile)', 'p90'],
  95: ['(p95|95th percentile)', 'p95'],
  99: ['(p99|99th percentile)', 'p99'],
};
export type Rank = keyof typeof RANKS;

/** The words for a percentile of a time, with the rank before or after. */
export function ranked(
  rank: Rank,
  of: string,
  label: [string, string],
  time: Words,
): Words & Pick<Measure, 'percentile'> {
  const [en, ko] = RANKS[rank];
  return {
    percentile: { rank, of },
    en: `p${rank} ${label[0]}, ${en} ${time.en}, ${time.en} ${en}`,
    ko: `${label[1]} p${rank}, ${ko} ${time.ko}, ${time.ko} ${ko}, ${time.en} ${ko}`,
  };
}

const AT_ORIGIN = {
  en: 'Origin response times cover only the requests that the origin answered.',
  ko: '오리진 응답 시간은 오리진이 응답한 요청만 대상으로 합니다.',
};

function originTime(rank: Rank): ComputedMeasure {
  const words = ranked(rank, 'originTime', ['origin response time', '오리진 응답 시간'], ORIGIN);
  return { ...words, ...percentile('originResponseDurationMs', rank, has('originStatus')), note: AT_ORIGIN };
}

function edgeTime(rank: Rank): ComputedMeasure {
  return { ...ranked(rank, 'ttfb', ['TTFB', 'TTFB'], EDGE), ...percentile('edgeTimeToFirstByteMs', rank) };
}

const NO_CACHE_STATUS: ComputedMeasure['blindSpot'] = {
  en: 'no cache status',
  ko: '캐시 상태 없음',
  where: [isNot('cacheStatus', ...CACHED_BODY.values, ...UNCACHED.values)],
  tolerated: 25,
  warning: {
    en: 'Much of the traffic has no cache status, as happens behind a Worker, so the true rate may be far higher.',
    ko: 'Worker를 거치는 경우처럼 캐시 상태가 없는 트래픽이 많아, 실제 비율은 훨씬 높을 수 있습니다.',
  },
};

export const trafficMeasures: Record<string, ComputedMeasure> = {
  requests: {
    en: 'requests, req, (HTTP|web) requests, request (count|volume), hits, calls, responses, clicks, downloads, downloaded, download count',
    ko: '요청 수, 요청, 요청 (건수|량|횟수), 리퀘스트, 리퀘, 호출, 호출 (수|량|횟수|건수), 접속 (수|량|건수|), 히트 수, 다운로드 (수|횟수|건수|), 클릭, 클릭 (수|횟수)',
    ...total('count', 'count'),
  },
  bytes: {
    en: 'data transfer, bandwidth, bandwidth (usage|used|hog|consumer|eater), bytes, (data|bytes) (served|transferred|sent), transfer, egress, BW, data (usage|volume), (in|how many) (MB|GB|TB|gigabyte|terabyte), ^GB, how much data',
    ko: '전송량, 대역폭, 대역폭 사용량, 데이터 (전송량|사용량), 트래픽 (용량|전송량), 바이트, 밴드위스, 용량, 몇 (MB|GB|TB|기가|테라|메가)',
    ...total(BYTES, 'bytes'),
  },
  visits: {
    higherIsBetter: true,
    en: 'visits, visit count',
    ko: '방문 수, 방문, 방문 (횟수|건수)',
    ...total('sum.visits', 'count'),
    note: {
      en: 'A visit is a page view that came from another site or from a direct link.',
      ko: '방문은 다른 사이트나 직접 링크로 들어온 페이지뷰입니다.',
    },
  },
  visitors: {
    higherIsBetter: true,
    countsPeople: true,
    en: 'unique visitors, visitors, visitor count, uniques, UV, unique users, how many (people|ppl|users)',
    ko: '순 방문자 수, 순 방문자, 방문자, 방문자 수, 접속자, 접속자 수, 사람 수, 고유 방문자, 몇 명, 몇 분이나 (보셨~|오셨~|들어오셨~|방문하셨~), 유니크 (방문자|유저)',
    unit: 'count',
    of: { quantity: UNIQUES, kind: 'whole' },
    note: {
      en: 'Unique visitors are distinct IP addresses, bots included.',
      ko: '순 방문자는 서로 다른 IP 주소의 수이며 봇도 포함합니다.',
    },
  },
  pageViews: {
    higherIsBetter: true,
    en: 'page views, PV, views',
    ko: '페이지뷰, 페이지뷰 수, 조회 수, 페이지 조회 수',
    ...total('count', 'count', ...PAGE_VIEW),
    note: {
      en: 'A page view is an HTML response with status 200, bots included.',
      ko: '페이지뷰는 상태 코드가 200인 HTML 응답이며 봇도 포함합니다.',
    },
  },
  errorRate: {
    en: '5xx rate, (5xx|server|) error (rate|ratio|percentage), 5xx ratio, failure rate',
    ko: '5xx 에러율, (서버|) (에러|오류) (율|률|비율), 5xx (율|오류율|발생률), 실패율',
    ...rate('count', is('status', '5xx')),
  },
  clientErrorRate: {
    en: '4xx rate, (4xx|client) error (rate|ratio), 4xx ratio',
    ko: '4xx 에러율, 클라이언트 (에러|오류) (율|비율), 4xx (율|오류율|발생률)',
    ...rate('count', is('status', '4xx')),
  },
  successRate: {
    higherIsBetter: true,
    en: '2xx rate, (2xx|) success (rate|ratio|percentage)',
    ko: '2xx 성공률, (2xx|) 성공 (률|율|비율)',
    ...rate('count', is('status', '2xx')),
  },
  hitRatio: {
    higherIsBetter: true,
    en: 'cache hit ratio, (cache|) hit (ratio|rate|percentage|%|pct), cache (ratio|rate), CHR',
    ko: '캐시 적중률, (캐시|캐쉬|) (적중|히트|hit) (률|율), (캐시|캐쉬|캐싱) (율|률), 캐시 (히트|적중) 비율',
    ...rate('count', CACHE_HIT),
    blindSpot: NO_CACHE_STATUS,
    note: {
      en: 'The hit ratio is the share of all requests that were hit, stale or updating. What a Worker, a block or a redirect answers has no cache status, and is no hit.',
      ko: '적중률은 전체 요청 중 hit, stale, updating의 비율입니다. Workers, 차단, 리다이렉트 응답은 캐시 상태가 없어 적중으로 세지 않습니다.',
    },
  },
  savings: {
    higherIsBetter: true,
    en: 'cache savings, (bandwidth|byte) savings, bandwidth saved, saved bandwidth, byte hit (ratio|rate), (cache|origin) offload, offload',
    ko: '캐시 절감률, (캐시|대역폭|전송량|트래픽|) 절감 (률|율), 캐시 절감, 바이트 (적중률|히트율), 오프로드 (율|)',
    ...rate(BYTES, CACHED_BODY),
    blindSpot: NO_CACHE_STATUS,
    note: {
      en: 'Savings are the share of all bytes that were hit, stale, updating or revalidated. What a Worker, a block or a redirect answers has no cache status, and is not counted as saved.',
      ko: '절감률은 전체 전송량 중 hit, stale, updating, revalidated의 비율입니다. Workers, 차단, 리다이렉트 응답은 캐시 상태가 없어 절감으로 세지 않습니다.',
    },
  },
  blockRate: { en: 'block rate, block ratio', ko: '차단율, 차단률', ...rate('count', is('action', 'block')) },
  originTime: {
    en: `average origin response time, (average|avg|mean|) ${ORIGIN.en}, how (slow|fast), how long (are|do) requests (take|taking)`,
    ko: `평균 오리진 응답 시간, (평균|) ${ORIGIN.ko}, ${ORIGIN.ko} 평균, (응답|) 몇 ms`,
    ...average('originResponseDurationMs', has('originStatus')),
    note: AT_ORIGIN,
  },
  originTimeP50: originTime(50),
  originTimeP95: originTime(95),
  originTimeP99: originTime(99),
  ttfb: {
    en: `average TTFB, (average|avg|mean|) ${EDGE.en}`,
    ko: `평균 TTFB, (평균|) ${EDGE.ko}, ${EDGE.ko} 평균`,
    ...average('edgeTimeToFirstByteMs'),
  },
  ttfbP50: edgeTime(50),
  ttfbP95: edgeTime(95),
  ttfbP99: edgeTime(99),
  perSecond: {
    en: 'requests per second, RPS, req/s, req/sec, QPS',
    ko: '초당 요청 수, 초당 요청, 초당 (호출|호출 수|몇 건|몇 개|몇 번|건수|리퀘스트)',
    ...PER_SECOND,
  },
  responseSize: {
    en: 'average response size, (avg|mean|) (response|payload) size',
    ko: '평균 응답 크기, (평균|) 응답 (크기|사이즈)',
    unit: 'bytes',
    of: { quantity: BYTES },
    per: COUNT,
  },
  savedBytes: {
    en: `bytes from cache, (bytes|bandwidth|data|GB|TB) (saved|served) (by|from) (the|) (cache|caching),
      (how much|how much data|bandwidth|how many GB|how many TB) (did|has|does|is) (the|) (cache|caching) (save~|spare~)`,
    ko: '캐시 전송량, 캐시 (로|덕에|덕분에) (아낀|절감한|절약한|절감된) (트래픽|대역폭|전송량|용량|양), 절감량',
    ...total(BYTES, 'bytes', CACHED_BODY),
  },
  uploaded: {
    en: 'bytes received, (request|upload|uploaded|inbound) bytes, ingress, upload (volume|bandwidth)',
    ko: '수신량, 업로드 (량|용량), 인바운드 전송량',
    ...total('sum.edgeRequestBytes', 'bytes'),
  },
};
