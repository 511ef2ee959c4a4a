import type { Window } from '#libs/base';
import type { AuditClient, AuditEntry } from '#libs/runtime';
import type { PeriodParams } from './period.ts';

export const RANGE = '$__range';

/** What the recipes read the audit log through. Every read passes the gate. */
export interface AuditLog {
  window(params: PeriodParams): Window;
  /** Returns the events that match the query, newest first. */
  events(query: string, window: Window, limit: number): Promise<{ entries: AuditEntry[]; truncated: boolean }>;
  /** A metric query whose `$__range` is the window. */
  totals(query: string, window: Window): ReturnType<AuditClient['instant']>;
}
