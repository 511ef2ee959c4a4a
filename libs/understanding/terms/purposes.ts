import { BREAKS } from '../vocabulary/index.ts';
import { hasAny, isAny, type Term } from '../phrasing/term.ts';

/**
 * The only concepts that a clause of purpose may hold. They name nothing in a source, give no value and do not narrow
 * the question.
 */
const IDLE = `${BREAKS} purpose unknown vague filler polite greeting reported the article ours is help report show and`;
const NARROWING = /^(?:only|just|만|쪽)$|^[A-Z][a-z]/;

/**
 * Removes each clause that only says why the asker asks: "for a compliance ticket", "보고서에 넣으려고 하는데" ("to put
 * it in a report"). Only in such a clause may a recipe ignore unknown words.
 */
export function withoutPurposes(terms: Term[]): Term[] {
  const clauses: Term[][] = [[]];
  for (const term of terms) {
    clauses.at(-1)?.push(term);
    if (isAny(term, BREAKS)) clauses.push([]);
  }
  return clauses.filter((clause) => !isPurpose(clause)).flat();
}

function isPurpose(clause: Term[]): boolean {
  return hasAny(clause, 'purpose') && clause.every((term) => isAny(term, IDLE) && !NARROWING.test(term.typed ?? ''));
}
