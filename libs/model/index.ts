// The only way to a language model. The classifier and query services use it.
//
// A call passes three layers. ask-model.ts records it in the audit trail. models.ts replaces personal data in the
// prompt with placeholders ("tokenizes" it), charges the team's budget (budget/) and falls back to a second model.
// endpoint.ts sends the HTTP request and retries it.
export { connectModel, type AskModel } from './ask-model.ts';
export { createBudget, extendDay } from './budget/budget.ts';
export { ALL_ALERTS, readBudgetUsage, type BudgetStore, type BudgetUsage } from './budget/usage.ts';
export { BUDGET_COMMANDS } from './budget/wording.ts';
export { createEndpoint, type ChatMessage } from './endpoint.ts';
export { extractJson, extractProgram } from './extract.ts';
export { MODEL_VARIABLES, readModelSettings, type EndpointSettings } from './settings.ts';
