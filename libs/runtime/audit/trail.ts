import { createHmac, randomUUID } from 'node:crypto';
import type { SourceConfig } from '#libs/config';
import { whoAsked, type AuditEvent, type Request } from '#libs/messages';
import type { Tokenizer } from '#libs/privacy';
import type { EventBatcher } from './event-batcher.ts';
import { scrubAuditDetail } from './scrub.ts';

const MARK_CHARS = 22;

/** What one service has to tell the audit log about one request. */
export interface AuditTrail {
  /** A `step` that happens once per request is stored once, however often its message is redelivered. */
  add(kind: AuditEvent['kind'], detail: Record<string, unknown>, step?: string, at?: string): void;
  /** Publishes what was added. Await it before acknowledging the work that it describes; `soon` if nobody waits on that. */
  flush(urgency?: 'now' | 'soon'): Promise<void>;
}

/** Whose doing the events are. */
export type AuditSubject = Pick<Request, 'id' | 'asker' | 'origin' | 'conversation'>;

/** A service, with a key that no other has. */
export interface AuditAuthor {
  service: string;
  key: Buffer;
  batchEvents: EventBatcher;
  now: () => number;
  /** They say which fields of a change are public. */
  sources: SourceConfig[];
}

export function openAuditTrail(
  { service, key, batchEvents, now, sources }: AuditAuthor,
  tokenizer: Tokenizer,
  { id, asker, origin }: AuditSubject,
): AuditTrail {
  // A repeated id is skipped, so a service that could guess another's ids could keep its events out of the log.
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
