// Reads which condition a share is of.
import { asParts, canBe, hintsOf, type Parts, type SenseOf, type Term } from '../grammar/sense.ts';
import { rule, type Rule } from './rewrite.ts';

export const SHARE_RULES: Rule[] = [
  // "Share of HTTP/3 in Korea". In "what share of mobile requests are errors", the share is the later condition.
  rule(['share', 'condition'], ([, shared], { before, after, matched: [term, next] }) => {
    // In "mobile share for /img/", the share is of what came before it.
    if (canBe(before.at(-1), 'condition') && term?.leads.length === 0 && next?.leads.includes('place'))
      return undefined;
    const isEnglish = term?.language === 'en' || term?.typed === '%';
    return isEnglish && !after.some(mayBePredicate) && asParts(shareOf(shared));
  }),
  // "Mobile traffic share", "모바일 비율".
  rule(['condition', 'subject|measure?', 'share'], ([shared, noun], { after: [next] }) => {
    const isOfLater = canBe(next, 'condition') && next?.leads.includes('is') === true;
    return !isOfLater && [asParts(shareOf(shared)), ...(noun ? [noun] : [])];
  }),
];

/** Only a condition that follows a preposition, such as "in Korea", is sure to narrow and not to be the share. */
function mayBePredicate(term: Term): boolean {
  if (canBe(term, 'verb') && hintsOf(term.senses).includes('is')) return true;
  return canBe(term, 'condition') && (term.leads.includes('is') || !term.leads.includes('place'));
}

/** The share of two named values, as in "mobile and desktop share", is a split between them. */
export function shareOf({ condition, joined }: SenseOf<'condition'>): Parts {
  const isSplit = (joined === 'and' || joined === 'versus') && !condition.not;
  return isSplit ? { by: [condition.field] } : { share: [condition] };
}
