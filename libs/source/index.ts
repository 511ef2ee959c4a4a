export type { Catalog, Connector, Instance, Knowledge, Reader, ReaderOptions, Session } from './connector.ts';
export { defineRecipe } from './recipe.ts';
export type { Recipe, RecipeOutcome } from './recipe.ts';
export type { Run, Verdict } from './run.ts';
