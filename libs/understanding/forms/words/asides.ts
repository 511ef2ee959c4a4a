// People give their reason with a question: "top paths last week? it is for a report". A reason can be in any words, so
// it is known by its grammar. It is passed over only if it holds nothing that could narrow the question.
import { findTimePhrases } from '#libs/forms';
import { DOCUMENT } from './opening.ts';
import { PLACEHOLDER } from './tidy.ts';

/** A clause that starts with one of these asks something, or goes on with the question. */
const ASKING =
  'what|whats|which|who|how|when|where|why|is|are|was|were|do|does|did|can|could|would|will|any|show|list|give|get|' +
  'check|top|and|or|but|not|no|that|those|ones?|by|per|from|with|for';
const TENSED_VERB =
  'am|is|are|was|were|has|have|got|keeps?|says?|said|thinks?|wants?|needs?|might|will|fails|feels?|seems?|looks?|' +
  'went|broke|sent|[a-z]{3,}ed';
/** These verbs in -ing go on with the question ("hitting the API"), and are not about the speaker. */
const QUALIFYING =
  '(?:us|hitt|com|go|contain|match|start|end|point|return|involv|affect|target|includ|count|show|hav|runn|serv|call|' +
  'touch|reach|miss|cover|skipp|leav|bypass|compar|group|filter|gett|send|look|access|request|load)ing';
/** What people say that they are busy with. */
const ACTIVITY =
  String.raw`got (?:paged|an? [\w ]*alert)|shipped|deployed|getting \w+ alerts|planning|preparing|prepping|writing|` +
  'printing|putting|doing an?|working on|cleaning|decommissioning|retiring|migrating|debugging|investigating|chasing|' +
  'about to|thinking (?:of|about)|trying to|want to (?!see|know|check)|making sure|asking (?:for|because)';
const NEEDED = String.raw`it is |it |this is |need(?:ed|s)? (?:it |this |them |an? \w+ )?|just `;
const ENGLISH_ASIDES = [
  // A purpose: "need it for the weekly report", "so we can plan".
  String.raw`(?:${NEEDED})?for (?:an?|the|my|our) (?:[\w-]+ ){0,3}${DOCUMENT}\b`,
  '(?:it|this) is for |want it (?:for|on|in) |need (?:it|this|them) for |for context',
  String.raw`(?:so|because|since) (?:that )?(?:i|we)\b|before [a-z]`,
  // A statement, which is a few words and then a verb that has a tense: "a customer complained".
  String.raw`(?!(?:${ASKING})\b)(?:[\w-]+ ){1,4}(?<!\b(?:that|which|who) )(?:${TENSED_VERB})\b`,
  String.raw`(?:i|we|they|he|she) [a-z]+(?:ing|ed)\b|need to (?!see|know|check)|sorry to `,
  // The speaker is left out: "tidying up", "just got paged".
  String.raw`(?!${QUALIFYING}\b)[a-z]{2,}ing (?:it|this|them|the|an?|our|my|some|over|up|out|down|off)\b`,
  String.raw`(?:just )?(?:${ACTIVITY})\b`,
  // A remark: "just curious", "board deck".
  String.raw`(?:just )?(?:curious|checking|wondering|double checking)$|no (?:rush|hurry)$`,
  String.raw`(?:[\w-]+ ){0,2}(?:deck|slides)$`,
];
const ENGLISH_ASIDE = new RegExp(`^(?:${ENGLISH_ASIDES.join('|')})`, 'i');

/** The endings that give a reason or set the scene, such as 려고 (in order to), 는데 (and so) and 때문에 (because). */
const KOREAN_REASON =
  '려[고구](?: ?(?:하는데|합니다|해요|해서|함))?|[는은인한린던]데|[어아해돼라와려셔여나]서|길래|거든|다네|' +
  '다고 (?:해서|하네|함)|중(?:임|이라)|때문에?';
/** The endings that close a statement, such as 했어요 (I did) and 중이에요 (I am in the middle of). */
const KOREAN_STATEMENT =
  '[와대네래]요|[보두쓰잡넣]게요?|대서요?|는 ?중|[았었왔했됐]어요|확인차|이라|니다|중이에요|제보 있음';
const KOREAN_ENDING = `(?:(?:${KOREAN_REASON})요?|${KOREAN_STATEMENT})`;
const KOREAN_ASIDE = new RegExp(`${KOREAN_ENDING}$`);

const CLAUSE_ENDS = [
  // After punctuation, unless it is inside a number or a clock time.
  String.raw`(?<=[.,?!;:\n()])(?![.,?!;:\n()\d])`,
  // Before an English reason or purpose.
  '(?= - | because | before (?:i|we) | so (?:i|we) (?:need|want|can ))',
  String.raw`(?<!\b(?:it|this|them|is))(?= for (?:an?|the|my|our) [a-z])`,
  // After a Korean reason, unless 하다 (to do) completes it, and after a request such as 줘 (please).
  `(?<=${KOREAN_ENDING} )(?!하는데|합니다|해요|해서|함)`,
  '(?<=(?:줘|좀|세요|나요|까요|있어|드립니다|드려요) )',
];
const CLAUSE_END = new RegExp(CLAUSE_ENDS.join('|'), 'i');

/** Words that take their period from an aside: "we shipped at 16:10, any 500s since then?". */
const SINCE_THEN = /\b(?:since (?:then|that)|after that|since(?= ?[?.]*$))|그 ?(?:뒤|이후|후|때부터)(?:로|에|부터)?/i;
/** A literal, with the "ray id" or the like that says what it is. */
const LABELLED_LITERAL = new RegExp(`(?:\\b[a-z]+ ?id:? )?${PLACEHOLDER.source}`, 'gi');
/** The words that a literal from an aside can take the place of. */
const STAND_IN = /\b(?:it(?! up| here)|them|(?:that|this|the same) (?:address|ip|host|domain|zone|site|url|one))\b/i;
/** After an aside, these may stand for something in it. */
const PRONOUN = /\b(?:it(?! up| here)|its|they|them|their|that one)\b|그 |거기|걔/i;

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
export function splitAsides(text: string): { question: string; asides: string } | undefined {
  const [opening = '', ...rest] = text.split(CLAUSE_END);
  const clauses = rest.length > 0 ? borrowPlace(...borrowPeriod(opening, rest)) : [];
  // A statement at the end may announce a change: "캐시 비웁니다" (I am clearing the cache).
  const announces = (clause: string): boolean => clause === clauses.at(-1) && /(?<!입|려고 합)니다/.test(clause);
  const asides = clauses.filter((clause) => isAside(clause) && !announces(clause));
  const question = clauses.filter((clause) => !asides.includes(clause)).join('');
  const isSelfContained =
    !PRONOUN.test(question) || (question.match(LABELLED_LITERAL) ?? []).some((literal) => literal.length > 1);
  return asides.length > 0 && isSelfContained ? { question, asides: asides.join('') } : undefined;
}

function isAside(clause: string): boolean {
  const words = clause.replace(/[.,!;:\n()~]|^ - /g, '').trim();
  return !NARROWING.test(words) && !words.includes('?') && (ENGLISH_ASIDE.test(words) || KOREAN_ASIDE.test(words));
}

/** "We shipped at 16:10, any 500s since then?" */
function borrowPeriod(opening: string, rest: string[]): [string, string[]] {
  const [moment, ...others] = findTimePhrases(opening);
  // A bare "at 9" is no time phrase, but "since 9" is.
  const when =
    moment?.kind === 'period' && others.length === 0
      ? opening.slice(moment.start, moment.end)
      : /\bat \d{1,2}(?=[,.] *$)/.exec(opening)?.[0];
  if (when === undefined || !rest.some((clause) => SINCE_THEN.test(clause))) return [opening, rest];
  const since = /[가-힣]/.test(when)
    ? `${when.replace(/부터$/, '')}부터`
    : `since ${when.replace(/^(?:at|on|around) /i, '')}`;
  return [opening.replace(when, ''), rest.map((clause) => clause.replace(SINCE_THEN, since))];
}

/**
 * "We are retiring 192.0.2.15, what still points at it?". A statement that holds literals gives them to the question,
 * in place of a pronoun if there is one. Korean leaves the pronoun out.
 */
function borrowPlace(opening: string, rest: string[]): string[] {
  const [first, ...others] = opening.match(LABELLED_LITERAL) ?? [];
  const bare = opening.replace(LABELLED_LITERAL, 'it');
  if (first === undefined || !isAside(bare)) return [opening, ...rest];
  const question = rest.join('');
  const pronouns = question.match(new RegExp(STAND_IN, 'gi')) ?? [];
  if (pronouns.length === 1 && others.length === 0)
    return [bare, ...rest.map((clause) => clause.replace(STAND_IN, first))];
  const isImplied =
    pronouns.length === 0 && !PLACEHOLDER.test(question) && (/[가-힣]/.test(question) || first.length > 1);
  return isImplied ? [bare, `${[first, ...others].join(' ')} `, ...rest] : [opening, ...rest];
}
