// The words that join, negate, compare, group and rank. A word that is also in filler.ts may be passed over when no
// rule has a use for it.
import type { Operator } from '#libs/messages';
import type { Sense } from './sense.ts';
import { PLEASE, type Declaration } from './declaration.ts';

const means = (sense: Sense, words: string, suffixes?: string): Declaration => ({ sense, words, suffixes });
/** The words of a test that come before its value, and those that come after it. */
const test = (op: Operator, before: string, after: string): Declaration[] => [
  means({ kind: 'test', op }, before),
  means({ kind: 'testAfter', op }, after),
];

const JOINS = [
  means({ kind: 'and' }, 'and, &, +, plus, as well as, along with, 그리고, 및', '랑, 이랑, 와, 과, 하고'),
  means({ kind: 'or' }, 'or, /, nor, and/or, 또는, 혹은, 아니면', '나, 이나, 거나, 이거나, 되거나, 하거나'),
  means({ kind: 'separator' }, '·'),
  means(
    { kind: 'versus' },
    `vs, vs., versus, (compared|comparing|relative|in comparison) (to|with|against), against, than,
    (compare|compares|stack up) (to|with|against), (up|down) (from|vs), (higher|lower|better|worse) than`,
  ),
  means(
    { kind: 'versusAfter' },
    `대비, 대비해, 대비해서, 보다, (랑|이랑|와|과|하고|에) (비교|비교하~|비해|비해서|비교해 ${PLEASE}),
    (랑|이랑|와|과|하고) (차이|비슷하~|다르~)`,
  ),
  means(
    { kind: 'compare' },
    `compare~, comparison, side by side, difference, 나란히, 비교, 비교하~, 비교해 ${PLEASE}, 차이`,
  ),
];

const NEGATIONS = [
  means(
    { kind: 'not' },
    `not, non, !=, except, except for, excluding, excl, exclude, not (counting|including), other than, besides,
    apart from, but not, minus, without, w/o, no, outside, outside of, ignore, ignoring,
    (leave|leaving|filter|filtering|take|strip) out, hide, skip, omit, (anything|everything|all) but, fails to, dont,
    instead of, rather than, 안`,
  ),
  means(
    { kind: 'notAfter' },
    `빼고, 빼면, 빼서, 뺀, 빼, 빼 ${PLEASE}, 제외, 제외하~, 제외해 ${PLEASE}, 말고, 아닌, 아니고, 아니라, 외, 이외,
    없이, (안|못) (되~|하~|타~|쓰~|받~|걸리~), (되|하|있)지 않~, 안 (해|걸어) (놓은|둔|놨~|뒀~), 않은, 않는, 미적용, 미사용, 거르고, 걸러 ${PLEASE},
    숨겨 ${PLEASE}`,
  ),
  means(
    { kind: 'none' },
    `no, without, w/o, zero, missing, lack~, (not|dont) (have|having|got|use|using|getting) (any|), ^not get,
    ^not get any, without any, not a single, never (had|got)`,
  ),
  means(
    { kind: 'noneAfter' },
    `(하나도|한 개도|1 개도|1 건도|전혀|아예|) 없~, 빠진, 빠져 있는, 비어 있는, 누락, 누락된, 미설정, 미등록, missing,
    not set (up|), unset, not configured, absent, (설정|등록|세팅) (이|) 안 (되~|하~), 안 걸린, 안 걸려 있는`,
  ),
  means({ kind: 'has' }, 'with, has, have, having, ^(with|has|have|having) (a|an), use, uses, using'),
  means(
    { kind: 'hasAfter' },
    `present, 있는, 있음, 걸린, 걸려 있는, 달린, 붙은, (설정|등록|적용) (된|돼 있는|되어 있는), 쓰는, 사용하는,
    사용 중인, set, configured`,
  ),
  means({ kind: 'drop' }, 'drop, remove, clear, forget, lose, get rid of, never mind, regardless of'),
  means(
    { kind: 'dropAfter' },
    `(필터|조건) (은|는|을|를|) (빼고|빼|없이|해제|풀고|지우고|(빼|풀어|지워|없애) ${PLEASE}), 상관없이, 구분 없이`,
  ),
];

const TESTS = [
  ...test(
    'over',
    'over, above, >, (more|greater|higher|bigger|larger|longer|slower) than, exceed~, in excess of',
    '초과, 초과하~, 넘~, 넘게, 넘어가~, 보다 (큰|많은|높은|긴)',
  ),
  ...test(
    'atLeast',
    'at least, >=, ≥, a minimum of, min, minimum, 최소',
    '이상, or (more|higher|above|greater|newer), and (up|above), +',
  ),
  ...test(
    'under',
    'under, below, <, (less|fewer|lower|smaller|shorter|faster) than',
    '미만, 밑, 아래, 보다 (작은|적은|낮은|짧은), (도|) 안 되는',
  ),
  ...test('atMost', 'at most, <=, ≤, no more than', '이하, or (less|fewer|lower|below|older), and (under|below)'),
  ...test(
    'contains',
    'contain~, match~, mention, mentions, mentioning, like, includes',
    '포함, 포함(된|한|하는|되는|돼 있는|되어 있는), 들어간, 들어가는, 들어감, 들어가 있~, 포함됨, in (the|their|its) name, in (them|it)',
  ),
  ...test(
    'startsWith',
    '(start~|begin~) with, (with|) prefix, prefixed (with|), under, below, beneath',
    '시작, 시작(하~|되는), 하위, 하위에, 하위의, 밑, 밑에, 아래, 아래에, 이하, prefix, section, folder, directory, 폴더, 섹션',
  ),
  ...test('endsWith', 'end~ (in|with), (with|) suffix', '끝, 끝나는'),
  means({ kind: 'test', op: 'is' }, '=, ==, equal~ (to|), exactly'),
  means({ kind: 'named' }, 'named, called, 이름이'),
  means({ kind: 'namedAfter' }, '', '라는, 이라는'),
  means(
    { kind: 'state', isOn: true },
    `on, enabled, (turned|switched) on, activated, active, true,
    켜지~, 켜져 있~, 켜진, 켠, 켜짐, 켜 (둔|놓은|놨~|뒀~), enable (돼|되어) 있~, 켜 (놓고|두고) 안 끈, 활성, 활성화, 활성화 (되~|돼 있~|되어 있~|한)`,
  ),
  means(
    { kind: 'state', isOn: false },
    `off, disabled, (turned|switched) off, deactivated, inactive, false,
    꺼지~, 꺼져 있~, 꺼진, 끈, 꺼짐, 꺼 (둔|놓은|놨~|뒀~), 비활성, 비활성화, 비활성화 (되~|돼 있~|되어 있~|한)`,
  ),
  means(
    { kind: 'whether' },
    `status, state, setting, settings, value, config, configuration, on or off, on/off, or not,
    enabled or (not|disabled), 여부, 유무, 상태, 설정, 설정값, 값, 현황, (적용|설정|사용|활성화) (여부|현황|상태)`,
  ),
];

/** Where to look, and how to group, count and show. */
const ARRANGEMENTS = [
  means({ kind: 'all' }, 'all, all of, every, any, entire, whole, 전체, 모든, 전, 전부, 모두'),
  means(
    { kind: 'everywhere' },
    `everywhere, anywhere, (account|fleet) wide, the fleet, (whole|entire) (account|fleet),
    across the (account|fleet|board), (on|for) (the|our) account, across everything, 계정 전체, 전체 계정, 전사, 어디든, 어디에든`,
  ),
  means(
    { kind: 'by' },
    `by, per, each, for each,
    (group~|split~|broken down|break (it|that|this|them|) down|broken out|break (it|that|) out|slice~|breakdown)
    (it|that|them|) (by|per),
    각`,
  ),
  means(
    { kind: 'byAfter' },
    `별, 별로, 별루, 마다, 단위, 단위로, 기준으로, wise,
    (별로|로|으로) (묶어|묶어서|나눠|나눠서|쪼개|쪼개서|그룹핑|(묶어|나눠|쪼개) ${PLEASE})`,
  ),
  means(
    { kind: 'breakdown' },
    `breakdown, break down, distribution, split, mix, spread, 분포, 분포도, 구성비, 각각, 따로, separately,
    respectively`,
  ),
  means(
    { kind: 'share' },
    `share, shares, percent, percentage, percentages, pct, %, proportion, fraction, portion, ratio, rate, how much of,
    adoption, (얼마나|어느 정도) 차지하~, 비율, 비중, 점유율, 퍼센트, 몇 (퍼|프로|퍼센트|%), 율, 률`,
  ),
  means(
    { kind: 'count' },
    `how many, number of, count, counts, tally, # of, num, (unique|distinct|different), 고유, 유니크, totals,
    몇 (개|건|번|회|곳|군데|개나|건이나|번이나), 개수, 갯수, 건수, 횟수, 수, 숫자, 카운트`,
  ),
  means({ kind: 'distinct' }, 'unique, distinct, 고유, 유니크'),
  means({ kind: 'etc' }, 'etc, and so on, and the like, 등, 등등, 이런 거, 같은 거'),
  means(
    { kind: 'list' },
    `(as a|) list, list them, which ones, what are they, name them, 목록, 리스트, 리스트업, 명단`,
  ),
  means({ kind: 'where' }, 'where, 어디, 어디 어디, 어디서, 어딘지, 어딘가요, 어딨어'),
  means({ kind: 'when' }, 'when, what date, 언제, 언젠지, 언제까지, 며칠, 날짜'),
  means({ kind: 'unanswered' }, 'to use, (has|have|had|need|needs|got) to, the (biggest|worst|other) 1'),
  means({ kind: 'chart' }, '(graph|chart|plot) (it|that|this|), visualize, 그래프, 차트'),
];

const RANKINGS = [
  means(
    { kind: 'top' },
    'top, ranking, rank~, leaderboard, leading, 상위, 탑, 톱, 순위, 랭킹, 순위 매겨 (줘|주세요|봐)',
  ),
  means({ kind: 'first' }, 'first, limit, 처음'),
  means({ kind: 'sorted' }, '(sort~|order~|rank~) (it|them|that|) by, in order of'),
  means({ kind: 'sortedAfter' }, '기준, 기준으로, 순, 순으로, 순서로, 순서대로'),
  means(
    { kind: 'rank', direction: 'desc' },
    `most, the most, highest, heaviest, busiest, noisiest, chattiest, loudest, hottest, greatest, descending, desc,
    most (common|frequent|frequently|often|popular|active), (highest|most) first, a lot of, lots of,
    which is (bigger|higher|more), high, (제일|가장|젤|) (많은|많이|높은|잦은|자주), (제일|가장|젤) (많~|높~|몰리~), 더 (많~|높~), 최다, 내림차순,
    주요, 인기, 많은 (거|것|곳|데|애들)`,
  ),
  means(
    { kind: 'rank', direction: 'asc' },
    `least, the least, lowest, fewest, quietest, bottom, ascending, asc, least (common|frequent|popular|active),
    (lowest|least|smallest) first, (제일|가장|젤|) (적은|적게|낮은|한가한|한산한), (제일|가장|젤) (적~|낮~), 최저,
    오름차순, 하위`,
  ),
  means(
    { kind: 'rank', direction: 'desc', of: 'moment' },
    'peak, peaked, max, maximum, 피크, 최대, 최고, 최고점, 최고치, 정점',
  ),
  means(
    { kind: 'rank', direction: 'desc', of: 'size' },
    'biggest, largest, (제일|가장|젤|) 큰, (제일|가장|젤) (크~|커)',
  ),
  means({ kind: 'rank', direction: 'asc', of: 'size' }, 'smallest, (제일|가장|젤|) 작은'),
  means(
    { kind: 'rank', direction: 'desc', of: 'badness' },
    'worst, poorest, (제일|가장|젤|) (나쁜|심한|안 좋은), 최악',
  ),
  means({ kind: 'rank', direction: 'asc', of: 'badness' }, 'best, (제일|가장|젤) 좋은'),
  means(
    { kind: 'rank', direction: 'desc', of: 'time' },
    'last, latest, newest, most recent, most recently, newest first, 마지막, 마지막으로, 최신, (가장|제일) 최근',
  ),
  means({ kind: 'rank', direction: 'asc', of: 'time' }, 'oldest, earliest, oldest first, (제일|가장|) 오래된'),
  means({ kind: 'growth' }, 'change, delta, up or down, movers, 증감, 증감률, 변화, 변화량, 변동'),
  means(
    { kind: 'growth', direction: 'desc' },
    `grow~, grew, grown, growth, increase~, (go|gone|went|going) up, rose, 올라갔~, 늘었~, 늘고 있~, 늘어나~, 증가,
    증가하~, 증가율, 오른, 올랐~`,
  ),
  means(
    { kind: 'growth', direction: 'asc' },
    `decrease~, dropped, fell, fallen, (go|gone|went|going) down, shrank, declined, 줄었~, 줄어들~, 감소, 감소하~,
    떨어지~`,
  ),
];

const UNITS = [
  means({ kind: 'timeUnit', grain: '1h' }, 'hour, hours, what time, (what|) time of (the|) day, 시간대, 몇 시'),
  means({ kind: 'timeUnit', grain: '1d' }, 'day, days, 날, 날짜, 며칠'),
  means(
    { kind: 'unit', unit: 'bytes' },
    `(몇|how many|in) (GB|GBs|TB|TBs|MB|gigs|gigabytes|terabytes|기가|테라|메가),
    (GB|TB|MB) (로|으로|served|transferred), 기가로, ^TB, total GB, gigabytes, terabytes`,
  ),
  means({ kind: 'unit', unit: 'ms' }, '(몇|how many|in) (ms|milliseconds|seconds|초)'),
];

const STATISTICS = [
  means({ kind: 'statistic' }, 'average, avg, on average, 평균'),
  means({ kind: 'statistic', rank: 50 }, 'p50, median, 중앙값, 중간값'),
  ...[75, 90, 95, 99].map((rank) => means({ kind: 'statistic', rank }, `p${rank}`)),
];

const DO = means({ kind: 'do' }, `(정리|) 해 ${PLEASE}, 해, 정리`);

export const MARKERS: Declaration[] = [
  ...JOINS,
  ...NEGATIONS,
  ...TESTS,
  ...ARRANGEMENTS,
  ...RANKINGS,
  ...UNITS,
  ...STATISTICS,
  DO,
];
