import type { Changes } from '#libs/sources/kit';
import { actions } from './actions/index.ts';
import { changeRecipes } from './change-recipes/index.ts';
import { changeKnowledge } from './knowledge/changes.ts';
import { requireUnprotected, reviewReach } from './policy.ts';

export const changes: Changes = {
  actions,
  recipes: changeRecipes,
  knowledge: changeKnowledge,
  requireAllowed: requireUnprotected,
  review: reviewReach,
};
