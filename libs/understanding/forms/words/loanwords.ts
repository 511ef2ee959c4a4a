// Koreans mix the two scripts inside one term: "캐시 miss" (cache miss). Such a term is looked up again in each script.

const LOANWORDS = `캐시 cache, 미스 miss, 히트 hit, 룰셋 ruleset, 룰 rule, 워커 worker, 버킷 bucket, 레코드 record,
  도메인 domain, 존 zone, 리다이렉트 redirect, 에러 error, 오리진 origin, 엣지 edge, 프록시 proxy, 모드 mode,
  코드 code, 타입 type, 레이트 rate, 리밋 limit, 페이지 page, 봇 bot, 풀 pool, 터널 tunnel, 헤더 header, 리스트 list,
  커스텀 custom, 로그 log, 이벤트 event, 버전 version, 호스트 host, 네임 name, 쿼리 query, 트래픽 traffic, 타임 time,
  레벨 level, 스코어 score, 챌린지 challenge, 라우트 route, 브라우저 browser, 서버 server, 헬스 health, 체크 check,
  인증서 certificate, 규칙 rule, 요청 request, 응답 response, 상태 status, 차단 block, 보안 security, 방화벽 firewall,
  국가 country, 경로 path`;
const PAIRS = LOANWORDS.split(/,\s+/).map((pair) => pair.split(' '));

/** `from` is the side of a pair to translate from. If a word is in two pairs, the first wins. */
function translator(from: number): (key: string) => string {
  const words = new Map(PAIRS.toReversed().map((pair) => [pair[from] ?? '', pair[1 - from] ?? '']));
  const pattern = new RegExp([...words.keys()].sort((a, b) => b.length - a.length).join('|'), 'g');
  return (key) => key.replace(pattern, (word) => words.get(word) ?? word);
}

const TRANSLATORS = [translator(0), translator(1)];

/** Returns the key as it would be in English and in Korean, if it has both scripts. */
export function inOneScript(key: string): string[] {
  return /[a-z]/.test(key) && /[가-힣]/.test(key) ? TRANSLATORS.map((translate) => translate(key)) : [];
}
