const PREPOSITIONS = `of, to, in, on, at, for, with, within, during, over, across, about, around, inside, as, behind,
  under (the|this|our|my), (applied|attached) to {host}, used by (the|),
  관련, 대한, 대해, 대해서, 기준, 기준으로, 동안, 중, 중에, 중에서, 가운데, 쪽, 상의, 상에`;

const PRONOUNS = `me, for (me|us), i, you, ur, there, here, in there, anyone, someone, somebody, everyone,
  저, 내, 거, 것, 걸, 건, 게, 곳, he, she, several, anybody`;

export const MANNERS = `kindly, sorry, btw, fyi, asap, by any chance, (quick|a quick|one) question, for reference, first off,
  (if|when) you can, if possible, (if|when) you (get|have) a (minute|second|chance|sec|moment),
  if you (do not|dont) mind, (be|) so kind as to, (hey|hi|hello|yo|thanks|ok|dear) bot, opsgate,
  ok, okay, um, hmm, oh, well, lol,
  좀, 쫌, 조금, 한번, 혹시, 제발, 저기, 봇 (아|님|!), 죄송, 죄송한데, 미안한데, 실례지만, 바쁘시겠지만,
  바쁘신데, 시간 (되실 때|날 때|되면), 가능하면, 괜찮으시면, 급한데, 급해요, 문의, 질문, 참고로, 참, 맞다, 엥, 흠, 오, 넵,
  hurry, urgent, urgently, bruh, wtf, omg, ugh, tho, lmk, 급함, 급해, 급합니다, 아니, 헐, 아놔, quick q,
  q :, question :, 질문 있는데, 질문이요, 뭐 하나만, 궁금한 게 있는데, 아`;

const ADVERBS = `just, only, quick, quickly, real quick, again, exactly, roughly, approximately, approx, ballpark, some,
  (a|) bit, a lot, basically, simply, right, like, wise, level, side, (in|on) the dashboard, in the world,
  그냥, 일단, 잠깐, 잠시, 빨리, 빠르게, 얼른, 후딱, 바로, 간단히, 간단하게, 자세히, 정확히, 대충, 대략, 대강, 얼추, 약,
  정도, 쯤, 다시, 다, 쭉, 쫙, 싹, mostly, mainly, already, straight, 우선, 먼저,
  정상적으로, 전반, 전반적으로, 주로, ever, 사이에`;

const LABELS = '(window|range|period|timeframe|기간) :, 상세, 현황';

/** All the ways to say that something is there. */
const BEING = `be, been, being, r, do, have, had, got, exist, exists, existing, available, present, defined, configured, published,
  (cover|covers|covering) {host},
  registered, installed, applied, attached, listed, deployed on, in (place|effect|use), on file, use, uses, used, using,
  running, (is|are|we have|have|got|how|anything|everything) set up, (is|are|it) set, set to, {host} (is|) set (up|),
  (look|looks) like, looking, doing, going, going on, happening, happened, say, says,
  (해|하|할|한|했|함|해서|하는|돼|되|된|됐|됨|되는|되었|되어|있|있고|있는|중인|존재|운영|올린), 하고 있,
  (되|했|됐) (고|어|나|지|죠|니|음|던|기), 하 (지|죠|니|던|기), (돼|되어) 있는, 셋업,
  (등록|설정|적용|구성|세팅|할당|배정|지정) (된|돼 있는|되어 있는|중인|한|해 둔|해 놓은),
  (등록|설정|적용|구성|세팅) (돼|되어|됐|되었), (발급|설치) (된|돼 있는|되어 있는),
  (걸려|붙어|잡혀|달려|들어|올라가|만들어져) 있는, (걸어|만들어|해) (둔|놓은|놨),
  (사용|이용|관리|운영|보유) (중|중인|하는|하고 있는), (쓰는|가진), (쓰고|가지고|갖고|들고) 있는, become, became, look after, appear, appears, seem, seems,
  we keep, 들어가 있, 합니다, laid out, carry, carries, consider, considers, 정의 (된|해 둔|돼 있는), 돌고 있,
  돌아가고 있, 적혀 있`;

const ENDINGS = `-(은|는|이|가|을|를|의|에|에서|에는|에선|엔|에다|도|만|들|로|으로|간|치|씩|대로|짜리|사이|상|껀|분),
  -(요|여|용|염|욤|이요|이야|야|임|음|슴|셈|습니까|예요|에요|이에요|세요|죠|지|지요|네|구|구요),
  -(으|께|께서|님|겠|시|신|실|어|아|서|고|이고|던|나|까|래|기|라|니|냐|인|일), -(듯|줌|어치), -니다`;

const SIGNS = `", ', ~, [, ], …`;

/**
 * The words that can be left out of any question without changing its answer. A word that can narrow a question is not
 * filler.
 */
export const FILLER = [PREPOSITIONS, PRONOUNS, MANNERS, ADVERBS, LABELS, BEING, ENDINGS, SIGNS].join(',');

/** Nouns that add nothing after a subject or a greeting ("DNS info", "hi team"). Anywhere else they may be a name. */
export const VAGUE = `info, information, detail, details, results, things, thing, stuff, figure, feed,
  team, folks, guys, buddy, mate, dude, bro, man, 정보, 내용, 상황, 결과, 자료`;
