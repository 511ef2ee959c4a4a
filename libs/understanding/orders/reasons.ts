// Sets apart the reasons that people give with an order, such as "they're hammering login" and "이제 잠잠함" (it is
// quiet now). A clause is a reason only if its grammar shows a statement, and nothing in it could limit the order.
import { declared } from '../phrasing/term.ts';
import type { Word } from '../phrasing/order-words.ts';
import { textOf } from './lexicon.ts';

const { isAny, hasAny } = declared;
const anyOf = (...sources: string[]): RegExp => new RegExp(sources.join('|'), 'i');

const PURPOSE = String.raw`because|cause|cuz|coz|bc|so (?:that|we|i|they|the|it)|ahead of|per (?:legal|security|compliance|the audit)|(?:before|for) (?:the |our |a )?(?:\w+'s )?(?:migration|cutover|move|switch|audit|pci|compliance|launch|(?:\w+ ){0,2}verification)|to (?:stop|verify|prove|fix|debug|prep|test)|while (?:we|i)\b`;
/** Begins a reason even with no comma before it. "That is" does not, since it may narrow the noun before it. */
const OPENER = new RegExp(
  String.raw`^(?:${PURPOSE}|since|as (?:we|they|it|i)|(?:they|we)'?re|(?:it|he|she)'s|i'?m|(?:they|we) (?:are|keep|just)|it (?:is|keeps))\b`,
  'i',
);
/** The endings of a Korean clause that gives a reason or tells a fact. 에서 and 면서 only look like one. */
const KOREAN_END =
  /(?:[는은인한던운]데|(?<![에면])서|니까|[으이했났]니|이라|[중거때]이?라|길래|거든|때문에?|[어아에예해네대래워와돼져떠여라려써]요|끝나요|니다|[했됐났었았왔갔렸졌쳤겼]?[음슴]|[함됨임짐남옴감뜸림김중듯네래]|[했됐났었았왔갔렸졌쳤겼있없][어다고]|이야|이다|같아|끝|완료|구나|겠다|용으로|(?:인증|검증|테스트|백업|보관|발급)용|려고)요?$/;
const AUXILIARY = /^[놨놓놔뒀두둔둘봤보본볼버줬준주줄달드야도있논]/;
/** "Did" and "is done" on their own tell of the order itself, and give no reason for it. */
const MERELY_DONE = /^(?:했|됐|함$|됨$|완료)/;
const TROUBLE = anyOf(
  String.raw`hammer|scrap(?:e|ing)|flood|spam|hitting|brute|stuffing|attack|abus|crawl|scann|prob(?:e|ing)|ddos|slam|pound|melt|killing|eating|card testing|botnet|malicious`,
  '공격|때리|때려|긁|어뷰징|스팸|스캔|스캐|매크로|크롤|폭주|털|디도스|찌르|두드|무차별|대입|스크래|악성|몰려',
);
const STATEMENT = anyOf(
  String.raw`^(?:${PURPOSE})\b`,
  String.raw`\S \b(?:is|are|was|were|has|have|had|keeps?|got|went|needs|wants|requires|says|looks|seems|shows|sees?|broke|flagged|(?:is|are|was|does|did|ca|wo|has|have)n'?t)\b`,
  String.raw`\w'(?:s|re|m|ve) \S|^(?:and )?(?:we|they|i|it|its|he|she|im|thats|theyre|someone|customers|users|people) \S`,
  String.raw`\S \w{2,}(?:ed|(?<!th)ing)(?:$| (?:the|a|an|our|us|it|in|on|to|up|out|from|…))`,
  String.raw`\b(?:false alarm|all (?:clear|quiet|done|good)|done|over|stale|outdated|new (?:build|version|server|release|deploy))\b`,
  String.raw`^(?:need to|trying to|want to) \w|^(?:test|debug|deploy|migrat|investigat|work|gett|see|push|launch|mov|do|runn|prepp|troubleshoot)g?ing\b`,
  String.raw`\b(?:same (?:guy|one|bot|as before)|signed off|per (?:legal|security|compliance|the audit)|(?:legal|compliance|security) (?:request|requirement|finding)|can'?t|cannot)\b`,
  TROUBLE.source,
);
/** Words that make an exception, set a condition, hold the order back, report someone else's, or give a second one. */
const LIMITS = anyOf(
  String.raw`\b(?:only|except|exclud\w*|but|unless|if|when|whenever|once|until|till|after|yet|wait\w*|hold|never\w*|cancel\w*|kidding|jk|joke|maybe|might|should\w*|must|would|could|instead|rather|too(?! (?:many|much|long|high|low|slow))|also|as well|fine|ok|okay|legit|safe|exempt|stays?|already|said|told|suggest\w*|wonder\w*|think\w*|sure|example|approv\w*|pending|enough|ignore|mistake|fyi|myself|by hand|manually|hypothetical\w*|imagine|suppose|plan(?:ning)? to|later|first|going to|gonna|(?:do|did)n'?t (?:do|want|need|block|touch|apply|change)|not (?:now|for|on|the)|(?:don'?t|not)$)\b`,
  String.raw`^(?:and |then |please )*(?:do|don'?t|not|no|skip|leave|keep|let|make|spare|allow|tell|show|check|list|give|send|notify|ping|remind|undo|revert|lift|is|are|was|were|did|does|has|have|can|why|what|who|how|which|where|\w+ing (?:the|…))\b`,
  '[가-힣…] ?만(?:요|은|이)?(?: |$)|[가-힣]면(?: |$)|빼|제외|말고|말아|지 ?마|않게|않도록|아직 ?(?:하지|말)|취소|보류|기다|대기|승인|농담|예시|예를|만약|이미 |라고|라던|려다|려 ?했|했었|까지|부터|나중|이따|괜찮|정상|충분|그대로|놔두|냅두|유지|[확조][인회]|봐서|보고|찾아|골라|뽑아|알려|보여|알아서|줘|주세|[할될을]까|[인되하했있]나요?$|는지|인지|뭐|왜|누가|언제|실수|참고|제가|내가|직접|필요 ?없|안 ?해도',
);
/** What people put before an order with a colon, such as a ticket's number. */
const LABEL = /^(?:[a-z]+-\d+|(?:ticket|incident|inc|ioc|sev|p\d|security|abuse)\b[^…]*):$/i;
/** A span that looks back, as in "for the last hour", cannot be meant as a time limit. */
const LOOKS_BACK = /\b(?:ago|last|past|since|been)\b|째|전에?(?: |$)|최근|지난/i;
/** What a reason may mention with no bearing on the order. In a tale of trouble, that includes who and where. */
const HARMLESS = 'unknown number name new all and that those there';
const OF_TROUBLE = 'path country agent product rate quote';

export interface Clauses {
  /** The clauses of the order itself. */
  own: Word[][];
  /** All the words of its reasons. */
  told: Word[];
  /** The values that its reasons mention. The order must account for each, unless it is `isHarmless`. */
  mentioned: (Word & { isHarmless: boolean })[];
}

export function withoutReasons(words: Word[]): Clauses {
  const clauses = splitClauses(words);
  const reasons = clauses.length > 1 ? clauses.filter(isReason) : [];
  // "While we fix it" also says that the change should end.
  const awhile = reasons
    .filter((clause) => /^while/i.test(ownText(clause)))
    .map(() => [{ concept: 'awhile', typed: 'while' }]);
  return {
    own: [...clauses.filter((clause) => !reasons.includes(clause)), ...awhile],
    told: reasons.flat(),
    mentioned: reasons.flatMap(mentionedIn),
  };
}

function splitClauses(words: Word[]): Word[][] {
  const clauses: Word[][] = [[]];
  words.forEach((word, at) => {
    const next = words[at + 1];
    if (!word.isKorean && OPENER.test(ownText(words.slice(at, at + 5)))) clauses.push([]);
    clauses.at(-1)?.push(word);
    const endsKorean =
      word.concept === 'unknown' ? KOREAN_END.test(word.typed) : isAny(word, 'request') || /^ㄱ+$/.test(word.typed);
    // After a plain imperative, the rest is a reason, unless an auxiliary makes a report of it: "꺼 놨어" (I turned it off).
    const isOrdered =
      (word.typed === '해' || (word.isVerb === true && /[어아워꿔꺼켜려춰겨자]$/.test(word.typed))) &&
      next?.concept === 'unknown' &&
      !AUXILIARY.test(next.typed);
    const isLabel = word.typed === ':' && clauses.length === 1 && LABEL.test(ownText(clauses[0] ?? []));
    const isBreak = isLabel || isAny(word, 'stop query') || /^[,()\n—–…~-]$/.test(word.typed);
    if (isBreak ? !isAny(next, 'stop query') : word.isKorean && (endsKorean || isOrdered) && !next?.isGlued)
      clauses.push([]);
  });
  return clauses.filter((clause) => clause.length > 0);
}

/** The clause as typed, but for its literals, whose words are not the asker's own. */
function ownText(clause: Word[]): string {
  const masked = clause.map((word) =>
    isAny(word, 'host url path ip asn quote pair email') ? { ...word, typed: '…' } : word,
  );
  return textOf(masked)
    .replaceAll('’', "'")
    .replace(/^\s+|[\s,.!()—–~;-]{1,12}$/g, '');
}

function isReason(clause: Word[]): boolean {
  const words = clause.filter((word) => !isAny(word, 'manner'));
  const text = ownText(words);
  if (/^(?:and )?then /i.test(ownText(clause))) return false;
  const last = words.findLast(({ typed }) => /[\p{L}\d]/u.test(typed));
  const first = words.find((word) => !isAny(word, 'filler urge and request'));
  if (
    !words.some(
      (word) => isAny(word, 'unknown stray name') && /\p{L}/u.test(word.typed) && !MERELY_DONE.test(word.typed),
    )
  )
    return false;
  if (words.some((word) => isAny(word, 'request') && !word.typed.endsWith(' to'))) return false;
  if (hasAny(words, 'query') || LIMITS.test(text)) return false;
  if (text.endsWith(':')) return LABEL.test(text);
  if (!last?.isKorean) return !first?.isVerb && STATEMENT.test(text);
  return KOREAN_END.test(last.typed) || (TROUBLE.test(last.typed) && !last.isVerb);
}

function mentionedIn(clause: Word[]): Clauses['mentioned'] {
  const text = ownText(clause);
  const isTrouble = TROUBLE.test(text);
  return clause
    .filter((word) => word.value !== undefined || isAny(word, 'later forever awhile'))
    .filter((word) => !isAny(word, `before after unit ${HARMLESS}`))
    .map((word) => ({
      ...word,
      isLent: true,
      isHarmless: (isTrouble && isAny(word, OF_TROUBLE)) || (isAny(word, 'span later') && LOOKS_BACK.test(text)),
    }));
}
