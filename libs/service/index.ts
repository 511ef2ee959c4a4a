export { listen, serveHealth } from './health.ts';
export { connectModel } from './model.ts';
export type { AskModel } from './model.ts';
export { openService } from './service.ts';
export type { Running, Service } from './service.ts';
