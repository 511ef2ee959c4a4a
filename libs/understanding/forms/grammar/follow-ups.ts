// The words with which a message points back: at the last question, at an earlier one, or at a row of the answer.
import { afterAnswer, PLEASE, type Declaration } from './declaration.ts';
import type { Hint, Sense } from './sense.ts';

const means = (sense: Sense, words: string, suffixes?: string): Declaration => ({ sense, words, suffixes });
const filler = (hint: Hint | undefined, words: string): Declaration => means({ kind: 'filler', hint }, words);

/** "One" has become "1" by the time that words are looked up. 꺼 and 거 are "the one". */
const row = (position: number, en: string, ko: string): Declaration =>
  means(
    { kind: 'row', position },
    `(the|that) (${en}) 1, ${position > 1 ? `the (${en}),` : ''} (the|that|) (${en}) (row|entry|result|item|guy|offender), (row|#|number) ${position},
    ${position} (등|위) (그거|꺼|거|은|는|만${position === 1 ? '|' : ''}), (${ko}) (에|) (꺼|거|것|놈|애|항목|줄|)`,
  );

const POINTERS = [
  row(1, 'first|1st|top', '첫 번째|첫째|맨 위|제일 위|젤 위|맨 첫'),
  row(2, 'second|2nd', '두 번째|둘째|2 번째'),
  row(3, 'third|3rd', '세 번째|셋째|3 번째'),
  row(4, 'fourth|4th', '네 번째|4 번째'),
  row(5, 'fifth|5th', '다섯 번째|5 번째'),
  means({ kind: 'latest' }, '(the|) (last|latest|newest|most recent) 1, (마지막|제일 최근|가장 최근|최신) (꺼|거|것)'),
  means({ kind: 'same' }, '(the|that|) same, 같은, 동일한, 똑같은, 걔 (의|)'),
  means({ kind: 'person' }, 'he, she, him, his, her, (that|this) (guy|person), (그|이|저) (분|사람|놈) (의|)'),
  afterAnswer({ kind: 'top' }, 'the big, 위에, 위에서'),
];

const WIDENINGS = [
  means({ kind: 'other' }, '(any|the|our|all|all the|all our|) other, (the|) rest of (the|our), 다른, 딴, 나머지, 타'),
  means(
    { kind: 'elsewhere' },
    'elsewhere, (anywhere|everywhere|somewhere|where) else, across everything, (다른|딴) (데|곳)',
  ),
  means({ kind: 'notOnly' }, 'not (just|only), rather than just, instead of just'),
  means({ kind: 'notOnlyAfter' }, '', '만 말고, 뿐만 아니라, 뿐 아니라'),
  means(
    { kind: 'reverse' },
    '(the|) other (end|way|way round|way around), reverse~, flip~, 반대로, 거꾸로, 역순, 역순으로',
  ),
];

const INTERJECTIONS = `지금까지, wow, whoa, yikes, 와, 우와, 가능하십니까, 가능하실까요, 가능하신가요, thats, another 1, 평소, 평소엔, 구분되~, of course, ooh, remind me, ourselves, 오오, 하면, 봐봐, 보게, 아니겠~, 표기, 누적, hang on, hold on, ugh, whoops, oops, oh, ah, hmm, hm, yeah, yep, if you dont mind, you can,
  상세히, 상세하게, 자세하게, 나란히, 끊어서, 앗, 앜, 헉, 흠, 엥, 오호, 오키, ㅇㅇ, 잠만, 아차, 아하, 아예, 설마, 그렇게, 저렇게, 이렇게, 보자면, 놓고 보면, 따지면, 치면`;

/** What people say as they correct themselves, or react to an answer. */
const REACTIONS = `no wait, wait no, odd, (낮|높|많|적|심하) 네, longer list, (seems|looks) (high|low|odd|off), my bad, my mistake, nvm, wrong (1|zone|domain|site|host|path|url|day|date|link), typo,
  (that is|thats|its|it is|) too (many|much|long|noisy), too spread out, (thats|that is) (a lot|odd|weird|high|low),
  (its|it is|thats|that is|they are) (just|) noise, 너무 많~, 잘못 (말했~|썼~|쳤~), 실수, 오타`;

/** Verbs that act on the answer, and so cannot be orders about anything else. */
const EDITS = `for comparison, stretch to, (the|) tag is, 좁혀, 넓혀, redo, rerun, re run, run (it|that|this), try, start from, zoom out (to|), break (it|that) out, apologies, perhaps, maybe, stretch (it|that|) to,
  extend (it|that|) to, expand (it|that|) to, broaden (it|that|) to, switch (it|that|) to, how (did|does) (it|that) look,
  (기준|기간|범위|조건|단위) (을|를|은|는|) (바꿔|변경해) ${PLEASE}, 기준으로 (바꿔|변경해) ${PLEASE}, 기준으로 바꿔서,
  기간 (을|은|), 범위 (를|는|), 끊어 ${PLEASE}, 까 ${PLEASE}, 까 보면, 풀어서, 펼쳐 ${PLEASE}, 펼쳐서, 열어 ${PLEASE},
  확대해 ${PLEASE}, 확대해서, 돌려 (봐|봐줘)`;

const HINTS = [
  filler(
    'again',
    `again, refresh, once more, 1 more time, (update|updated) (that|it|the numbers), 다시, 새로 고침, 새로고침해 ${PLEASE}, 한 번 더, 재조회`,
  ),
  filler(
    'both',
    `both, (for|on|) both (weeks|days|months|hours|periods), (상기|위|위의) (두|2) (항목|가지|개|건), both of (them|those|these), (those|these|the) 2, all 3, 둘 다, 둘이, 둘이 합쳐서, 둘, (두|2) (개|가지|곳|군데) (다|모두|), 두,
    양쪽, 양쪽 다, 셋 다, (세|3) (개|가지|곳) (다|모두)`,
  ),
  filler(
    'return',
    `(go|going|) back to, from (before|earlier), earlier 1, 아까, 아까 (그|그거|본|봤던|보던|거|꺼), 처음 (거|꺼),
    (돌아가서|돌아와서|와서)`,
  ),
  filler(
    'then',
    `(around|about|back|at|by) then, during (it|that), (at|around|in|during|over|for) (that|the same) (time|period|window|range|stretch),
    (the|) same (period|window|range|time frame|dates|days|stretch), that (day|week|month), 그때, 그 (시간|시간대|기간|날|무렵|즈음|사이),
    같은 (기간|시간대|구간)`,
  ),
  filler(
    'back',
    `make (it|that), same (table|question|format|chart|list|breakdown|numbers|deal), likewise, (같은|동일한) (식|형식|방식|포맷|양식) 으로,
    (is|was) (it|that) (any|) different, 1 for, the same way, how bout, similar, 비슷하~, 동일하게, 그래, 그래요, 그런가요, 그런가, 그랬~, 마찬가지~`,
  ),
  filler('everything', 'everything, anything else, 전부 다, 뭐든'),
  filler('back', `the same for, same for, same (q|check|deal) for, repeat (that|it|this|) for`),
  filler(
    'also',
    `(같이|함께) (넣어서|넣어 ${PLEASE}), 끼워 ${PLEASE}, 끼워서, 넣어서, 까지 포함해서, throw in, while you are at it`,
  ),
  filler(
    'pronoun',
    '(on|with) (those|them), on it, whats left, what is left, (그|저) 분들, (is|was|does|did|of|for|about|) (that|this) 1, 1 of (them|those), behind (them|those|that|it), (그|이|저) (것들|애들|놈들|나라들|국가들|IP들|경로들|존들), 저거, 얘들, 걔, 걔들',
  ),
  // "From that" is one term, and still points at the next word in "from that IP".
  filler('that', '(of|for|about|in|from|does|did|is|was) (that|this)'),
  filler(
    'anew',
    '별건데, 별개 (건데|질문), 딴 (건데|얘긴데|질문), (separate|side) (q|1), side question, different q, on another note',
  ),
  filler('which', '뭘'),
  filler('look', 'longer list'),
  filler('sum', 'grand total, (전체|총) 합계, 총합'),
  means({ kind: 'by' }, 'roll~ (it|that|them|) up by'),
  means({ kind: 'notAfter' }, '빼야지, 빼자, 빼고요'),
  afterAnswer(
    { kind: 'notAfter' },
    `(걸러 내|무시하|제끼|숨기) 고 (나면|), (걸러 내|무시해|숨겨) (${PLEASE}|서), 제외하면, 필요 없~`,
  ),
  afterAnswer(
    { kind: 'not' },
    'discount, disregard, never mind about, (dont|do not) (count|include|show|want), not interested in',
  ),
  afterAnswer({ kind: 'breakdown' }, `(구분해|구별해|분리해) (${PLEASE}|서), 구분 지어서, 따로 따로`),
  afterAnswer({ kind: 'rank', direction: 'asc' }, '(낮은|적은|작은) (것|거) 부터'),
  afterAnswer({ kind: 'rank', direction: 'desc' }, '(높은|많은) (것|거) 부터'),
  means({ kind: 'filler', hint: 'also' }, '', '두요'),
  filler('edit', `${REACTIONS}, ${EDITS}`),
  filler(undefined, INTERJECTIONS),
];

const SEEKING = `downloading, calling, 호출하~, 호출해, 요청하~, 요청해, asking for, asked for, looking at, look at, looked at, reading, going after, requesting, fetching, pulling,
  scraping, hitting, landing, going, headed, heading, targeting, probing, poking at, browsing, visiting, trying to (reach|get|access),
  접속하~, 노리~, 두드리~, 찾아가~, 가져가~, 긁어가~, 긁~, 받아가~, 찌르~, 때리~, 몰리~`;

/** Short ways to ask for a part of the last answer, or to set it beside another. */
const REQUESTS = [
  means({ kind: 'seeks' }, SEEKING),
  means({ kind: 'count' }, '(just|only) (the|a) (number|count|total), 숫자만'),
  means({ kind: 'list' }, '(the|their|) names (only|please), 이름만, 이름 좀'),
  means(
    { kind: 'versus' },
    'overlay, (is|was) (that|it|this) (more|less|fewer|better|worse|higher|lower) than, up or down on',
  ),
  means(
    { kind: 'timeZone' },
    'UTC, GMT, KST, JST, PST, PDT, EST, EDT, CET, (Korea|Korean|Seoul|London|UK|Pacific|Eastern) time, (한국|서울) 시간',
  ),
  means({ kind: 'parts', parts: { window: 'last 7 days' } }, '(over|across|for) the (whole|) week'),
  means({ kind: 'parts', parts: { window: 'last 30 days' } }, '(over|across) the (whole|) month, for the whole month'),
  means({ kind: 'switchTo' }, `(바꿔|변경해) ${PLEASE}, 바꿔, 바꿔서, 변경해서`),
  means({ kind: 'count' }, '(건수|개수|갯수) 만 (알려 주셔도|주셔도) (됩니다|돼요)'),
  means({ kind: 'share' }, '전체 (대비|중|에서) (몇 퍼|몇 프로|몇 퍼센트|몇 %|비율|비중)'),
  means({ kind: 'chart' }, 'a (chart|graph) would be (better|nicer|great|good), (차트|그래프) (이미지|그림)'),
  afterAnswer({ kind: 'unanswered' }, 'the 1 before (that|it|)'),
  afterAnswer({ kind: 'rank', direction: 'desc' }, '(제일|가장|젤) (먹~|잡아먹~|차지하~|쓰~)'),
  means({ kind: 'nextDay' }, '(the|) (next|following) day, the day after (that|), (그|) 다음 날, 이튿날'),
  means({ kind: 'more' }, `(show|show me|give me) more, more (rows|please|of them), 더 (보여|뽑아) ${PLEASE}`),
  means(
    { kind: 'unfiltered' },
    `(remove|drop|clear) (the|all|all the) (filter|filters), (no|without) filters, unfiltered, 필터 (다|전부|) (없이|빼고)`,
  ),
  means({ kind: 'all' }, 'all over, all of them'),
  afterAnswer(
    { kind: 'when' },
    `when did (it|that|they|this|those|these) (start|begin|kick off) (happening|), when was the first (1|), (so i can|to) see when (it|they) (started|began),
    (언제|몇 시) 부터 (그랬~|그런|났~|난|나는|늘었~|생긴|시작됐~|시작된|시작했~) (건지|거야|건데|)`,
  ),
  ...[
    ['1m', 'minute', '분'],
    ['1w', 'week', '주'],
    ['1mo', 'month', '달'],
  ].flatMap(([grain = '', en, ko]) => [
    afterAnswer({ kind: 'timeUnit', grain }, `(which|what) ${en}, (어느|무슨) ${ko}`),
    afterAnswer(
      { kind: 'parts', parts: { grain, order: { direction: 'desc' } } },
      `(peak|busiest|biggest|highest|top) ${en}, (제일|가장|젤) (많은|많았던|높은|높았던|몰린) ${ko}`,
    ),
  ]),
  means({ kind: 'count' }, '(just|only) (give me|tell me|) (the|a) (number|count)'),
  afterAnswer({ kind: 'breakdown' }, 'break (it|that|them|those) (down|up)'),
];

export const FOLLOW_UPS: Declaration[] = [...REQUESTS, ...POINTERS, ...WIDENINGS, ...HINTS];
