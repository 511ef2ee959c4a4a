// Rate limits that all replicas share through Redis, with a fair share for each person. Sources use them to stay within
// the quota of their API. The ingest service uses them to limit calls from agents.
export { createLimiter, type Booking, type QuotaClaim } from './limiter.ts';
export type { Quota } from './quota.ts';
