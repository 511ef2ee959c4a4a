// The words that can be left out of any question without changing its answer. A word that could narrow a question, or
// turn it into an order, is not filler.
import { LIGHT_VERBS } from './light-verbs.ts';
import type { Hint } from './sense.ts';
import { PLEASE, type Declaration } from './declaration.ts';

const filler = (hint: Hint | undefined, words: string, suffixes?: string): Declaration => ({
  sense: { kind: 'filler', hint },
  words,
  suffixes,
});

/** Words that make a question. */
const QUESTIONS = `?, what, whats, which, how, hows, how much, how often, whether, if, any, anything, what about,
  how about, what kind of, what kinds of, do we, did we, does, did, are there, is there, do you know, y/n, yes or no, on or off, 
  (i am|i|) (wondering|wonder|curious), has anyone, did (someone|anyone), any idea, how (do|can) i (see|find|check), 몇 (갠지|갠데|갠가), 몇 (회로|번으로|건으로|개로), 뭐, 뭐뭐, 뭔데, 뭔지, 뭔가요, 뭘, 뭐가,
  무엇, 무슨, 어떤, 어느, 어떻게, 어때, 어때요, 어땠~, 어떤지, 어떤가요, 어떠~, 어케, 머, 뭘로, 뭐로, 뭐냐, 뭐야,
  얼마, 얼마나, 얼만지, 얼만큼, 얼만데, 어떰, 뭐임, 몇, 몇 분, 많~, 아니지, 아니죠, 아닌가요, 어느 정도, 어느 수준, 궁금,
  궁금하~, 있나, 있나요, 있어, 있어요, 있음, 있는지, 있을까요, 맞~, 여부, 없나, 없나요, 없어, 없어요, 없지, 없죠,
  없었~, 없는지`;

/** Ways to say "show me". */
const LOOKS = `show~, show (me|us), list, listing, give me, get me, gimme, tell me, let me (know|see), see, view,
  display, print, dump, pull, pull up, fetch, find, find out, look, look (up|at|for), look (it|that|this) up, mind (pulling|checking|grabbing), (i|we) (am|are|) after,
  (i|) forgot (what|which|whether), (i am|i|) not sure (if|whether|what), where are we (at|) (on|with), (just|) (want|wanted) to (double check|check|confirm|see|know), lookup, take a look at, check,
  checking, double check, verify, confirm, search, search for, grab, send me, summarize, summary, overview, report,
  know, (i|we|) (want|need|would like|like) to (see|know|check), (can|could|may|might) (i|we) (get|have|see), grep, tail, graph, chart,
  plot, table, visualize, zoom in (on|to|), drill (down|in|into), narrow (it|that|) (down|) to,
  filter (it|that|) (to|on|for|by), focus on, widen (it|that|) to, go back, meant, group, 나눠서, 묶어서, 모아서,
  a copy of, would (like|love) (to see|to know|), 그대로 복사해 ${PLEASE}, 복사하게,
  (찾고|보고|확인하고) 있~, (찾는|보는) 중인데, 알아봐 ${PLEASE},
  paste, where (can|do) i (see|find), 볼게요, 보고자 합니다, share with me, bring up, open,
  pull (that|it|this|the request) up, 늘려서, 넓혀서, 좁혀서, 봐서,
  (보여|알려|뽑아|찾아|그려|가져와|띄워|불러와|추려|골라|모아|세어|세|알아|살펴|읽어|말해|늘려|넓혀|좁혀) ${PLEASE},
  (묶어|나눠|쪼개) ${PLEASE}, 보여, 알려, 뽑아, 봐, 봐 ${PLEASE}, 보자, 볼래, 봅시다, 볼까, 보면, 보기,
  (export|덤프|추출|조회|확인|체크|검색|집계|파악|공유|출력|요약|나열|리스트업|정렬|필터|필터링)
  (|하~|해 ${PLEASE}|가능하~|가능), 점검 (하~|해 ${PLEASE}|좀),
  (표로|목록으로|리스트로) 정리 (|해서|해 ${PLEASE}), (볼|알|받을|받아 볼|뽑을|확인할|조회할) 수 있~,
  (보고|알고|확인하고|받고) 싶~, 표, 그래프, 차트, 통계, 내역, 이력, 현황`;

/** Courtesies and interjections. */
const REQUESTS = `please, pls, plz, kindly, (can|could|would|will|might) (you|someone), (would|do) you mind, 1 number, thanks, thank you, thx, ty, sorry,
  sry, actually, lovely, for reference, if you (can|could), whenever you can, no rush, 다름이 아니라, 질문, 문의,
  문의 드립니다, 여쭤 (봐요|봅니다), 가능할까요, 가능한가요, 가능해요, 가능, 될까요, 되나요, 되겠습니까, 주시겠습니까, 주시겠어요, 보이시나요, 싶어요, 급하게, 후딱,
  얼른, 잠시, 잠깐만, 바쁘신데, 바쁘시겠지만, 번거로우시겠지만, 그런데, 확인차, 숫자만, just the number, tho, though,
  ta, cheers, lol, fyi, even, really, mostly, mainly, anyway, is fine, is enough, will do, 때, 일 때,
  (이면|면) (돼요|됩니다|돼|충분해요), if (possible|you can), for me, for us, make (it|that), 주로, 대체로,
  도대체, 대체, 이제, 둘 다, 셋 다, 세 개 다, 얘, 쟤, 이런 거, 같은 거, 등, 등등, 뭐 있~, i meant, i mean, btw,
  quick question, quick q, quick, quickly, real quick, asap, urgent, by any chance, any chance (you|we|i) (can|could), 한눈에, 수 있으실까요, 가능하신지요, 아는 (사람|분), out of curiosity,
  when you get a chance, opsgate, 좀, 줘, 줘봐, 줘요, 주세요, 줄래, 주실 수 있~, 바랍니다, 부탁, 요청 (드립니다|드려요|드릴게요|합니다), (회신|송부|전달) (|바랍니다|부탁), 보세,
  (것|거) (같은데|같아서|같아요), 그러는데, 한 번에,
  부탁 (해|해요|합니다|드립니다|드려요|드릴게요|드림), 필요 (해|해요|합니다|한데), 혹시, 한번, 그냥, 일단, 우선, 먼저,
  빨리, 바로, 잠깐, 간단히, 간단하게, 자세히, 안녕하세요, 감사, 감사합니다, 감사해요, 고마워, 고마워요, 죄송,
  죄송 (해요|합니다|한데|하지만), 아, 았, 엇, 었, 헐, 음, 오, 어, 참, 맞다, 아니, 아니다, 아뇨, 네, 넵, 오케이, ㅇㅋ,
  need the, so far, please and thank you, if you do not mind, 여쭤봐도, 여쭤봐도 될까요, 궁금해서요,
  급함, 급해요, 근데, 저기, 고고`;

/** Prepositions, and the Korean nouns that do their work, such as 중 (among). */
const PLACES = `as, in, on, at, for, to, of, across, from, into, within, inside, over, during, against, via, through,
  among, about, regarding, under, 하위에, 하위의, 쪽, related, 관련, 대상으로, 대한, 대해, 대해서, 중, 중에, 중에는, 중엔, 중이야,
  중에서, 가운데, 내, 안에, 안의`;

const BEING = `is, are, r, was, were, be, been, being, :, set to, that (is|are), which (is|are), comes from,
  come from, came from`;

/** Pronouns, and nouns as empty as they are, such as 것 (thing). */
const PRONOUNS = `ours, we, us, i, me, you, its, their, they, that, there, here, it, one, anyone, anybody, someone,
  somebody, something, some, either, both, 우리, 저희, 제, 제가, 내가, 나, 거, 것, 걸, 건, 게, 곳, 데, 애, 애들, 놈, 놈들, 분들, 분이, 분은,
  녀석, 적, 적 (이|은|) 있~, 부분, 경우`;

const AUXILIARIES = 'do, whose, have, has, had, having, ^(with|has|have|having) (a|an), by, with, but, like, filter';

/** Words of amount and manner. "All" and "only" are hints too. */
const ADVERBS = `all, all of, every, everything, whatever, entire, whole, full, complete, overall, amount, volume, still, yet,
  already, currently, at the moment, atm, again, exactly, roughly, approximately, approx, ballpark, about,
  around, at all, ever, at (any|some) (point|time), thru, in order, etc, times, only, specifically, 총, 전부, 전체,
  모두, 모든, 다, 싹, 쭉, 대충, 대략, 정확히, 약, 정도, 쯤, 다시, 아직, 아직도, 여전히, 현재, 계속, 자꾸, 이미, 벌써,
  실제로, 제대로, 잘, 그대로, 전반적으로, 대강, 얼추, 기준, 기준으로, 순, 순으로, 순서대로, 순서로, 순서, 포함, 포함해서`;

/** Nouns that name the answer or the account, and not a part of either. */
const NOUNS = `status, state, value, cloudflare, cf, account, dashboard,
  subnet, cidr, figure, thingy, 대역, 정보, 내용, 상황, 결과, 자료, 수치, 데이터, 지표, 상세, 상태, 값, 기록, 클플,
  클라우드플레어, 클라우드 플래어, 계정, 대시보드, ~, …, –, —, ", [, ]`;

/** What Korean attaches to a noun: case markers, and forms of "to be" and "to do". */
const PARTICLES = `은, 는, 이, 가, 을, 를, 의, 에, 에는, 엔, 서, 로는, 으로는,
  로부터, 으로부터, 에게, 한테, 들, 까지, 씩, 짜리, 치, 어치, 대로, 상, 발, 량, 요, 이요, 야, 이야, 임, 인,
  인지, 인가, 인가요, 인데, 이고, 이면서, 이지, 지, 죠, 이죠, 예요, 에요, 이에요, 입니다, 입니까, 냐, 이냐, 니,
  일까요, 나, 이나, 랑, 이랑, 하고, 꺼, 껀, 만큼, 간, 라, 이라, 인거, 인건, 일까, 일지, 인가여, 긴, 기는, 이었~,
  였~, 한, 하는, 하던, 했~, 함, 하고 있~, 하나, 하나요, 하니, 하는지, 당하~`;

export const FILLER: Declaration[] = [
  filler('question', QUESTIONS),
  filler('which', 'what, whats, which, any, anything, 뭐, 뭐뭐, 뭐가, 무슨, 어떤, 어느'),
  filler('all', 'all, every, everything, both, 다, 전부, 모두'),
  filler('look', LOOKS),
  filler('place', PLACES),
  filler('is', BEING),
  filler('wish', '(so|) (i|we|) need, i (want|would like), a, an'),
  filler(
    'sum',
    `total, in total, altogether, combined, together, sum, add~ up, 합계, 합쳐서, 합치면, 합산, 합산해서, 둘이 합쳐서,
    다 합쳐서`,
  ),
  filler('it', 'it, its, they, their, there'),
  filler('that', 'that, this, 그, 저, 해당'),
  filler('from', 'from'),
  filler('at', '', '에서, 에서는, 에선, 에서의'),
  filler('to', '', '로, 으로, 로의'),
  filler('past', 'was, were, used to be'),
  filler('now', 'current'),
  filler('new', '새로'),
  filler('noun', 'account, dashboard, report, 계정, 대시보드, 결과, 정보, 문의, 질문, 검색, 조회, 공유, 확인'),
  filler('usual', 'typically, usually, normally, 보통, 평소, 평소엔'),
  filler('left', 'left, remaining, 남았~, 남음, 남아'),
  filler('setup', 'setting, settings, config, configuration, configured, set up, on or off, 설정, 설정값, 세팅'),
  filler('the', 'the, our, my'),
  filler(
    'vague',
    'stuff, things, info, information, details, detail, data, numbers, figures, stats, statistics, metrics, results',
  ),
  filler('also', 'also, too, as well, include, including, incl, add, 같이, 함께, 추가로, 포함, 포함해서, 또', '도'),
  filler('only', 'only, just, (the|) ones, 오직', '만'),
  filler(
    'back',
    `(the|) same (thing|again|day|period|window|range|search|query|question|view|), (on|for|) both, 둘 다, instead,
    what about, how about, 그럼, 그러면, 똑같이, 같은 (거|걸로|조건으로|기준으로), 이번엔, 이번에는, 아까, 마찬가지로`,
  ),
  filler(
    'pronoun',
    `them, those, these,
    (of|for|about|in|from|do|does|did|is|was|make|split|graph|chart|plot|show|compare|see) (it|that|this), 그중,
    그 중, 이 중, 그거, 이거, 그것, 거기, 여기, 얘네, 걔네, (this|that) list, (이|그|저|해당) (리스트|목록)`,
  ),
  filler(
    'anew',
    `unrelated, (different|another|other|separate|new) (thing|question|topic), separately,
    다른 (질문|얘기|건데|얘긴데|질문인데), 별개로, 그건 그렇고`,
  ),
  filler(undefined, [REQUESTS, PRONOUNS, AUXILIARIES, ADVERBS, NOUNS, LIGHT_VERBS].join(','), PARTICLES),
];
