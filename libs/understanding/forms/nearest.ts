// When the rules cannot explain every word, the readings that pass over the rest can still be offered to confirm.
import type { Candidate } from './candidate.ts';
import { senseOf, type Term } from './grammar/sense.ts';
import type { Split } from './words/terms.ts';

/** A guess from a longer message would rest on too little of it. */
const MAX_TERMS = 30;

/** Returns the split without the words that nothing explains, and with its suggestions taken at their word. */
export function loosened(split: Split): Split[] {
  const suggests = split.terms.some((term) => senseOf(term, 'suggestion'));
  const terms = split.terms.flatMap((term): Term[] => {
    const { means } = senseOf(term, 'suggestion') ?? {};
    if (means) return [{ ...term, senses: [{ kind: 'subject', means }] }];
    // In "the site is slow", the site is the scope, and not something to group by.
    const isIdle = suggests && senseOf(term, 'field')?.name === split.subject.scope;
    return term.senses.length === 0 || term.senses[0]?.kind === 'unknown' || isIdle ? [] : [term];
  });
  return split.terms.length <= MAX_TERMS ? [{ ...split, terms }] : [];
}

/** The zone that was named, with nothing asked about it, is no reading of a question. */
export function isWorthOffering({ subject, form }: Candidate): boolean {
  return subject.scope !== 'self' || Object.keys(form).some((part) => part !== 'of' && part !== 'scope');
}
