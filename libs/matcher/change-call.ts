import type { RecipeCall } from '#libs/messages';
import { unwrapMarkup } from '#libs/slack-text';
import type { ChangeRecipe } from '#libs/source';
import { isAny, type OrderPattern, type Term, type Value } from './phrasing.ts';

export interface OrderCandidate extends OrderPattern {
  recipe: ChangeRecipe;
}

/** Unlike a question, an order has no room for a word that asks, supposes or says "all". */
const MANNERS = 'the ours article want request polite greeting thanks pause stop query now';
/** Other filler could be a name: "info" in "add CNAME info on example.com". */
const PLAIN_FILLER = /^(?:[^a-z]*|of|to|in|on|at|for|with|as|me|kindly|just|quickly|asap|ok|okay)$/i;
/** Second meanings of a word, and what stands between a value and the word that introduces it. */
const UNSEEN = 'measure listable parent pause';
const VERBATIM = 'url quote pair';
const NEIGHBOURS = 3;
const MAX_VALUES = 200;
/** The end of a word, or a particle where it cannot be the rest of a path. */
const VALUE_END = /^.(?:[.,!?]?(?:\s|$)|["'”’`])|^[^/=_-][가-힣]/su;

/** The change recipe's call, from this message alone: neither an earlier turn nor a default has a say in a write. */
export function changeCallFor(text: string, terms: Term[], order: OrderCandidate): RecipeCall | undefined {
  const seen = terms.filter((term) => !isAny(term, UNSEEN));
  const concepts = seen.map(({ concept }) => concept);
  const amidKorean = terms.some(({ korean }) => korean);
  const values = seen.flatMap((term, at): Value[] => {
    if (isAny(term, `${MANNERS} ${order.allows}`) || (isAny(term, 'filler') && PLAIN_FILLER.test(term.typed ?? '')))
      return [];
    const before = concepts.slice(Math.max(0, at - NEIGHBOURS), at).reverse();
    return [{ ...term, before, after: concepts.slice(at + 1, at + 1 + NEIGHBOURS), amidKorean }];
  });
  if (values.length > MAX_VALUES) return undefined;
  const source = unwrapMarkup(text).replaceAll('&amp;', '&');
  if (values.some((value) => isAny(value, VERBATIM) && !isWhole(value, source))) return undefined;
  const params = order.read(values);
  return params && order.recipe.params.safeParse(params).success ? { name: order.recipe.name, params } : undefined;
}

/** Reading a message tidies its characters and may cut a value short. Such a value is left to the model. */
function isWhole({ typed = '' }: Term, source: string): boolean {
  return source
    .split(typed)
    .slice(1)
    .some((rest) => VALUE_END.test(typed.slice(-1) + rest) || /^,https?:/i.test(rest));
}
