import { join } from 'node:path';
import type { AuditEvent } from '#libs/messages';
import type { Running, Service } from '#libs/service';
import { scrub } from '#libs/trail';
import { openStore } from './store.ts';

export async function start({ bus, settings, vault }: Service): Promise<Running> {
  const store = openStore(join(settings.OPSGATE_DATA_DIR, 'audit.db'));

  // Events arrive tokenized. Scanning again covers a publisher that forgot.
  const rescan = (event: AuditEvent): AuditEvent => ({
    ...event,
    detail: scrub(event.detail, vault({ conversation: event.requestId })),
  });

  bus.consume('events', {
    concurrency: 256,
    attempts: Infinity,
    handle: (events) => store.append(events.map(rescan)),
  });
  return { stop: async () => store.close() };
}
