// The words that people wrap a follow-up in: "dig into the 403s", "per minute would help". They speak of the answer, or
// of the events that it has just shown, and so they count only after a form. No word here may narrow a question or be
// an order about anything but the answer, and none may be a noun that could name something.
import { afterAnswer, PLEASE, type Declaration } from './declaration.ts';
import type { Hint } from './sense.ts';

const talk = (hint: Hint | undefined, words: string): Declaration => afterAnswer({ kind: 'filler', hint }, words);

const IT = '(it|that|this|them|those|the list|the table|the chart|the window|the range|the search|)';

/** Ways to ask for another view of the answer. */
const VIEWING = `(dig|dive|drill|zoom|zero|hone|home) (down|deeper|in|) (into|on|in on|to), look (closer|deeper) (at|into|),
  look into, (trim|cut|pare|boil|whittle|scope|limit|restrict|filter|narrow|tighten) ${IT} (down|) to, stick (to|with),
  (go|going) (down|up|out) to, (break|split|slice|chop|cut|carve|divide) ${IT} up, (slice|pivot|aggregate|roll up) ${IT}, (bucket|bin) (it|that|them),
  (switch|flip|change|move|jump|swap) (over|) to, (do|run|try) (it|that|this) (over|), lets (see|do|try|look at|go with|say),
  tighter, wider, finer, coarser, closer, (more|less) granular, finer grained, granularity, resolution, in (more|) detail,
  (time|date|) range, (time|) window, time frame, timeframe, view of, version of (that|this|it), walk me through,
  (would|will|might) (help|do|work|be (good|great|nice|better|fine|useful|handy|helpful|ideal|easier|clearer|perfect)),
  (is|are) (better|good|great|plenty|easier|clearer), works (too|for me|better), (i would|id) (like|love|prefer|rather see),
  if you can tell, can you tell, (is|would) it (be|) possible to (see|get|have), any chance (of|you can|i can get), as before,
  (더|좀 더|조금 더|) (파|파고 들어|뜯어|들여다|훑어|따져|확대해|줄여|좁혀|넓혀|늘려|잘라|끊어|걸러|추려|골라|갈라|쪼개|나눠|묶어|뽑아|그려|찍어|돌려|펴|모아) (보자|볼까|볼래|볼게|보면|봅시다|봐|봐줘|서),
  (잘라|갈라|줄여|펴|뒤져|찍어) ${PLEASE}, (기간|범위|구간|단위|간격) (을|를|은|는|만|), (로|으로) (잡아|맞춰|놓고|두고|잡고) (${PLEASE}|서|),
  (좀|조금|) 더 (자세히|잘게|촘촘하게|길게|짧게|넓게|좁게|세세하게), 잘게, 촘촘히, 촘촘하게, 길게, 짧게, 넓게, 세부, 세부적으로, 구체적으로,
  (이면|면|으면) (좋겠~|될 것 같~|될 듯|충분하~|되겠~), 좋겠~, 보이게, 나오게, 보기 좋게, 한눈에, 알 수 있게,
  (되나|될까|되려나|돼|되죠|되는지|가능할까|가능한지|가능해|가능하겠~) (요|), 이런 식으로, 그런 식으로, 식으로`;

/** Ways to set one more thing beside it. */
const BESIDE = `(put|stick|throw|tack|) (on|) (next to|alongside|beside) (it|that|them|those), alongside, on top (of that|), in there too,
  (as|in) (another|an extra|a second) column, (an|a|the|) (extra|) column (for|with|), 옆에 (같이|), 겹쳐 (서|놔|보여 줘),
  옆에 (같이|) (붙여|놓아|놔|적어|달아|넣어) (${PLEASE}|서),
  (붙여|덧붙여|곁들여|보태) (${PLEASE}|서), (컬럼|칼럼|열) (추가|하나 더)`;

/** What the events of the answer are said to do. A verb that tells some events from others, such as "fail", is not here. */
const DOING = `up to, based, located, originat~, originating, responsible, behind (it|this|that|them|those), involved, affected,
  (dish~|hand~|giv~|spit~|churn~|push~|pump~) (it|them|those|these|) out, (get|gets|getting|got|come|comes|coming|came) back,
  (caus~|cause~|generat~|generate~|produc~|produce~|trigger~|trip~|throw~|send~|return~) (it|them|those|these|that|this|all that|all this),
  (that|the) (bump|blip|jump|burst|dip), that spike, concentrated, clustered, spread out, lands on, end up on,
  finding us, find us, found us, reach~ us, hang~ around, still (there|around|at it), or (lots|many|several|a few|spread out|all over the place), showing, turned up, pile, bunch, batch, junk, noise, crap, lot,
  (뭐|뭘|무슨 짓) (하는|하고 있는|한) (애|놈|녀석|애들|놈들) (야|이야|임|인데|이냐|), (애|놈|녀석|애들|놈들|거|건|것) (야|이야|임|이지|인데|이에요|예요|였어|였지|이고|고),
  뭐고, 몇 개고, 몇 건이고, 어디고, 영향 (받은|받는|있는), 튄 (건|거), 그러는, 그러는 (거|건|지), 그런 (거|건|건지|거야|건가), 그러~, 그랬던, 튄, 튀는, 튀었던, 솟은, 치솟은, 몰린, 쏠린, 쏠려 있~, 집중되~, 찍힌,
  받아진, 눌리~, 불리~, 나온, 나간, 떨어졌어, 떨어졌어요, 많이들, 봐요, 보나요, 보던가요, 보시나요, 보이시나요, 왔던, 오던`;

/** Adverbs of attitude and degree. */
const MANNER = `obviously, honestly, basically, frankly, clearly, presumably, probably, hopefully, ideally, preferably, possibly, simply,
  literally, precisely, particularly, in particular, especially, primarily, largely, generally, overall, fully, completely, entirely,
  totally, purely, strictly, solely, properly, real, actual, again though, after all, for now, for a sec, for a second, this time,
  for starters, to start, to be (safe|sure), just in case, out of interest, for completeness, for context, so i can compare, to compare,
  (at|on) (the|) (zone|account) level, (on|) the (cf|cloudflare) side, if that helps, (i|we) can (paste|use|share|send) (it|) (in|into|to|on) (a|the|my|our) (slide|slides|deck|doc|report), for (my|the|a|our) (slide|slides|deck|doc|report|boss|manager), sure, yes, right, ok, okay, nice, cool, wait, huh, weird, interesting, damn, geez, hey, oh and, what else is,
  당연히, 당연하~, 물론, 역시, 아무래도, 솔직히, 사실, 어차피, 그래도, 그나저나, 암튼, 아무튼, 하여튼, 어쨌든, 일단은, 우선은, 이왕이면, 기왕이면,
  가능하면, 되도록, 특히, 특별히, 딱, 딱히, 진짜, 정말, 완전, 완전히, 아주, 꽤, 좀 더, 조금, 약간, 살짝, 실제, 순수, 순수하게, 단순, 단순히,
  혹시나, 혹시 몰라서, 참고로, 비교용으로, 내친 김에, 하는 김에, 보는 김에, 그래서, 그러니까, 그니까, 그치, 그렇구나, 그렇군요, 알겠어, 알겠습니다,
  좋아, 좋아요, 좋네요, 오호라, 아아, 어라, 이상하네, 이상한데, 신기하네, 다행이네, 다행이다`;

/** What people say when they have asked for the wrong thing. */
const CORRECTING = `(i|) (meant to say|misspoke|mistyped|fat fingered (it|that|)), scratch that, correction, (should|was supposed to) (be|have been),
  (말한|얘기한|물어본|보려던|말하려던) (거|건|게|거였~|거야|거예요), 잘못 (봤~|적었~|알았~|물어봤~), 헷갈렸~, 착각했~, 였어요, 였음, 였네요, 이었어요, (얘기|이야기|말) (야|예요|에요|입니다|였~|이야|이에요|임), (하나|1 개) 더 (요|), 정정, 정정할게요, 미안, 미안해, 쏘리`;

export const TALK: Declaration[] = [
  talk('edit', CORRECTING),
  talk(
    'edit',
    '(push|take|stretch|extend|bump|widen|open|run|pull|wind) (it|that|the window|the range) (out|up|back) (to|)',
  ),
  talk('look', VIEWING),
  ...(['question', 'which', 'back'] as const).map((hint) => talk(hint, 'what else (did|does|has)')),
  // A Korean question may expect "no" for an answer, and still asks whether there are any.
  talk('question', '없고, 없구, 안 (나|나지|나고|나나|나요|나죠|났지|났어|떠|뜨지|뜨고) (요|)'),
  talk('also', BESIDE),
  talk('beside', BESIDE),
  talk('also', `도 (같이|) (넣어|포함해|포함시켜) ${PLEASE}`),
  talk('only', '(만|) (남겨|남기고|골라|추려) (서|봐|보면|봐줘), exclusively, nothing but, alone'),
  talk('pronoun', '이건, 이게, 그건, 그게, 그걸, 이걸, 그걸로, 이걸로, 요거, 이 중에, 이것들, that lot'),
  talk(
    'back',
    '(똑같~|같~|동일하~|마찬가지야), (an|the|) equivalent, any different, the same (way|story|picture), (the|) same (comparison|2|3|pair|split|cut|report|graph|stats|figures)',
  ),
  talk(undefined, `${DOING}, ${MANNER}`),
];
