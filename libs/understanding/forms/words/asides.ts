// People give their reason with a question: "top paths last week? it is for a report". A reason can be in any words, so
// it is known by its grammar. It is passed over only if it holds nothing that could narrow the question.
import { borrowLiterals, borrowPeriod, hasLabelledLiteral } from './borrowing.ts';
import { DOCUMENT } from './opening.ts';
import { PLACEHOLDER, type Lifted } from './tidy.ts';

/** A clause that starts with one of these asks something, or goes on with the question. */
const ASKING =
  'what|whats|which|who|how|when|where|why|is|are|was|were|do|does|did|can|could|would|will|any|show|list|give|get|' +
  'check|top|and|or|but|not|no|that|those|ones?|by|per|from|with|for';
const TENSED_VERB =
  'am|is|are|was|were|has|have|got|keeps?|says?|said|thinks?|wants?|needs?|might|will|fails|feels?|seems?|looks?|' +
  'went|broke|sent|had|goes|uses|used|ran|took|came|starts|ends|shows|claims?|[a-z]{3,}ed';
/** These verbs in -ing go on with the question ("hitting the API"), and are not about the speaker. */
const QUALIFYING =
  '(?:us|hitt|com|go|contain|match|start|end|point|return|involv|affect|target|includ|count|show|hav|runn|serv|call|' +
  'touch|reach|miss|cover|skipp|leav|bypass|compar|group|filter|gett|send|look|access|request|load)ing';
/** What people say that they are busy with. */
const ACTIVITY =
  String.raw`got (?:paged|an? [\w ]*(?:alert|complaint|ticket))|shipped|deployed|getting \w+ alerts|planning|preparing|prepping|writing|` +
  'printing|putting|doing an?|working on|cleaning|decommissioning|retiring|migrating|debugging|investigating|chasing|' +
  'about to|thinking (?:of|about)|trying to|want to (?!see|know|check)|making sure|asking (?:for|because)';
const NEEDED = String.raw`it is |it |this is |need(?:ed|s)? (?:it |this |them |an? \w+ )?|just `;
const ENGLISH_ASIDES = [
  // A purpose: "need it for the weekly report", "so we can plan".
  String.raw`(?:${NEEDED})?for (?:an?|the|my|our) (?:[\w-]+ ){0,3}${DOCUMENT}\b`,
  '(?:it|this) is for |want it (?:for|on|in) |need (?:it|this|them) for |for context',
  'for (?:a |the )?(?:baseline|reference|terraform)$',
  String.raw`(?:so|because|since) (?:that )?(?:i|we)\b|before [a-z]`,
  // A statement, which is a few words and then a verb that has a tense: "a customer complained".
  String.raw`(?!(?:${ASKING})\b)(?:(?!(?:that|which|who|where) )[\w-]+ ){1,6}(?:${TENSED_VERB})\b`,
  String.raw`(?:the )?[a-z]+(?:'s)? (?:over|done)$`,
  String.raw`(?:i|we|they|he|she) (?:[a-z]+(?:ing|ed)|been|in|on)\b|just [a-z]+ed\b|need to (?!see|know|check)|sorry to `,
  // "Still pending after the migration".
  'after the (?:migration|move|cutover|transfer)$',
  // The speaker is left out: "tidying up", "just got paged".
  String.raw`(?!${QUALIFYING}\b)[a-z]{2,}ing (?:it|this|them|the|an?|our|my|some|over|up|out|down|off)\b`,
  String.raw`(?:just )?(?:${ACTIVITY})\b`,
  // A remark: "just curious", "board deck".
  String.raw`(?:just )?(?:curious|checking|wondering|double checking)$|no (?:rush|hurry)$|(?:i )?new here$|not sure\b`,
  String.raw`(?:[\w-]+ ){0,2}(?:deck|slides)$`,
];
const ENGLISH_ASIDE = new RegExp(`^(?:${ENGLISH_ASIDES.join('|')})`, 'i');

/** The endings that give a reason or set the scene, such as 려고 (in order to), 는데 (and so) and 때문에 (because). */
const KOREAN_REASON =
  '려[고구](?: ?(?:하는데|합니다|해요|해서|함))?|[는은인한린던]데|[어아해돼라와려셔여나꿔겨]서|길래|거든|다네|' +
  '다고 (?:해서|하네|함)|중(?:임|이라)|때문에?(?: 그러는데)?';
/** The endings that close a statement, such as 했어요 (I did) and 중이에요 (I am in the middle of). */
const KOREAN_STATEMENT =
  '[와대네래]요|[보두쓰잡넣]게요?|대서요?|는 ?중|[았었왔했됐냈갔렸졌겼웠꿨]어요|확인차|이라|니다|중이에요|제보 있음|' +
  '(?:검증|확인|점검|작업|정리|준비|조사|이관|분석|대응) ?중(?:이야|입니다)?';
const KOREAN_ENDING = `(?:(?:${KOREAN_REASON})요?|${KOREAN_STATEMENT})`;
const KOREAN_ASIDE = new RegExp(`${KOREAN_ENDING}$`);

const CLAUSE_ENDS = [
  // After punctuation, unless it is inside a number or a clock time.
  String.raw`(?<=[.,?!;:\n()])(?![.,?!;:\n()\d])`,
  // Before an English reason or purpose.
  '(?= - | because | before (?:i|we) | so (?:i|we) (?:need|want|can ))',
  String.raw`(?<=\bstill [a-z ]{1,20})(?= after the )`,
  String.raw`(?<!\b(?:it|this|them|is))(?= for (?:(?:an?|the|my|our) [a-z]|terraform$))`,
  // After a Korean reason, unless 하다 (to do) completes it, and after a request such as 줘 (please). Before a verb of
  // coming or going, the same ending says how: "붙어서 들어온" (that came in with).
  `(?<=${KOREAN_ENDING} )(?!하는데|합니다|해요|해서|함|그러는데|(?<=서 )(?:들어|넘어|나)?(?:온|오는|간|가는) )`,
  '(?<=(?:줘|좀|세요|나요|까요|가요|예요|에요|있어|개야|뭐야|드립니다|드려요) )',
  // Before a Korean reason that opens with its occasion, such as 이관 전에 (before the migration).
  '(?= (?:이관|이전|마이그레이션|배포|오픈|심사|감사|작업) ?(?:전에|하기 전에|앞두고|때문에|준비))',
];
const CLAUSE_END = new RegExp(CLAUSE_ENDS.join('|'), 'i');

/** After an aside, these may stand for something in it. */
const PRONOUN = /\b(?:it(?! up| here)|its|they|them|their|that one)\b|그 |거기|걔|왜 ?[그이][래러런]/i;

const NARROWING_WORDS = [
  PLACEHOLDER.source,
  String.raw`\b(?:(?<!-)only|except|without|exclud\w+|ignor\w+|care about|interested|i meant?)\b`,
  String.raw`\b(?:(?:has|have|(?<!\bi|\bwe) needs?) to|should|must)\b`,
  // Only, without, except, not, and must not.
  String.raw`만\s|빼|제외|말고|안 ?됩`,
  // These end as a reason does, but say how to answer: by counting, by picking out, by comparing.
  '(?:세어|추려|걸러|골라|뽑아|모아|묶어|나눠|합쳐|(?:계산|비교|정렬)해)서',
];
/** A literal, a word that excludes or limits, or one that says what must be done. */
const NARROWING = new RegExp(NARROWING_WORDS.join('|'), 'i');

/** Splits a message into the question and the clauses that read as asides. Without asides, there is no split. */
export function splitAsides({ text, literals }: Lifted): { question: string; asides: string } | undefined {
  const said = text.split(CLAUSE_END);
  const clauses = said.length > 1 ? borrowLiterals(borrowPeriod(said, isAside), literals, isAside) : [];
  // A statement at the end may announce a change: "캐시 비웁니다" (I am clearing the cache).
  const announces = (clause: string): boolean => clause === clauses.at(-1) && /(?<!입|려고 합)니다/.test(clause);
  const asides = clauses.filter((clause) => isAside(clause) && !announces(clause));
  const question = clauses.filter((clause) => !asides.includes(clause)).join('');
  const isSelfContained = !PRONOUN.test(question) || hasLabelledLiteral(question);
  return asides.length > 0 && isSelfContained ? { question, asides: asides.join('') } : undefined;
}

function isAside(clause: string): boolean {
  const words = clause.replace(/[.,!;:\n()~]|^ - /g, '').trim();
  return !NARROWING.test(words) && !words.includes('?') && (ENGLISH_ASIDE.test(words) || KOREAN_ASIDE.test(words));
}
