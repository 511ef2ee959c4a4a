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
      ? canBe(term, 'subject', 'phrase', 'field') || isHost(term) || isPeriod(term)
      : term.senses.length > 0 && term.senses[0]?.kind !== 'unknown';
  const terms = split.terms.filter(isOfUse);
  return split.terms.length <= MAX_TERMS ? [{ ...split, terms }] : [];
}

/** A look at every zone takes many calls, so it needs a word of trouble. "Up" or "good" is enough only beside a host. */
export function isWorthALook({ terms }: Split): boolean {
  return terms.some((term) => canBe(term, 'subject') || isHost(term));
}

/** A long account of trouble names several times and symptoms, which make no one form. Its hosts still do. */
export function placeAlone(split: Split): Split[] {
  const trouble = split.terms.find((term) => canBe(term, 'subject'));
  const hosts = split.terms.filter(isHost);
  return trouble && hosts.length > 0 ? [{ ...split, terms: [trouble, ...hosts] }] : [];
}

const isHost = (term: Term): boolean => senseOf(term, 'literal')?.shape === 'host';
const isPeriod = (term: Term): boolean => senseOf(term, 'time')?.phrase.kind === 'period';

/** The zone that was named, with nothing asked about it, is no reading of a question. */
export function isWorthOffering({ subject, form }: Candidate): boolean {
  return subject.scope !== 'self' || Object.keys(form).some((part) => part !== 'of' && part !== 'scope');
}
