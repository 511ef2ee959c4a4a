// The only way to a language model. It tokenizes each prompt, charges the team's token budget and falls back to a
// second model. The classifier and query services use it.
export { connectModel, type AskModel } from './ask-model.ts';
export { extendDay } from './budget/extension.ts';
export { createBudget } from './budget/reserve.ts';
export { readBudgetUsage, type BudgetStore, type BudgetUsage } from './budget/usage.ts';
export { BUDGET_COMMANDS } from './budget/wording.ts';
export { createEndpoint, type Message } from './endpoint.ts';
export { extractJson, extractProgram } from './reply.ts';
export { MODEL_VARIABLES, readModelSettings, type EndpointSettings } from './settings.ts';
