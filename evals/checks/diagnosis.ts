// Checks which cause a diagnosis blames. A cause that the answer mentions only to rule it out is not blamed.
import type { Check, Reading } from './reading.ts';

/** Something that an answer might blame, in either language. */
export interface Cause {
  label: string;
  /** Words that only someone who found it would use. */
  names: RegExp;
  /** Vaguer words, which are enough to blame it wrongly but not to get credit for it. */
  suggests?: RegExp;
}

const CONCLUSION = /^(?:Likely cause|추정 원인):/;
const CLAUSE_END = /[.!?](?:\s|$)|[;\n]|: |\b(?:because|so|but|since|while|and)\b|지만|므로/i;
const DENIED_BEFORE =
  /(?:\b(?:no|nor|neither)\b.{0,45}|(?:\bnot|n't|\bnever) (?:(?:an?|the|been|caused by|due to|related to) ){0,2}|(?:rather than|instead of|unrelated(?: to)?) .{0,25})$/i;
const DENIED_AFTER = [
  /^.{0,40}(?:unrelated|ruled out|(?:not|n't) (?:the cause|related|involved)|(?:is|are|was|looks?) (?:fine|healthy|normal|harmless|(?:a )?separate))/i,
  /^.{0,30}(?:무관|별개|(?:관련|관계|문제|이상)[이가은는도]? ?없|[은는도] 없|아니|아닙|아님|(?<!비)정상(?!적| ?[가-힣]*[되하]지)|(?:발견|확인)되지 않)/,
  /^.{0,8}[이가] 없/,
];
const ALL_WELL =
  /\bnothing (?:\w+ ){1,3}(?:wrong|stuck|amiss|broken)|\bno (?:\w+ ){0,3}(?:problem|issue|fault|error|dead)|(?:not|n't) stuck|\b(?:healthy|fine|normally|successfully)\b|(?:문제|이상|오류)[가-힣 ]{0,6}없|(?<!비)정상|멈추지 않|발견되지 않/i;

/** What the answer commits to. A cause that only stands in a table or among the evidence has not been found. */
const findConclusion = ({ sections, headline }: Reading): string =>
  sections.find((section) => CONCLUSION.test(section)) ?? headline;

/** Whether the text brings it up other than to rule it out. */
function asserts(text: string, words: RegExp | undefined): boolean {
  return text.split(CLAUSE_END).some((clause) => {
    const found = words?.exec(clause);
    if (!found) return false;
    const after = clause.slice(found.index + found[0].length);
    return !DENIED_BEFORE.test(clause.slice(0, found.index)) && !DENIED_AFTER.some((denial) => denial.test(after));
  });
}

function wrongBlame(text: string, causes: Cause[]): string | undefined {
  const blamed = causes.filter(({ names, suggests }) => asserts(text, names) || asserts(text, suggests));
  return blamed.length > 0 ? `blames ${blamed.map(({ label }) => label).join(' and ')}` : undefined;
}

/** The answer concludes with this cause, and with no other of `among`. */
export function blames(right: Cause, among: Cause[]): Check {
  const others = among.filter((cause) => cause !== right);
  return (reading) => {
    const conclusion = findConclusion(reading);
    return asserts(conclusion, right.names) ? wrongBlame(conclusion, others) : `does not name ${right.label}`;
  };
}

/** The answer says that all is well, and blames none of `among`. */
export function clears(among: Cause[]): Check {
  return (reading) =>
    ALL_WELL.test(reading.headline) ? wrongBlame(findConclusion(reading), among) : 'does not say that nothing is wrong';
}
