export { environmentFor, SERVICES } from './environment.ts';
export type { ServiceName } from './environment.ts';
export { openService } from './service.ts';
export type { Running, Service } from './service.ts';
export { connectModel } from './model.ts';
export type { AskModel } from './model.ts';
