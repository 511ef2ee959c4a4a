export { extendDay } from './extension.ts';
export { createBudget } from './reserve.ts';
export type { BudgetOptions } from './reserve.ts';
export { readStanding } from './standing.ts';
export type { Books, Standing } from './standing.ts';
export { BUDGET_COMMANDS } from './wording.ts';
