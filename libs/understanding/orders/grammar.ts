// The words of an order that belong to no source. What is not here is unknown, and an unknown word stops an order. So
// the words that ask, report, deny or suppose ("did", "not", "if", "했어", "하지 마") are left out on purpose.
import { expandPhrases } from '../terms/lexicon.ts';
import { MANNERS } from '../vocabulary/filler.ts';
import { vocabulary } from '../vocabulary/index.ts';
import type { OrderVocabulary } from '../phrasing/order-words.ts';

const WEEKDAY = '(monday|tuesday|wednesday|thursday|friday|saturday|sunday|mon|tue|wed|thu|fri|sat|sun)';
const THING = '(one|row|entry|offender|talker|guy)';
const numbered = (concept: string, lists: string[]): OrderVocabulary =>
  Object.fromEntries(lists.map((list, at) => [`${concept}=${at + 1}`, list]));

/** The polite phrases of a question, which do for an order too. */
function polite(concept: string): string {
  const isPolite = (meaning: string): boolean => meaning.replace(/ (?:polite|pause)$/, '') === concept;
  return expandPhrases(vocabulary)
    .flatMap(([phrase, meaning]) => (isPolite(meaning) && !/[{.?!]/.test(phrase) ? phrase : []))
    .join();
}

export const POLITENESS: OrderVocabulary = {
  manner: [
    MANNERS,
    polite('greeting'),
    polite('polite'),
    polite('thanks'),
    'team, folks, guys, buddy, mate, dude, bro, man',
  ].join(),
  want: polite('want'),
  request: polite('request'),
};

export const VERBS: OrderVocabulary = {
  create: `create, add, (make|mkae) (me|us|) (a|an), spin up, provision, register, insert, generate, set up, publish, whip up, stand up,
    issue (a|an|me), 생성, 추가, 등록, 신설, 개설, 만들어, 만들어서, 만들자, 만들, 넣어, 넣자, 박아`,
  'create request': '(파|따) (줘|주세요|줄래|주실래요)',
  change: `change, update, edit, modify, switch, swap, swap out, replace, move, migrate, cut over, fail over, fail, flip, correct, swing,
    변경, 수정, 교체, 전환, 업데이트, 이전, 이관, 절체, 바꿔, 바꿔 봐, 바꾸자, 바꾸고, 바꿀게, 옮겨, 옮기자, 돌려, 돌리자, 고쳐, 갈아, 갈아 끼워, 치환, 바꾸죠, 완화`,
  set: `set, put, apply, configure, make, turn, use, (do|run) a, throw, slap, stick,
    (설정|세팅|셋팅|지정) (좀|) (해|하자|부탁|요청), 적용, 걸어, 걸어 봐, 걸자, 걸죠, 겁시다, 태워, 걸고, 맞춰, 맞추자, 잡아, 때려, 먹여, 띄워, 뜨게, 가자, 갑시다, 통일`,
  raise:
    'raise, bump, bump up, increase, upgrade, bring up, tighten, 올려, 올리자, 올리죠, 올립시다, 올리고, 늘려, 늘리자, 높여, 상향',
  lower:
    'lower, reduce, decrease, drop, shorten, cut, downgrade, 내려, 내리자, 내리죠, 낮춰, 낮추자, 줄여, 줄이자, 줄이고, 하향',
  delete: `delete, remove, erase, destroy, kill, nuke, wipe, zap, get rid of, blow away, tear down, take down, decommission, rm,
    삭제, 제거, 지워, 지우자, 없애, 날려, 날리자, 밀어, 빼`,
  'switch=on': `enable, activate, engage, (turn|switch|flip|put|toggle) (back|) on, re-enable, fire up, kick on,
    돌입, 시작 (해|하자),    켜, 켜 봐, 켜자, 켜죠, 켭시다, 켜기, 키자, 켜고, 켜서, 키고, 활성화, 발동, 가동`,
  'switch=off': `disable, deactivate, (turn|switch|flip|shut|toggle|take) (back|) off, stand down (from|), exit, end,
    꺼, 꺼 봐, 끄자, 끄죠, 끕시다, 끄기, 중지, 중단, 끄고, 꺼서, 비활성화, 해제, 풀어, 종료`,
  /** Says nothing without an "off" or an "out of". */
  take: 'take',
  fix: 'fix, mend',
  halt: 'stop',
  /** No recipe has these, but they show that a message is an order. */
  operate: `drain, replay, trim, restart, reboot, scale, deploy, pause, unpause, resume, renew, reissue, issue, promote, requeue,
    terminate, detach, enforce, crank, evacuate, 끊어, 떼, 잠가, 배포 (해|하자|부탁), close, lock, unlock, transfer, split, shift, give, grant, revoke, rotate, roll, kick off, hide, strip, bind,
    멈춰, 되돌려, 발급, 재발급, 폐기, 달아, 나눠, 닫아, 열어, 재시작, 재배포, 재처리, 연장, 부여, 회수, 살려`,
};

export const GRAMMAR: OrderVocabulary = {
  /** Asks for something to be done. A question mark may follow it. */
  request: `please, pls, plz, plx, plss, kindly, (can|could|would|will|cud) (you|u|ya|someone|somebody|anyone), lets,
    (can|could) we, go ahead and, (i|we|) (need|want|would like|d like) (you|) to, (i|we|) (gotta|have to), time to,
    (would|do) you mind, (any chance|is there any way) (you|we) (can|could), would you be (able|so kind as) to,
    (would it be|is it) possible to, (can|could) you help (me|us|),
    줘, 줘라, 줘 봐, 주라, 주삼, 주셈, 주세 (요|여|용|염), 주십 (시오|쇼), 줄래, 주실래, 주시 (겠어요|겠습니까|죠|길|겠어),
    (주시면|주면) (감사하겠습니다|감사|좋겠어요|좋겠습니다|됩니다|돼요|돼|고맙겠습니다|감사드리겠습니다), (주시기|) 바랍니다, 바람, 해라, 해 봐, 할래,
    (줄|주실) 수 (있어|있나|있을까|있으세요|있으실까|있으신가), 부탁 (좀|) (해|합니다|드려|드립니다|드릴게|드리겠습니다|드려도 될까|),
    요청 (드립니다|드려|합니다), 요망, 요청 (이요|입니다), 부탁 (이요|드림), 플리즈, 해야 (돼|해|함|합니다|됩니다|겠다|겠어|겠네|할 (것|거) 같아), 하죠, 하시죠, 하자, 합시다, 하세요, -야 (돼|해|함|됨|합니다|됩니다|겠다|겠어), -(둬|두자|놔|놓자|버려|버리자)`,
  /** Asks for a thing, which may as well be an answer. */
  want: `(i|we|) (need|want|would like|d like), (can|could|may) (i|we) (please|) (get|have), 필요 (해|합니다|함), 좀, 쫌`,
  urge: `now, right (now|away), rn, asap, immediately, quick, quickly, real quick, fast, urgent, urgently, stat, hurry,
    ^GO, go go, go go go, go ahead, do it, thanks, thank you, thx, ty, tia, cheers, thanks (a lot|so much|in advance),
    ㄱ, ㄱㄱ, 고고, ㅂㅌ, ㅃㄹ, 빨리, 얼른, 당장, 즉시, 바로, 긴급, 긴급히, 급 (해|함|합니다|한데|해서|하게|히), 급, 후딱`,
  'set urge before=target': '(should|must|needs to|has to|ought to) (now|) (be|become|point (to|at)) (set to|on|)',
  /** Says nothing, wherever it stands. */
  filler: `just, only, simply, for (me|us), for now, again, back, up, right, straight, completely, entirely, outright, altogether, (that|) we (own|have|manage), existing, current, following, the next, all the way, at once, gimme, (set|make) (that|it) up,
    if (possible|you can), when you (get|have) a (chance|sec|second|minute|moment), no rush, from now on, going forward,
    -(은|는|이|가|을|를|의|만|들|요|여|용|이요|씩|짜리|쪽|거|것|건|걸), -해, 해, 하고, 해서, 시켜, 처리, 조치, 진행, 실행, 반영, 지금, 일단, 우선, 그냥, 그럼,
    그러면, 이제, 한 번, 다시, 혹시, 제발, 앞으로, (오늘|지금|이제) 부터, 정도, 딱, 아예, 완전, 완전히, 쪽, 둬, 놔, 버려, 죄송 (한데|하지만|합니다),
    바쁘시겠지만, 가능하면, 시간 되실 때, 감사 (합니다|해요|드립니다|), 고마워, 고맙습니다, 안녕하세요, 수고하세요, ㄱㅅ, ㅇㅇ, ㅇㅋ, 오케이,
    거, 것, 건, 걸, 것들, 하나, 한 개, 한 줄, 기존, 현재, 무조건, -이고, -되게, 되게, 되도록, -하게, 가능할까요, 앗, 넵, 네, 응, 아, 헐, 음, 좋아, 저기, 우리, 저희`,
  /** Says nothing before or after an order. Inside one, "us" or "hello" may be a name. */
  manner: `hi, hey, hello, yo, (hi|hey|hello) (there|team|all|bot|folks|guys), good (morning|afternoon), morning, team, bot,
    opsgate, ok, okay, k, alright, yeah, yep, yes, yup, sure, fine, cool, great, so, then, well, oh, ah, um, hmm, ugh, eek, lol,
    omg, wtf, btw, go, cc, yikes, welp, meh, damn, argh, right, heads up, make it so, make it happen, quick one, to be safe, for a start`,
  also: 'also, too, as well, same, (do the|) same (thing|) (for|on|with), repeat (for|on), (in the|) same folder, -도, 똑같이, 마찬가지로, 같은 걸로, 동일하게, 추가로',
  correction: `actually, sorry, oops, whoops, typo, my bad, (i|) meant, instead, rather, (no|) wait, (no|nope) (i|) meant, i mean, correction, wrong (one|ip|zone), scratch that, change of plan, (on|) second thought,
    아니다, 아니, 아뇨, 정정, 아 맞다, 아 참, 오타, 죄송, 미안, 잘못 (썼|적었|말했) (어|네|다|음)`,
  article: 'the, a, an, (me|us) (a|an), our, my, its, their',
  new: 'new, another, fresh, 새, 새로, 새로운, 신규,',
  all: 'all, all of, every, everything, anything, any, each, whole, entire, 전체, 전부, 모든, 모두, 다, 싹, 통째, 몽땅, 일괄',
  and: 'and, &, +, plus, or, -(랑|이랑|와|과), 및, 그리고',
  pause: ':, =, /, —, –, ·, •, …',
  stop: '., !, ;, 。',
  query: '?',
  /** What is made in a chat, a tracker or a watch, whatever it is about. */
  elsewhere: `issue for, (an|github) issue, ticket, report, summary, table, chart, graph, note, doc, draft, reminder, watch, recipe, csv,
    overview, rundown, breakdown, status, details, history, count, query, queries, sql, to (find|see|check|show|count), 쿼리,
    이슈, 티켓, 리포트, 보고서, 요약, 표, 차트, 그래프, 문서, 초안, 레시피, 현황, 상태, 이력, 내역`,
  /** Asks for a change only in an order that allows it, as in "can /jobs go to /careers?". */
  modal: 'can, could',
  /** These stop an order as an unknown word does, and are never taken for a name. Some only begin with a verb of change. */
  stray: `is, are, was, were, did, does, do, dont, has, have, should, would, will, no, never, maybe, if, unless, when, except, but,
    yet, already, yesterday, soon, here, somewhere, anyway, why, what, which, who, how, other, us, me,
    fyi, 참고로, put together, make sure, take a look, (update|send|give) (me|us), lets encrypt, make (me|us|) a (list|table|chart|report)`,

  that: `it, that, this, that one, this one, him, this guy, that guy,
    그, 그거, 그것, 그걸, 이거, 이것, 이걸, 이, 요거, 저거, 저, 해당, 걔, 얘, 쟤, 이 놈, 그 놈, 저 놈`,
  those: 'them, em, those, these, (those|these) (ones|guys), 걔네, 얘네, 쟤네, 그것들, 이것들, 이놈들, 그놈들',
  there: 'there, (that|this|the same) (zone|site|domain|host), 거기, 여기, (그|이|해당) (존|도메인|사이트|호스트)',
  ...numbered('row', [
    `(top|first|1 st|worst|biggest) ${THING}, # 1, number (one|1), 1 (등|위|번), 일등, 첫 번째, 맨 위 (에|) (꺼|거|것|), 제일 위 (에|) (꺼|거|것|)`,
    `(second|2 nd) ${THING}, # 2, number (two|2), 2 (등|위|번), 두 번째`,
    `(third|3 rd) ${THING}, # 3, number (three|3), 3 (등|위|번), 세 번째`,
  ]),
  top: 'top, first, 상위, 위에, 위에서, 위',
  'both=3': 'all three, 셋 다, 세 개 다',
  'both=2': 'both, both of, 둘 다, 두 개 다, 양쪽',

  'before=on':
    'on, in, across, against, in front of, inside, within, (that|) (hitting|hits|accessing|reaching), from (hitting|accessing|reaching)',
  'before=at': 'at',
  'before=for': 'for, for (about|like|around), but (just|only) for, duration',
  'before=from': 'from, frm, over from, (coming|originating) from, currently, out from',
  'before=to': 'to, to be, into, onto, over to, down to',
  'before=target': `→, (pointing|pointed|that points|which points|resolving) (to|at), value, content, target, targeting, destination,
    값, 대상, 타겟, 타깃, 내용, 목적지, 도착지`,
  'before=with': 'with, of, w /, using, as, via, containing, matching, (that|) contains, that has, having',
  'before=under': 'under, (everything|anything|all) below, beneath, (starting|beginning|that starts) with',
  'before=called': 'named, called, (with|) (the|) name, (name|call) it, 이름',
  'before=former': 'instead of, rather than, not',
  'after=on': '-(에|에다|에다가|엔|한테), 에 (대해|대해서|대한|있는), 대상으로',
  'after=from':
    '-(에서|에선|발|로부터), (에서|서) (오는|들어오는), 쓰는, 쓰던, 사용하는, 가리키는, 바라보는, 보는, -로 (된|돼 있는|되어 있는)',
  'after=with': '들어간, 들어가는, 포함, 포함된, 포함한, 포함하는, 붙은, 달린',
  'after=for': '동안, -간',
  'after=target': '-(로|으로|루), 값으로',
  'after=under':
    '(밑|아래|하위|이하 경로) (으로|로|에|), and (everything|) (below|under|beneath) it, and below, recursively, -(로|으로) 시작하는',
  'after=called': '-(라는|이라는) (이름으로|이름의|), 이름으로',
  'after=former': '말고, 대신, 대신에, -(이|가|) (아니고|아니라), 아니고, 아니라',

  ...numbered('number', [
    'one, 한',
    'two, 두, (a|) couple (of|)',
    'three, 세',
    'four',
    'five, 다섯',
    'six, 여섯',
    'seven',
    'eight',
    'nine',
    'ten, 열',
  ]),
  'unit=1': 's, sec, secs, second, seconds, 초',
  'unit=60': 'm, min, mins, minute, minutes, 분',
  'unit=3600': 'h, hr, hrs, hour, hours, 시간',
  'unit=86400': 'd, day, days, 일',
  'unit=604800': 'w, wk, wks, week, weeks, 주, 주일',
  'unit=2592000': 'month, months, 달, 개월',
  'span=600': '십 분',
  'span=1800': 'half (an|) hour, 삼십 분',
  'span=3600': '(the|) next hour',
  'span=14400': '네 시간',
  'span=86400': '하루',
  'span=172800': '이틀',
  'span=259200': '사흘',
  'span=604800': '일주일',
  half: 'and a half, 반',
  per: 'per, -당',
  'per unit=1': 'rps, qps',
  'per unit=60': 'rpm',
  counter: 'r, req, reqs, hits, times, calls, attempts, tries, 회, 번, 개',
  oclock: 'am, pm, o clock, 시',
  afterwards: '뒤, 후, 이후, 있다가',
  forever:
    'permanently, permanent, forever, for good, indefinitely, perma, no expiry, 영구, 영구히, 영구적으로, 무기한, 영원히',
  awhile: `temporarily, temporary, temp, briefly, for a (bit|while|little while|sec|moment),
    임시, 임시라서, 잠깐, 잠시, 당분간, 일시적으로`,
  later: `tomorrow, tmrw, tonight, later, today, midnight, noon, eod, overnight, (this|next|) ${WEEKDAY}, weekend, next (week|month),
    (this|tomorrow|${WEEKDAY.slice(1, -1)}) (morning|afternoon|evening|night), every (day|night|morning|hour|week), daily, nightly,
    utc, kst, starting, schedule, after (the|) (deploy|release|launch|migration|maintenance|sale|event|lunch),
    내일, 모레, 오늘, 밤, 새벽, 아침, 오전, 오후, 저녁, 자정, 정오, 주말, (다음|이번) (주|달), (월|화|수|목|금|토|일) 요일, 이따, 이따가, 나중,
    매일, 매주, 예약, -부터, (배포|점검|이벤트|행사) (끝나면|끝나고|후)`,
  until: 'until, till, til, (the|) rest of the (day|week|night), -까지',
};
