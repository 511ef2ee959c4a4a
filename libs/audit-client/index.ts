export { createAuditClient } from './client.ts';
export type { AuditClient, AuditEntry, AuditSeries, EntryQuery, Period } from './client.ts';
export { USAGE } from './queries.ts';
export { AuditPolicy } from './policy.ts';
