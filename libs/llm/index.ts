export { ChargedFailure } from './failure.ts';
export { createModels } from './models.ts';
export type { Completion, CompletionRequest } from './models.ts';
export { createEndpoint } from './endpoint.ts';
export type { Message } from './endpoint.ts';
export { extractJson, extractProgram } from './reply.ts';
export { MODEL_VARIABLES, readModelSettings } from './settings.ts';
export type { EndpointSettings } from './settings.ts';
