import type { Knowledge } from '#libs/source';

export const knowledge: Knowledge = { common: 'Prefer a recipe, and filter its data.', sheets: {} };
