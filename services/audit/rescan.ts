import type { AuditEvent } from '#libs/messages';
import { scrub, type Service } from '#libs/runtime';
import { catalogs } from '#libs/sources';

/** Events arrive tokenized. Scanning again covers a publisher that forgot. */
export const rescan = (events: AuditEvent[], tokenizer: Service['tokenizer']): AuditEvent[] =>
  events.map((event) => ({
    ...event,
    detail: scrub(event.detail, tokenizer({ conversation: event.requestId }), catalogs),
  }));
