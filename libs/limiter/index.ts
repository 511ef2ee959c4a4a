export { createLimiter } from './limiter.ts';
export type { Claim, Limiter, Quota } from './limiter.ts';
