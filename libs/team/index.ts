export { readTeam } from './directory.ts';
export { chooseExamples, openExamples } from './examples.ts';
export type { Example, Examples } from './examples.ts';
export { isTeamRecipe, NAME, paramsSchema } from './recipe.ts';
export type { TeamRecipe } from './recipe.ts';
export { openShelf } from './shelf.ts';
export type { SavedRecipe, Shelf } from './shelf.ts';
