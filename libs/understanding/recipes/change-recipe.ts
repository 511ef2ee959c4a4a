// The third step of matching (see ../index.ts), for an order. It takes the values of a change recipe from the terms. It
// is stricter than the step for a question, because a word that is ignored here could be a name that the change needs.
import type { RecipeCall } from '#libs/messages';
import { VERBS } from '../vocabulary/index.ts';
import type { OrderPattern, OrderValue, RecipeSignature } from '../phrasing/phrasing.ts';
import { declared, isAny, type Term } from '../phrasing/term.ts';

export interface OrderCandidate extends OrderPattern {
  recipe: RecipeSignature;
}

/** The concepts that may be ignored in an order. A question may ignore more: words that ask, suppose or say "all". */
const MANNERS = 'the ours article want request polite greeting thanks pause stop query now';
/**
 * The filler words that may be ignored in an order. Other filler could be a name, such as "well" in "add CNAME well on
 * example.com".
 */
const PLAIN_FILLER = /^(?:[^a-z]*|of|to|in|on|at|for|with|as|i|me|kindly|just|quickly|asap|ok|okay)$/i;
const INTRODUCERS = 'called names';
const PREPOSITION = /^(?:of|to|in|on|at|for|with|as)$/i;
const DETERMINER = /^(?:an?|another|new|the|my|our)$/i;
/**
 * The concepts that are dropped before an order is read: the secondary meanings of words, and the punctuation between a
 * value and the word that introduces it.
 */
const UNSEEN = 'measure listable data metric parent pause';
const NEIGHBOURS = 3;
const MAX_VALUES = 200;

/** Builds the recipe call from this message alone. A write never takes a value from an earlier turn or a default. */
export function matchChangeRecipe(terms: Term[], order: OrderCandidate): RecipeCall | undefined {
  const seen = terms.filter((term) => !isAny(term, UNSEEN));
  const amidKorean = terms.some(({ korean }) => korean);
  const isIdle = (term: Term): boolean =>
    isAny(term, MANNERS) ||
    (isAny(term, 'vague') && !term.korean) ||
    (isAny(term, 'filler') && PLAIN_FILLER.test(term.typed ?? ''));
  const [first, last] = [seen.findIndex((term) => !isIdle(term)), seen.findLastIndex((term) => !isIdle(term))];

  // Whether a word such as "named" has a name beside it. In "named dns" it does not seem to, because "dns" would be
  // skipped as an ordinary word of the order.
  function introduces({ korean }: Term, at: number): boolean {
    const next = seen.slice(at + 1, at + 3).find((term) => !isAny(term, 'arrow') && !(term.korean && isIdle(term)));
    const isName = (term?: Term): boolean => term !== undefined && !declared.isAny(term, `${order.allows} stop`);
    return isName(next) || (korean === true && isName(seen[at - 1]));
  }

  // Polite words are ignored before and after an order. Inside it, or after "named", "us" or "hello" may be a name.
  function isPassedOver(term: Term, at: number): boolean {
    const [before, next] = [seen[at - 1], seen[at + 1]];
    if (declared.isAny(term, order.allows)) return !isAny(term, INTRODUCERS) || introduces(term, at);
    if (!isIdle(term)) return false;
    if (term.korean || isAny(term, 'stop query') || /^[()]$/.test(term.typed ?? '')) return true;
    const isIntroduced = isAny(before, INTRODUCERS) || (at > last && [before, term].some(isPreposition));
    if (amidKorean) return at > last && !isIntroduced;
    return (at > first && at < last) || isIntroduced ? connects(before, term, next) : true;
  }

  const values = seen.flatMap((term, at): OrderValue[] => {
    if (isPassedOver(term, at)) return [];
    const before = seen.slice(Math.max(0, at - NEIGHBOURS), at).reverse();
    return [{ ...term, before, after: seen.slice(at + 1, at + 1 + NEIGHBOURS), amidKorean }];
  });
  const params = values.length > MAX_VALUES ? undefined : order.read(values);
  return params && order.recipe.params.safeParse(params).success ? { name: order.recipe.name, params } : undefined;
}

/**
 * Whether a small word, such as a preposition or an article, only leads on to the next word. The small words in "make
 * me a new record for the zone" all do.
 */
function connects(before: Term | undefined, { typed = '' }: Term, next: Term | undefined): boolean {
  if (/^me$/i.test(typed)) return isAny(before, VERBS) && isAny(next, 'article');
  if (/^to$/i.test(typed) && isAny(next, 'points')) return true;
  const leadsNowhere = isAny(next, 'to arrow points stop query request thanks') || isPreposition(next);
  return /^please$/i.test(typed) || ((PREPOSITION.test(typed) || DETERMINER.test(typed)) && !leadsNowhere);
}

function isPreposition(term: Term | undefined): boolean {
  return PREPOSITION.test(term?.typed ?? '');
}
