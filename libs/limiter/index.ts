// Rate limits that all replicas share through Redis, with a fair share for each person. Sources use it for the quota
// of their API, and ingest for agents.
export { createLimiter, type Booking, type QuotaClaim } from './limiter.ts';
export type { Quota } from './quota.ts';
