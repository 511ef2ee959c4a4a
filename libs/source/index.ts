export { Planned, SEND_TIMEOUT_MS } from './change.ts';
export type { Action, Change, Inspection, Operation, Receipt, Sent, Undoing, Writer } from './change.ts';
export { fault, ok, unproven, warning } from './check.ts';
export type { Check, CheckOptions, Finding, Findings } from './check.ts';
export type { Catalog, Connector, Consult, Instance, Knowledge, Reader, ReaderOptions, Session } from './connector.ts';
export { defineRecipe } from './recipe.ts';
export type { ChangeRecipe, Recipe, RecipeOutcome } from './recipe.ts';
export type { Run, Verdict } from './run.ts';
