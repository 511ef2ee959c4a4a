// People give their reason with a question: "top paths last week? it is for a report". A reason can be in any words, so
// it is known by its grammar. It is passed over only if it holds nothing that could narrow the question.
import { PLACEHOLDER } from './tokens.ts';

/** These open a message. Later in it they are words like any other: "is the traffic ok?". */
const OPENING =
  /^(?:(?:(?:hi|hey|hello|yo|good morning|morning)(?: (?:team|all|folks|guys|bot|there))?|ok|okay|k|great|cool|nice|got it|perfect|interesting|weird|huh|hm+|oops|oh|ah|um|well|so|wait|then|right|alright|thanks|sanity check|(?:dumb|stupid|silly|random) (?:question|q)|now(?= (?:by|per|just|only|show|for|the|do|split|group|compare|without)))(?![\w-])[\s,.!:-]*)+/i;
/** Whoever wants to know, the question is the same. */
const REPORTED =
  /^(?:[a-z]+ ){1,4}?(?:(?:is|are|was|were) (?:asking|wondering)|wants? to know|needs? to know|asked|asks)(?: me| us)?(?: for| about)?(?= \S)/i;
/** A purpose inside a Korean sentence: "감사 제출용으로" (to submit for the audit). */
const KOREAN_PURPOSE =
  /(?:(?:ISMS(?:-P)?|감사|주간|월간|분기|임원|보안|내부|장애)\s?)*(?:보고서?|리포트|자료|회의|증적|제출|백업|점검|공유|회고|정산|발표)\s?용(?:으로|도로|인데요?|입니다|이에요|이요|임)?(?![가-힣])/gi;

export function withoutOpening(text: string): string {
  return text.replace(OPENING, '').replace(REPORTED, 'show').replace(KOREAN_PURPOSE, ' ');
}

const SPEAKER = String.raw`(?:i|we|they|he|she|someone|people|(?:(?:an?|the|my|our|some) )?(?:[\w-]+ )?(?:customers?|users?|clients?|partners?|vendors?|team|boss|manager|marketing|finance|legal|support|sales|security|auditors?|agency|leadership|ceo|cto|pm))`;
const ENGLISH_ASIDE = new RegExp(
  '^(?:' +
    [
      String.raw`(?:it is |it |this is |need(?:ed|s)? (?:it |this |them )?|just )?for (?:an?|the|my|our) (?:[\w-]+ ){0,3}(?:report|deck|slides?|sheet|spreadsheet|audit|review|meeting|post-?mortem|presentation|ticket|doc|retro|board|standup|recap|update|sync|budget|questionnaire|write-?up|invoice|qbr|rca)\b`,
      String.raw`(?:it|this) is for |need (?:it|this|them) for |for context|fyi\b`,
      String.raw`${SPEAKER} (?!(?:only|just) )(?:am|are|is|was|were|have|has|got|keeps?|says?|said|thinks?|wants?|needs?|might|may|will|suspects?|swears?|claims?|[a-z]+(?:ing|ed))\b`,
      String.raw`(?:just )?(?:planning|preparing|prepping|writing|putting together|doing an?|working on|cleaning|decommissioning|debugging|investigating|chasing|about to|thinking (?:of|about)|trying to|want to (?:make sure|be sure|rule out)|making sure|asking (?:for|because)|before (?:i|we))\b`,
      String.raw`(?:so|because|since) (?:that )?(?:i|we)\b`,
      String.raw`(?:[\w-]+ ){1,3}(?:feels?|seems?|looks?|looked|seemed|felt) (?:a bit |kind of |really |pretty )?(?:slow|sluggish|off|odd|weird|high|low|wrong|broken|strange)$`,
      String.raw`(?:just )?(?:curious|checking|wondering|double checking)$|no (?:rush|hurry)$|(?:[\w-]+ ){0,2}(?:deck|slides)$`,
    ].join('|') +
    ')',
  'i',
);
/** The endings that give a reason or set the scene, such as 려고 (in order to) and 는데 (and so). */
const KOREAN_ENDING =
  '(?:려[고구](?: ?(?:하는데|합니다|해요|해서|함))?|[는은인한린던]데|[어아해돼라와려셔여]서|길래|거든|다네|다고 (?:해서|하네|합니다|함)|중(?:입니다|이에요|임|이라)|때문에?)요?';
const KOREAN_ASIDE = new RegExp(`${KOREAN_ENDING}$`);
const CLAUSE_END = new RegExp(
  String.raw`(?<=[.,?!;:\n()]+)(?![.,?!;:\n()\d])|(?= - | (?:because|so (?:i|we) can|for (?:an?|the|my|our) [a-z]) ?)|(?<=${KOREAN_ENDING} )(?!하는데|합니다|해요|해서|함)`,
  'i',
);

/** A literal, a number, or a word that excludes or limits. */
const NARROWING = new RegExp(
  String.raw`${PLACEHOLDER.source}|\d|\b(?:only|except|without|exclud\w+|ignor\w+|care about|interested)\b|만\s|빼|제외|말고`,
  'i',
);

/** Splits a message into the question and the clauses that read as asides. */
export function splitAsides(text: string): { question: string; asides: string } {
  const clauses = text.split(CLAUSE_END).filter((clause) => clause !== undefined);
  const isAside = (clause: string): boolean => {
    const words = clause.replace(/[.,!;:\n()~]|^ - /g, '').trim();
    return !NARROWING.test(words) && !words.includes('?') && (ENGLISH_ASIDE.test(words) || KOREAN_ASIDE.test(words));
  };
  return { question: clauses.filter((clause) => !isAside(clause)).join(''), asides: clauses.filter(isAside).join('') };
}
