import { createHmac, randomUUID } from 'node:crypto';
import type { SourceConfig } from '#libs/config';
import { whoAsked, type AuditEvent, type Request } from '#libs/messages';
import type { Tokenizer } from '#libs/privacy';
import type { EventBatcher } from './event-batcher.ts';
import { scrubAuditDetail } from './scrub.ts';

const MARK_CHARS = 22;

/** What one service has to tell the audit log about one request. */
export interface AuditTrail {
  /**
   * Adds an event. Name a `step` for an event that happens once per request: the event is then stored only once,
   * however often the request's message is redelivered.
   */
  add(kind: AuditEvent['kind'], detail: Record<string, unknown>, step?: string, at?: string): void;
  /**
   * Publishes the added events. Await it before acknowledging the work that the events describe. Pass `soon` if nobody
   * is waiting for that work, so that the events can be batched.
   */
  flush(urgency?: 'now' | 'soon'): Promise<void>;
}

/** The request and asker that the events are recorded under. */
export type AuditSubject = Pick<Request, 'id' | 'asker' | 'origin' | 'conversation'>;

/** The service that writes the events. Its `key` is known to no other service. */
export interface AuditAuthor {
  service: string;
  key: Buffer;
  batchEvents: EventBatcher;
  now: () => number;
  /** The sources' configurations, which say which fields of a change are public. */
  sources: SourceConfig[];
}

export function openAuditTrail(
  { service, key, batchEvents, now, sources }: AuditAuthor,
  tokenizer: Tokenizer,
  { id, asker, origin }: AuditSubject,
): AuditTrail {
  // The log skips an event whose id it already has. Ids depend on this service's key, so that another service cannot
  // guess them and use them first to keep these events out of the log.
  const mark = createHmac('sha256', key).update(id).digest('base64url').slice(0, MARK_CHARS);
  const place = whoAsked({ origin }).via;
  const events: AuditEvent[] = [];

  return {
    add(kind, detail, step, at = new Date(now()).toISOString()) {
      events.push({
        id: step === undefined ? randomUUID() : `${mark}:${kind}:${step}`,
        at,
        service,
        kind,
        requestId: id,
        actor: asker.id,
        place,
        detail: scrubAuditDetail(detail, tokenizer, sources),
      });
    },
    async flush(urgency = 'now') {
      if (events.length > 0) await batchEvents(events.splice(0), urgency);
    },
  };
}
