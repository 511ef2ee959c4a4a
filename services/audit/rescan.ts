import type { AuditEvent } from '#libs/messages';
import type { Service } from '#libs/service';
import { scrub } from '#libs/trail';

/** Events arrive tokenized. Scanning again covers a publisher that forgot. */
export const rescan = (events: AuditEvent[], vault: Service['vault']): AuditEvent[] =>
  events.map((event) => ({ ...event, detail: scrub(event.detail, vault({ conversation: event.requestId })) }));
