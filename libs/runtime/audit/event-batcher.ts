import { randomUUID } from 'node:crypto';
import type { AuditEvent } from '#libs/messages';
import type { Bus } from '../bus/bus.ts';
import { TIMINGS } from '../timings.ts';

const MAX_GATHERED = 500;

/** Resolves once the events are on the bus. Events are published in the order in which they were given. */
export type EventBatcher = (events: AuditEvent[], urgency: 'now' | 'soon') => Promise<void>;

/** Gathers events that can wait into one message, so that auditing does not slow an answer down. */
export function createEventBatcher(
  bus: Pick<Bus, 'publish'>,
  onEvent?: (event: AuditEvent) => void,
  batchMs = TIMINGS.bus.auditBatchMs,
): EventBatcher {
  let gathered: AuditEvent[] = [];
  let sent = Promise.withResolvers<void>();
  let timer: NodeJS.Timeout | undefined;

  function send(): void {
    clearTimeout(timer);
    sent.resolve(bus.publish('events', randomUUID(), gathered));
    [gathered, sent, timer] = [[], Promise.withResolvers(), undefined];
  }

  return (events, urgency) => {
    const { promise } = sent;
    for (const event of events) {
      gathered.push(event);
      onEvent?.(event);
    }
    if (urgency === 'now' || gathered.length >= MAX_GATHERED) send();
    else timer ??= setTimeout(send, batchMs);
    return promise;
  };
}
