// Every call to a source passes the gate. It lets reads through, turns writes into steps of a plan, refuses the rest,
// and records all of them as evidence. Query opens one for each run of a recipe or program,
// and approval for each check of a plan.
export { openGate, type Gate } from './gate.ts';
export { requireRecent } from './recency.ts';
export { checkAction, checkStep, type ChangeRules } from './round.ts';
