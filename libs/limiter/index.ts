export { createLimiter } from './limiter.ts';
export type { Claim, Limiter } from './limiter.ts';
export type { Quota } from './quota.ts';
