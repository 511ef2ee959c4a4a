// Every call to a source passes the gate. The gate lets reads through, turns writes into steps of a plan, refuses other
// calls, and records every call as evidence. The query service opens a gate for each run of a recipe or program, and
// the approval service opens a gate for each check of a plan.
export { openGate, type Gate } from './gate.ts';
export { requireRecent } from './recency.ts';
export { checkAction, checkStep, type ChangeRules } from './round.ts';
