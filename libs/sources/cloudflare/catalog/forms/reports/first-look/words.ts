// How people ask for a first look. They say that something is wrong, or ask whether it is. A symptom alone, such as
// "5xx on example.com", asks for a figure, and is left to the traffic dataset.
import type { Field, Shorthand, Words } from '#libs/forms';

export const SUBJECT: Words = {
  en: `first look, (what is|whats|what was|what went|anything|something|something is|somethings|what) (wrong|off|broken),
    (what is|whats|what was|anything|something) (going on|happening|up), what happened, whats the matter,
    problem, (any|an|having|has|have) issue, issues (on|with), trouble, incident, outage, downtime, disruption, degradation, anomaly, abnormal, unusual, weird,
    strange, odd, suspicious, funny, (on fire|in trouble), (go~|went|gone|is|are|was|were|) down, broken, broke, dead,
    unreachable, unavailable, (not|dont) (work~|load~|respond~|open~), (fails to|cannot|unable to) (load|open|connect|respond|reach|access|get to), wierd, act~ up,
    flaky, unstable, flapping, wobble, blip, hiccup, glitch, affected, impacted, (a|) bad time, how bad, struggling,
    (feel~|felt|look~|seem~) (kind of|kinda|a bit|) off, (way|far|well|) (above|below) (normal|usual), whose fault, (what is|whats) behind,
    root cause, (what is|whats|what was|what) (the|) (cause|causing|caused), since when,
    (is|was) (it|this|that) (something|anything) we (shipped|deployed|released|changed|did), did we break (it|something|anything),
    (because of|due to|caused by) (the|a|our|) (deploy|deployment|release),
    when did (it|they|this|that|) (start|begin), triage, diagnose, investigate, dig (in|into), look into,
    (sanity|health) check, recover~, back to normal, (calm~|settle~|die~) down, hold~ up, held up, cope~,
    (is it|) (the|our|) (origin|us|our side) or (cloudflare|cf|the edge|edge), (is it|) (cloudflare|cf) or (the|our|) (origin|us)`,
  ko: `이상 점검, 초동 분석, 문제, 이슈 (있~|없~), 장애, 이상, 이상하~, 이상해지~, 이상 징후, 특이 사항, 별일, 무슨 일, 뭔 일, 수상하~, 쎄하~,
    심상치 않~, 터지~, 죽~, 죽어 있~, 다운, 다운되~, 뻗~, 먹통, 맛이 (가~|갔~), 불안정, 불안정하~, 끊기~, 됐다 안 됐다 (하~|),
    (접속|로딩|연결|서비스) (이|가|) (안|잘 안) 되~, 접속 (불가|장애|오류), 안 (열리~|뜨~|들어가지~), 영향, 안 좋~,
    왜 (이래|이러~|이럼), 상태 요약, 원인, 이유, 사유, (뭐|무엇) 때문, 원인 (파악|분석), 진단, 진단하~, 언제부터, 정상화, 정상화되~,
    복구되~, 회복되~, 진정되~, 버티~, 배포 (때문|탓) (인지|인가|인가요|이야|임|일까|일까요),
    (오리진|서버|우리|저희) (쪽|) 문제 (야|인지|인가|인가요|예요|) (클플|클라우드플레어|cloudflare) (쪽|) 문제 (야|인지|인가|인가요|예요|)`,
};

const SERVER_ERRORS = '5xx|50x|52x|500|502|503|504|520|521|522|523|524|525|526|530';

/** The symptoms, as people name them. */
export const PARTS = {
  errors: {
    en: `errors, error rate, (server|gateway|cloudflare) error, error page, failure, (${SERVER_ERRORS}) (error|rate|),
      (5xx|500|502|503|504|520|521|522|523|524|525|526|530)s, (502|) bad gateway, timeout`,
    ko: `에러, 오류, (에러|오류) (율|페이지), (${SERVER_ERRORS}) (에러|오류), 타임아웃, 실패`,
  },
  requests: {
    en: 'request volume, traffic, request, load, hits',
    ko: '요청량, 트래픽, 요청, 요청 수, 접속량, 유입, 부하',
  },
  latency: {
    en: 'latency, (origin|) response time, origin latency, speed, performance, TTFB',
    ko: '응답 시간, (응답|) 속도, 지연, 레이턴시, 로딩, 응답',
  },
  cache: {
    en: 'cache hit ratio, (cache|) hit (ratio|rate), cache (ratio|rate), cache',
    ko: '캐시 적중률, (캐시|) (적중|히트) (률|율), 캐시 (율|)',
  },
  blocks: { en: 'blocks, (firewall|WAF) block, block (rate|page)', ko: '차단, 차단 (율|건수|수|화면)' },
} satisfies Record<string, Field>;

export type Part = keyof typeof PARTS;

const complaint = (en: string, ko: string, ...show: Part[]): Shorthand => ({
  en,
  ko,
  means: show.length > 0 ? { show } : {},
});

const SITE = { en: '(site|website|service|homepage)', ko: '(사이트|웹사이트|홈페이지|서비스|서버)' };

export const COMPLAINTS: Shorthand[] = [
  complaint(
    `${SITE.en} (is|) (ok|okay|fine|up|healthy|working)`,
    `${SITE.ko} (는|은|이|가|) (괜찮~|정상|멀쩡하~|살아 있~)`,
  ),
  complaint(
    'slow, slowly, slowness, slowdown, slow~ down, sluggish, laggy, lagging, spin~ (forever|), hanging, (takes|taking) (forever|ages)',
    '느리~, 느려지~, 느려, 버벅이~, 버벅거리~, 버벅대~, 굼뜨~, 렉, 무한 로딩, 오래 걸리~',
    'latency',
  ),
  complaint(
    'erroring, erroring out, failing, time~ out',
    '(에러|오류|타임아웃) (가|이|) (계속|자꾸|엄청|많이) (나~|뜨~)',
    'errors',
  ),
  complaint(
    `under (an|) attack, (be~|been|get~|getting|got|) (attacked|DDoSed|DDoSd|flooded|hammered), (is|was) (this|that|it) (a|an) (attack|DDoS),
      (an|) attack (going on|in progress|ongoing|underway)`,
    `(공격|디도스|DDoS) (이|을|가|) (아직|아직도|지금|또|) (들어오~|받~|당하~|맞~|중|진행 중|같~|아님|아니야|아닌가|인가|이야|야|인지|임|인가요|이에요|예요|일까요)`,
    'requests',
    'blocks',
  ),
  complaint(
    `spike~, surge~, jump~, shot up, shoot~ up, skyrocket~, explode~, climb~, (through|thru) the roof, so (many|high|low|much),
      (fell|fall~|dropped) off a cliff, plummet~, tank~, dip~, nosedive~, double~, triple~, all over the place, suddenly, all of a sudden`,
    `치솟~, 솟~, 튀~, 폭증, 폭증하~, 폭주, 폭주하~, 급증, 급증하~, 급감, 급감하~, 급락, 반 토막, (두|세|2|3|5|10) 배, 뚝, 확 (늘~|줄~|오르~|떨어지~),
      갑자기, 난리, 미쳤~`,
  ),
];

/** "OK" or "why" alone asks nothing. These words ask for a first look only together with what they are about. */
export const ALL_WELL: Shorthand[] = [
  complaint(
    `ok, okay, fine, good, alright, all right, normal, usual, healthy, stable, alive, up, working, quiet, expected,
      (how is|hows|how are|how was) (everything|things)`,
    `괜찮~, ㄱㅊ, 정상, 정상적, 멀쩡하~, 안정적, 살아 있~, 무사하~, 조용하~, 평소 (랑|와|하고) (같~|비슷하~|다르~), 잘 (돌~|돌아가~),
      전반적으로 (어때|어때요|어떤가요)`,
  ),
  complaint('why, how come, worse', '왜, 어째서, 왜 (그래|그러~|그럼)'),
];

export const FILLER: Words = {
  en: `${SITE.en}, so, really, very, super, pretty, kind of, a bit, a lot (of|), lots of, tons of, a bunch of, huge, big, massive, high, low,
    higher, lower, up, rising, drop~, fell, falling, increase~, go~ up, go~ down, keep~, again, randomly, intermittently,
    on and off, feel~, felt, act~, throw~, threw, serve~, return~, show~, seeing, report~, say~, complain~, paged, got paged,
    (for|) (user|customer|people|everyone), everything, things, something, nothing, where, having, then, being, origin,
    since earlier, for a while (now|), is it just me or, should (i|we) (worry|be worried), real or not, or not, idk, with`,
  ko: `${SITE.ko}, 너무, 엄청, 많이, 계속, 좀, 완전, 심하게, 되게, 유난히, 오늘따라, 아까 부터, 아까부터, 한참 (전부터|동안|째), 뭔가, 막, 확, 또, 잠깐, 간헐적으로, 동시에, 여기저기서, 내내,
    것 같~, 거 같~, 듯, 듯하~, 느낌, 거임, 건가요, 건지, 거야, 거고, 이런, 그런, 이러~, 나~, 뜨~, 늘~, 늘어나~, 줄~, 줄어들~,
    오르~, 올라오~, 올라가~, 떨어지~, 높~, 낮~, 없~, 심하~, 시작되~, 진행 중, 중, 고객, 고객들, 사용자, 유저, 사람들, 문의, 제보,
    어디, 어디서, 어디 어디, 데, 일, 오리진, 파악, 분석, 분석하~, 이상 없~`,
};

/**
 * Why one request was blocked is in the firewall's log, and "in under attack" is a setting. A look at a zone's traffic
 * says nothing of its mail, or of a load balancer's health checks.
 */
export const UNANSWERED: Words = {
  en: `did (the|) (WAF|firewall|cloudflare) block, block (it|me|us|this|that|them), (in|on|to|out of) under attack,
    suspicious (request|traffic|IP), health check (result|history|failure|event|status|error), (fail~|failed) health check,
    (cloudflare|cf) (is|) (having|have|has) (an|a|any|) (incident|outage|issue|problem), is (cloudflare|cf) down,
    (mail|email) (from|to|delivery|(is|are|keep~|) (bounc~|not arriv~)), (to|in|as) (spam|junk)`,
  ko: `차단 (되~|당하~|하~), (어느|어떤|무슨) 서버, (클플|클라우드플레어|cloudflare) (자체|) 장애, 헬스 체크 (실패|결과|이력),
    (메일|이메일) (이|가|은), 스팸함`,
};
