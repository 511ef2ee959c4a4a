// Checks which cause a diagnosis blames. A cause that the answer mentions only to rule it out is not blamed.
import type { Check, Reading } from './reading.ts';

/** A cause that an answer might blame. Its patterns cover both English and Korean. */
export interface Cause {
  label: string;
  /** Words that an answer would use only if it had really found this cause. */
  names: RegExp;
  /** Vaguer words. They count as blaming this cause when it is wrong, but earn no credit when it is right. */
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

/**
 * Returns the answer's conclusion, or its headline if it has none. A cause that appears only in a table or in the
 * evidence does not count as found.
 */
const findConclusion = ({ sections, headline }: Reading): string =>
  sections.find((section) => CONCLUSION.test(section)) ?? headline;

/** Whether the text mentions `words` in a clause that does not deny them. */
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

/** Checks that the answer's conclusion blames the `right` cause, and no other cause in `among`. */
export function blames(right: Cause, among: Cause[]): Check {
  const others = among.filter((cause) => cause !== right);
  return (reading) => {
    const conclusion = findConclusion(reading);
    return asserts(conclusion, right.names) ? wrongBlame(conclusion, others) : `does not name ${right.label}`;
  };
}

/** Checks that the answer says that all is well, and blames no cause in `among`. */
export function clears(among: Cause[]): Check {
  return (reading) =>
    ALL_WELL.test(reading.headline) ? wrongBlame(findConclusion(reading), among) : 'does not say that nothing is wrong';
}
