// When the rules cannot explain every word, the readings that pass over the rest can still be offered to confirm.
import type { Candidate } from './candidate.ts';
import { canBe, senseOf, type Term } from './grammar/sense.ts';
import type { Split } from './words/terms.ts';

/** A guess from a longer message would rest on too little of it. */
const MAX_TERMS = 30;

/** Returns the split without the words that nothing explains. A report also does without any that would narrow it. */
export function loosened(split: Split): Split[] {
  const isOfUse = (term: Term): boolean =>
    split.subject.kind === 'report'
      ? canBe(term, 'subject', 'phrase', 'field') || senseOf(term, 'literal')?.shape === 'host' || isPeriod(term)
      : term.senses.length > 0 && term.senses[0]?.kind !== 'unknown';
  const terms = split.terms.filter(isOfUse);
  return split.terms.length <= MAX_TERMS ? [{ ...split, terms }] : [];
}

const isPeriod = (term: Term): boolean => senseOf(term, 'time')?.phrase.kind === 'period';

/** The zone that was named, with nothing asked about it, is no reading of a question. */
export function isWorthOffering({ subject, form }: Candidate): boolean {
  return subject.scope !== 'self' || Object.keys(form).some((part) => part !== 'of' && part !== 'scope');
}
