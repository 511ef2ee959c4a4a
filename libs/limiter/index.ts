export { createLimiter } from './limiter.ts';
export type { Claim } from './limiter.ts';
export type { Quota } from './quota.ts';
