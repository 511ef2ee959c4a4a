import type { Catalog } from '#libs/source';
import type { Matcher } from './ruling.ts';

/** Knows each recipe by its example alone. */
export function createMatcher(catalogs: Catalog[]): Matcher {
  const recipes = catalogs.flatMap((catalog) => catalog.recipes);
  return (text) => {
    const recipe = recipes.find(({ example }) => example.en === text || example.ko === text);
    return { intent: recipe ? 'read' : 'unsure', topics: recipe?.topics ?? [], nearest: recipe ? [recipe.name] : [] };
  };
}
