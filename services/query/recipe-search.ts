import MiniSearch from 'minisearch';
import type { Recipe } from '#libs/source';
import { recipeLine } from './model/prompt.ts';

const MAX_RESULTS = 3;
const MAX_TEXT_CHARS = 500;

/** Korean glues particles to its words, so those are indexed by pairs of letters. */
function termsOf(text: string): string[] {
  const words = text.normalize('NFKC').match(/\p{Script=Hangul}+|[a-z\d]{2,}/giu) ?? [];
  return words.flatMap((word) =>
    /^[a-z\d]/i.test(word) || word.length < 3
      ? word
      : Array.from({ length: word.length - 1 }, (_, at) => word.slice(at, at + 2)),
  );
}

/** The recipes that fit at least half of the words, in either language, best first. */
export function searchRecipes(recipes: Recipe[], given: string): { recipe: string }[] {
  const text = given.slice(0, MAX_TEXT_CHARS);
  const index = new MiniSearch({ fields: ['words'], tokenize: termsOf, searchOptions: { prefix: true } });
  index.addAll(recipes.map(({ name, summary }, id) => ({ id, words: `${name} ${summary.en} ${summary.ko}` })));
  return index
    .search(text, { filter: ({ queryTerms }) => queryTerms.length * 2 >= new Set(termsOf(text)).size })
    .slice(0, MAX_RESULTS)
    .flatMap(({ id }) => recipes[Number(id)] ?? [])
    .map((recipe) => ({ recipe: recipeLine(recipe) }));
}
