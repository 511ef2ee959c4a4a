// What a team teaches opsgate: its notes, its own recipes, and the answers that it rated good. They come from the team
// directory and from Redis, and the classifier and query services read them.
export { readTeam } from './directory.ts';
export { chooseExamples, openExamples, type Example, type Examples } from './examples.ts';
export { isTeamRecipe, RecipeName, paramsSchema, type TeamRecipe } from './recipe.ts';
export { openRecipeStore, type SavedRecipe, type RecipeStore } from './recipe-store.ts';
