// People give their reason with a question: "top paths last week? it is for a report". The reason changes nothing, so
// it is passed over, but only if it is marked as a reason and holds nothing that could narrow the question.
import { PLACEHOLDER } from './words/tokens.ts';

const ENGLISH_REASON =
  /^(?:(?:it is |it |this is |need(?:ed)? (?:it |this |them )?)?for (?:an?|the|my|our) [\w -]*(?:report|deck|slides?|audit|review|meeting|post-?mortem|presentation|ticket|doc|retro|board|standup)\b|(?:i |we )?(?:am |are )?(?:planning|preparing|writing|putting together|doing|working on|cleaning up|decommissioning|about to|trying to (?:figure|work|debug|understand))\b|so (?:that )?(?:i|we) can\b|(?:my |the |our )?\w+ (?:is|was|are) asking$|just (?:curious|checking|wondering)$|(?:[\w-]+ ){0,2}(?:deck|slides)$)/i;
const KOREAN_REASON =
  /(?:(?:하|보|넣으|쓰|만들|잡으|올리|내|드리|옮기|지우)려(?:고|구)(?:요| 합니다| 해요| 하는데요?)?|(?:보고|보고서|자료|회의|감사|증적|제출|백업|정리|점검|공유)\s?용(?:으로|이에요|입니다|이요|임)?|궁금해서요?|필요해서요?|물어보셔서요?|물어봐서요?)$/;
/** A purpose inside a Korean sentence: "감사 제출용으로" (to submit for the audit). */
const KOREAN_PURPOSE =
  /(?:(?:ISMS(?:-P)?|감사|주간|월간|분기|임원|보안)\s?)?(?:보고서?|자료|회의|증적|제출|백업|점검|공유)\s?용(?:으로|도로)?(?![가-힣])/gi;

/** These open a message. Later in it they are words like any other: "is the traffic ok?". */
const OPENING =
  /^(?:(?:(?:hi|hey|hello|yo|good morning|morning)(?: (?:team|all|folks|guys|bot|there))?|ok|okay|k|great|cool|nice|got it|perfect|oops|oh|ah|hmm+|um|well|so|wait|then|right|alright|now(?= (?:by|per|just|only|show|for|the|do|split|group|compare|without)))(?![\w-])[\s,.!]*)+/i;

const CLAUSE = /[^.,?!;\n(]+[.,?!;\n(]*/g;
/** What could narrow a question: a literal, a number, or a word that excludes or limits. */
const NARROWING = new RegExp(
  `${PLACEHOLDER.source}|\\d|\\b(?:only|not|except|without|last|yesterday|since)\\b|만\\s|빼|제외|어제|지난`,
  'i',
);

export function withoutAsides(text: string): string {
  const said = text.replace(OPENING, '').replace(KOREAN_PURPOSE, ' ');
  const clauses = said.match(CLAUSE) ?? [];
  const kept = clauses.filter((clause) => {
    const words = clause.replace(/[.,?!;\n()]/g, '').trim();
    return clauses.length === 1 || NARROWING.test(words) || !(ENGLISH_REASON.test(words) || KOREAN_REASON.test(words));
  });
  return kept.length === clauses.length ? said : kept.join('');
}
