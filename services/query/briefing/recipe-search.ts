// Describes recipes to a model, one line each, and searches for recipes by keyword.
import MiniSearch from 'minisearch';
import { z } from 'zod';
import { bigrams } from '#libs/base';
import type { Recipe } from '#libs/sources/kit';
import { paramsSchema, type TeamRecipe } from '#libs/team';

/** The fields of a recipe that a model is told about. */
type RecipeDescription = Pick<Recipe, 'name' | 'params' | 'summary' | 'returns'>;

const MAX_RESULTS = 3;
const MAX_TEXT_CHARS = 500;

export const describedRecipes = (recipes: TeamRecipe[]): RecipeDescription[] =>
  recipes.map((recipe) => ({ ...recipe, params: paramsSchema(recipe) }));

export function recipeLine({ name, params, summary, returns }: RecipeDescription): string {
  return `recipes.${name}({${paramsSignature(params)}}) ${summary.en} → ${returns}`;
}

const signatures = new WeakMap<z.ZodType, string>();

function paramsSignature(schema: z.ZodType): string {
  const known = signatures.get(schema);
  if (known !== undefined) return known;
  const { properties = {} } = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  const signature = Object.entries(properties)
    .map(([name, property]) => {
      const choices = typeof property === 'object' ? property.enum : undefined;
      return choices ? `${name}:${choices.map((choice) => `'${String(choice)}'`).join('|')}` : name;
    })
    .join(',');
  signatures.set(schema, signature);
  return signature;
}

/**
 * Splits text into search terms. Korean attaches particles to words, so Korean words are split into pairs of letters.
 */
function searchTerms(text: string): string[] {
  const words = text.normalize('NFKC').match(/\p{Script=Hangul}+|[a-z\d]{2,}/giu) ?? [];
  return words.flatMap((word) => (/^[a-z\d]/i.test(word) || word.length < 3 ? word : bigrams(word)));
}

/** Describes the recipes that match at least half of the search terms, in English or Korean, best match first. */
export function searchRecipes(recipes: RecipeDescription[], given: string, limit = MAX_RESULTS): string[] {
  const text = given.slice(0, MAX_TEXT_CHARS);
  const index = new MiniSearch({ fields: ['words'], tokenize: searchTerms, searchOptions: { prefix: true } });
  index.addAll(recipes.map(({ name, summary }, id) => ({ id, words: `${name} ${summary.en} ${summary.ko}` })));
  return index
    .search(text, { filter: ({ queryTerms }) => queryTerms.length * 2 >= new Set(searchTerms(text)).size })
    .slice(0, limit)
    .flatMap(({ id }) => recipes[Number(id)] ?? [])
    .map(recipeLine);
}
