export { createLimiter } from './limiter.ts';
export type { Booking, Claim } from './limiter.ts';
export type { Quota } from './quota.ts';
