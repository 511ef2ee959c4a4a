import type { AuditEvent } from '#libs/messages';
import { scrub, type Service } from '#libs/runtime';
import { catalogs } from '#libs/sources';

/** Events arrive tokenized. Scanning again covers a publisher that forgot. */
export const rescan = (events: AuditEvent[], vault: Service['vault']): AuditEvent[] =>
  events.map((event) => ({
    ...event,
    detail: scrub(event.detail, vault({ conversation: event.requestId }), catalogs),
  }));
