// People talk around a follow-up: "ignore 192.0.2.15, that is our load test". A remark can be in any words, so it is
// known by its grammar. It is dropped only if it holds no value, and only where the rest leans on the last form, which
// already says what the question is about.
import { findTimePhrases } from '#libs/forms';
import { PLACEHOLDER } from '../words/tidy.ts';

const LITERAL = `${PLACEHOLDER.source}+`;
const CLAUSE_END =
  /(?<=[,.?!;])(?![,.?!;\d])|(?= - )|(?<=[\d\uE000-\uF8FF])(?= that'?s | that is )|(?<=줘|주세요|보자|빼) (?!봐|주|줘)/;

const SPEAKER = '(?:i|we|he|she|they|it|that|this|those|these)';
/** Verbs that tell how things are. One that says what the asker wants, such as "mean" or "need", is not among them. */
const STATING =
  String.raw`is|are|am|was|were|has|have|had|looks?|seems?|feels?|sounds?|should\w*|must|might|cant|know|think|thought|` +
  String.raw`expected|skews?|drowns?|dominates?|keeps?|on leave|(?:want|need)s? (?:it|this|them) (?:for|as|in)`;
const STATEMENT = new RegExp(
  `^(?:(?:thats|its|theres) |${SPEAKER} (?:(?:just|already|really|all) )?(?:${STATING})\\b)`,
  'i',
);
/** "Restarted it.", "배포 롤백했어요." (I rolled it back). */
const DEED =
  /^(?:(?:i|we) )?(?:just )?(?:restarted|rolled back|reverted|redeployed|deployed|fixed|scaled|purged|patched)\b|[했됐](?:음|어요?|습니다)$/i;
/** The endings of a Korean statement or reaction, such as 같은데 (it seems) and 야됨 (I have to). */
const KOREAN_STATEMENT =
  /(?:임|같음|같아요?|[은는인한]데요?|거든요?|라서요?|네요?|구나|군요|야 ?(?:됨|돼서|해서|함)요?|려고요?)$/;
/** A question about the last answer as a whole, which the next clause then asks exactly: "is it worse? by country". */
const WONDERING =
  /^(?:(?:is|are|was|were|has|have|did|does) (?:it|that|this|they)\b|why\b)|왜 ?(?:케|이렇게|이리)|^특정 /i;
/** These change a question wherever they stand. */
const NARROWING =
  /\b(?:only|except|without|exclud\w+|instead|rather|meant?)\b|(?<!should |could |would |do |did )\bnot\b|만 |빼|제외|말고|별로?(?![가-힣])/i;

/** Remarks inside a clause, and the plainer words for what they surround. */
const REWORDINGS: [RegExp, string][] = [
  // A statement that says what a literal is: "192.0.2.1 is a partner", "our monitor is 192.0.2.1".
  [new RegExp(`^(${LITERAL}) is (?:an?|our|my|the) [a-z -]+(?=[,.])`, 'i'), '$1'],
  [new RegExp(`^(?:our|my|the|their) [a-z -]{1,30} is (${LITERAL})(?=[,.])`, 'i'), '$1'],
  // A Korean reason: "api는 당연하니까 빼고" (that is obvious, so leave it out).
  [/(?<=[은는] )(?:[가-힣]+ ){0,2}[가-힣]+(?:니까?|라서|이라)(?= (?:빼|제외))/, ''],
  [/(?<=\b(?:only|just)\b.*)[,.] (?:i |we )?(?:dont|do not|not) care about [^,.?]+[.!]*$/i, ''],
  [/[이가]? ?왜 ?(?:이렇게 |이리 )?(?:많|높|있)[아지냐]요?[.?]*(?= [^ ])/, ''],
  [/ (?:is|are) still (?:alive|around|a thing|up)[?!.]+(?= [^ ])/i, ''],
  [/^no[,.] | with an? (?:dash|hyphen|underscore)[.!]*$/i, ''],
  [
    /^(?:is|are|does|do) (?:that|this|it|those|these) (?:counting|including|include|count) ([^?]+)\? (?:if so,? )?(?:please |can you )?(?:take|leave|filter|strip) (?:them|those|it|that) out/i,
    'except $1',
  ],
  [/^(.+?)[도이가]? 포함(?:된 ?거|된 ?건|이)?(?:야|에요|예요|인가요|가요)\? (?:그럼 )?(?=빼|제외)/, '$1 '],
  [/\bthe (week|day|month|hour) prior\b/i, 'the $1 before'],
  [/\bthe (?:mon|tues|wednes|thurs|fri|satur|sun)day (?=before\b)/i, 'the week '],
  // A description of a literal: "our office, 192.0.2.1".
  [new RegExp(`\\b(?:our|my) (?:[a-z]+ ){0,2}[a-z]+,? (?=${LITERAL})`, 'i'), ''],
  [/\byesterday (?:by|at) this (?:point|hour)/i, 'same time yesterday'],
  [
    /^(?:(?:is|are) (?:it|that|they) )?still (?:going|going on|happening|there)\W*$|^아직도? (?:나|나와|나고 있|그래|그러)\S{0,3}\?$/i,
    'now',
  ],
  // "People only, not robots" says the same twice.
  [/(?<=\b(?:people|humans) only), (?:not|no) [a-z]+/i, ''],
  // English splits a verb around its object.
  [/^break (.+?) (?:down|out|up) (?=by |per )/i, '$1 '],
  [/\b(?:leave|filter) (.+?) out\b(?: of (?:it|this|that))?/i, 'except $1'],
  [/^(?:put|stick) (.+?) (?=next to|alongside|beside)/i, '$1 '],
  [/^(?:swap|replace) .+? (?:for|with) /i, 'what about '],
  [/\bwhere (?:are|is|were|was) ((?:(?!coming).)+) from[?.]*$/i, '$1 from where'],
];

/** `hasValue` says whether a clause names a value, such as a country. */
export function withoutRemarks(text: string, hasValue: (clause: string) => boolean): string {
  const clauses = REWORDINGS.reduce((said, [loose, plain]) => said.replace(loose, plain), text).split(CLAUSE_END);
  const isRemark = (clause: string, at: number): boolean => {
    const words = clause.replace(/[,.?!;~'’]|^ - /g, '').trim();
    if (NARROWING.test(words) || PLACEHOLDER.test(words) || /\b\d/.test(words)) return false;
    // "That is our Android build" says what the value before it is, and adds none.
    if (at > 0 && /^(?:thats|that is|its|it is|those are|they are) (?:our|my|an?|just|when) /i.test(words)) return true;
    if (hasValue(words) || findTimePhrases(words).some(({ kind }) => kind !== 'period' || at > 0)) return false;
    const isLast = at === clauses.length - 1;
    if (!isLast && (WONDERING.test(words) || DEED.test(words))) return true;
    return !clause.includes('?') && (STATEMENT.test(words) || KOREAN_STATEMENT.test(words));
  };
  const kept = clauses.filter((clause, at) => !isRemark(clause, at));
  return kept.length > 0 ? kept.map((clause) => clause.trim()).join(' ') : text;
}
